"""The schema that people type: relations, their descriptions, and sentences marked inline.

relations:
  acquired:
    description: the head company bought the tail company
    examples:
      - "[Kestrel](head) bought [Oakmere](tail)."
  none:
    examples:
      - "[Kestrel](head) sued [Oakmere](tail)."
"""

import re
from pathlib import Path
from typing import Any

import msgspec

from relshot.documents import NONE, Document, Entity, Relation
from relshot.errors import RelshotError, located
from relshot.formats.files import Input
from relshot.formats.yaml_file import YamlFile
from relshot.schema import RelationType, Schema

_MARK = re.compile(
    r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(\s*(head|tail)\s*(?::([^()]*))?\)", re.IGNORECASE
)
_HOW = '"[Kestrel](head) bought [Oakmere](tail)."'
_YES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class _File(msgspec.Struct, forbid_unknown_fields=True):
    relations: dict[str, Any]


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    description: str | None = None
    head: str | list[str] | None = None
    tail: str | list[str] | None = None
    symmetric: str | None = None
    threshold: float | None = None
    examples: str | list[Any] | None = None


def read(source: Input) -> Schema:
    file = YamlFile(source.name, source.text())
    schema = Schema()
    for name, value in file.convert(_File).relations.items():
        if isinstance(value, str):
            entry = _Entry(description=value)
        elif isinstance(value, list):
            entry = _Entry(examples=value)
        else:
            entry = file.convert(_Entry, "relations", name)
        with located(file.where("relations", name)):
            relation = _relation(name, entry)
        schema.relations.extend([relation] if relation else [])
        keys = ("relations", name) if isinstance(value, list) else ("relations", name, "examples")
        for number, text in enumerate(_listed(entry.examples)):
            where = file.where(*keys, number)
            schema.examples.append(_example(text, name, relation, where))
    return schema


def _listed(value: str | list[Any] | None) -> list[Any]:
    return [value] if isinstance(value, str) else value or []


def _relation(name: str, entry: _Entry) -> RelationType | None:
    if name.strip().casefold() == NONE and entry == _Entry(examples=entry.examples):
        return None
    symmetric = _YES.get((entry.symmetric or "no").lower())
    if symmetric is None:
        raise RelshotError(f"`symmetric` is true or false, not {entry.symmetric!r}")
    head, tail = (
        tuple(name.strip() for item in _listed(types) for name in item.split(",") if name.strip())
        for types in (entry.head, entry.tail)
    )
    return RelationType(name, entry.description, head, tail, symmetric, entry.threshold)


def _example(marked: object, label: str, relation: RelationType | None, where: str) -> Document:
    if not isinstance(marked, str):
        raise RelshotError(f"an example is one sentence in quotes, as in {_HOW}", where)
    text, done = "", 0
    entities: list[Entity] = []
    for mark in _MARK.finditer(marked):
        text += marked[done : mark.start()]
        role = mark[2].lower()
        allowed: tuple[str, ...] = getattr(relation, role, ())
        type = (mark[3] or "").strip() or (allowed[0] if len(allowed) == 1 else None)
        entities.append(Entity(role, len(text), len(text) + len(mark[1]), type))
        text, done = text + mark[1], mark.end()
    if sorted(str(entity.id) for entity in entities) != ["head", "tail"]:
        raise RelshotError(f"an example marks one head and one tail, as in {_HOW}", where)
    relations = [Relation("head", "tail", label)]
    return Document(
        Path(where).name, text + marked[done:], entities, relations, complete=False, source=where
    )
