"""FewRel's JSON: instances by relation, the table of descriptions, and leaderboard episodes."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from relshot.documents import Document, Entity, Relation, Span
from relshot.errors import RelshotError
from relshot.formats.files import join_tokens, load_json
from relshot.storage import PathLike
from relshot.text.passages import Passage, pair_spans


class _Instance(msgspec.Struct):
    tokens: list[str]
    h: tuple[Any, Any, list[list[int]]]  # name, id, the token indices of each mention
    t: tuple[Any, Any, list[list[int]]]


class _Episode(msgspec.Struct):
    meta_train: list[list[_Instance]]
    meta_test: _Instance
    relation: list[str] | None = None


class Episode(NamedTuple):
    support: list[list[Passage]]
    query: Passage
    labels: Sequence[str | None]


def read(path: PathLike) -> Iterator[Document]:
    """One document per instance, with the first mention of its head and of its tail."""
    for label, instances in load_json(path, dict[str, list[_Instance]], "FewRel JSON").items():
        for number, instance in enumerate(instances):
            where = f"{path}: {label}[{number}]"
            text, head, tail = _spans(instance, where)
            entities = [Entity("head", *head), Entity("tail", *tail)]
            relations = [Relation("head", "tail", label)]
            yield Document(
                f"{label}-{number}", text, entities, relations, complete=False, source=where
            )


def read_descriptions(path: PathLike) -> dict[str, tuple[str, str]]:
    """``pid2name.json``: the name and the description of each relation."""
    return load_json(path, dict[str, tuple[str, str]], "a table of [name, description] by label")


def read_episodes(path: PathLike) -> list[Episode]:
    """A leaderboard's input."""
    episodes = []
    for number, episode in enumerate(load_json(path, list[_Episode], "FewRel leaderboard input")):
        where = f"{path}: episode {number}"
        n_way = len(episode.meta_train)
        labels: Sequence[str | None] = episode.relation or (None,) * n_way
        if len({len(shots) for shots in episode.meta_train}) != 1 or len(labels) != n_way:
            raise RelshotError("needs N lists of K instances, and N relations if any", where)
        support = [[_passage(shot, where) for shot in shots] for shots in episode.meta_train]
        episodes.append(Episode(support, _passage(episode.meta_test, where), labels))
    if not episodes:
        raise RelshotError("holds no episode", path)
    return episodes


def _passage(instance: _Instance, where: str) -> Passage:
    text, head, tail = _spans(instance, where)
    return Passage(text, [pair_spans(head, tail)], where)


def _spans(instance: _Instance, where: str) -> tuple[str, Span, Span]:
    text, starts = join_tokens(instance.tokens)
    spans = []
    for role, (_, _, mentions) in (("head", instance.h), ("tail", instance.t)):
        first = mentions[0] if mentions else []
        if not first or min(first) < 0 or max(first) >= len(instance.tokens):
            raise RelshotError(f"the {role} names no tokens of its sentence", where)
        spans.append((starts[min(first)], starts[max(first) + 1] - 1))
    return text, spans[0], spans[1]
