"""FewRel's JSON: instances by relation, the table of descriptions, and leaderboard episodes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from relshot.documents import Document, Span
from relshot.errors import RelshotError
from relshot.formats import pairs, records
from relshot.formats.files import load_json
from relshot.formats.offsets import JoinedTokens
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
    return _documents(load_json(path, dict[str, list[_Instance]], "FewRel JSON"), str(path))


def parse(fields: records.Fields, where: str) -> Iterator[Document]:
    return _documents(
        records.convert(fields, dict[str, list[_Instance]], "FewRel JSON", where), where
    )


def _documents(corpus: dict[str, list[_Instance]], place: str) -> Iterator[Document]:
    """One document per instance, with the first mention of its head and of its tail."""
    for label, instances in corpus.items():
        for number, instance in enumerate(instances):
            where = f"{place}: {label}[{number}]"
            text, head, tail = _spans(instance, where)
            yield pairs.document(f"{label}-{number}", text, (head, tail), label, where)


def render(documents: Iterable[Document]) -> Iterator[str]:
    """FewRel has no none, so counter-examples are left out."""
    corpus: dict[str, list[object]] = {}
    for document in documents:
        for pair in (p for p in pairs.labelled(document) if not p.relation.is_none):
            tokens, head, tail = pair.tokens(document.where)
            h, t = (
                [pair.mention(entity).lower(), entity.key or "", [list(range(*span))]]
                for entity, span in ((pair.head, head), (pair.tail, tail))
            )
            corpus.setdefault(pair.relation.label, []).append({"tokens": tokens, "h": h, "t": t})
    yield records.line(corpus)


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
    tokens = JoinedTokens(instance.tokens)
    firsts = [mentions[0] if mentions else [] for _, _, mentions in (instance.h, instance.t)]
    if not all(firsts):
        raise RelshotError("the head or the tail names no tokens", where)
    head, tail = (tokens.span(min(first), max(first) + 1, where) for first in firsts)
    return tokens.text, head, tail
