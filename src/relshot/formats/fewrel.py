"""FewRel's JSON: a list of instances for each relation, and its table of descriptions."""

from collections.abc import Iterator
from typing import Any

import msgspec

from relshot.documents import Document, Entity, Relation
from relshot.errors import RelshotError
from relshot.formats.files import join_tokens, load_json
from relshot.storage import PathLike


class _Instance(msgspec.Struct):
    tokens: list[str]
    h: tuple[Any, Any, list[list[int]]]  # name, id, the token indices of each mention
    t: tuple[Any, Any, list[list[int]]]


def read(path: PathLike) -> Iterator[Document]:
    """One document per instance, with the first mention of its head and of its tail."""
    for label, instances in load_json(path, dict[str, list[_Instance]], "FewRel JSON").items():
        for number, instance in enumerate(instances):
            where = f"{path}: {label}[{number}]"
            text, starts = join_tokens(instance.tokens)
            entities = []
            for role, (_, _, mentions) in (("head", instance.h), ("tail", instance.t)):
                first = mentions[0] if mentions else []
                if not first or min(first) < 0 or max(first) >= len(instance.tokens):
                    raise RelshotError(f"the {role} names no tokens of its sentence", where)
                entities.append(Entity(role, starts[min(first)], starts[max(first) + 1] - 1))
            relations = [Relation("head", "tail", label)]
            yield Document(
                f"{label}-{number}", text, entities, relations, complete=False, source=where
            )


def read_descriptions(path: PathLike) -> dict[str, tuple[str, str]]:
    """``pid2name.json``: the name and the description of each relation."""
    return load_json(path, dict[str, tuple[str, str]], "a table of [name, description] by label")
