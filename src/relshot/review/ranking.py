"""Scoring the pool, and putting the most informative pairs first."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from relshot.adaptation.interface import Floats
from relshot.extraction.features import NO_TYPE, type_code
from relshot.extraction.task import Task
from relshot.extraction.ties import Bools
from relshot.review.pool import Pairs, Sentence
from relshot.text.windows import Ints

LEAST = 0.02
"""Lower scores are not kept."""
SHORTLIST = 1200
_PAIRS_AT_ONCE = 1500
DOUBT = 0.3
"""The score at which an answer teaches most."""


class Scores(NamedTuple):
    """One row for each pair and relation that scores at least `LEAST`."""

    keys: Ints
    relations: Ints
    scores: Floats

    @classmethod
    def join(cls, parts: Sequence["Scores"]) -> "Scores":
        nothing = cls(np.zeros((0, 5), np.int64), np.zeros(0, np.int64), np.zeros(0))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))


def _allowed(task: Task, types: Ints) -> Bools:
    def fits(codes: Ints, names: tuple[str, ...]) -> Bools:
        return np.isin(codes, [NO_TYPE, *map(type_code, names)]) if names else codes >= 0

    heads, tails = types.T
    return np.column_stack(
        [
            (fits(heads, r.head) & fits(tails, r.tail))
            | (r.symmetric and fits(tails, r.head) & fits(heads, r.tail))
            for r in task.rules.relations
        ]
    )


def score(task: Task, pairs: Pairs) -> Floats:
    """[pairs, relations], as `Extractor.extract` gives them. What does not stand is zero."""
    allowed = _allowed(task, pairs.features.types)
    scores, stands = task.rules.settle(task.scores(pairs.features, allowed), pairs.ties)
    return np.asarray(scores * (stands & allowed))


def kept(pairs: Pairs, scores: Floats) -> Scores:
    rows, relations = np.nonzero(scores >= LEAST)
    return Scores(pairs.keys[rows], relations, scores[rows, relations])


def doubt(pairs: Pairs, scores: Floats) -> Floats:
    """How much an answer on each pair would teach. One pair speaks for two whole lists."""
    best = scores.max(axis=1)
    closeness = np.minimum(best / DOUBT, (1 - best) / (1 - DOUBT))
    return np.asarray((closeness + 1e-6) * (pairs.ties.leader == np.arange(len(best))))


def _blocks(sentences: Sequence[Sentence]) -> Iterator[Pairs]:
    parts: list[Pairs] = []
    size = 0
    for pairs in (sentence.pairs for sentence in sentences if sentence.pairs):
        parts.append(pairs)
        if (size := size + len(pairs.keys)) >= _PAIRS_AT_ONCE:
            yield Pairs.join(parts)
            parts, size = [], 0
    if parts:
        yield Pairs.join(parts)


def sweep(
    task: Task, sentences: Sequence[Sentence], give_way: Callable[[], None] = lambda: None
) -> tuple[Scores, Pairs | None]:
    """All the scores, and a shortlist of the most doubtful pairs, with those that are tied to them.

    The shortlist is small enough to be scored again after every answer.
    """
    found, best = [], None
    for block in _blocks(sentences):
        give_way()
        scores = score(task, block)
        found.append(kept(block, scores))
        pairs, doubts = _shortlist(block, doubt(block, scores), best[1] if best else None)
        if best:
            pairs, doubts = _shortlist(Pairs.join([best[0], pairs]), np.r_[best[1], doubts], None)
        best = pairs, doubts
    return Scores.join(found), best[0] if best else None


def _shortlist(pairs: Pairs, doubts: Floats, rivals: Floats | None) -> tuple[Pairs, Floats]:
    every = doubts if rivals is None else np.r_[doubts, rivals]
    least = np.sort(every)[-SHORTLIST:][0]
    chosen = np.zeros(len(doubts) + 1, dtype=bool)
    chosen[np.flatnonzero(doubts >= max(least, 1e-9))[:SHORTLIST]] = True
    chosen[:-1] |= chosen[pairs.ties.leader]
    chosen[pairs.ties.mirror[chosen[:-1]]] = True
    rows = np.flatnonzero(chosen[:-1])
    return pairs.take(rows), doubts[rows]


def curve(scores: Floats) -> list[tuple[float, int, float | None, float | None]]:
    """For each threshold: the matches, and the precision and recall that their scores promise."""
    points = []
    for threshold in np.arange(5, 100, 5) / 100:
        above = scores[scores >= threshold]
        precision = round(float(above.mean()), 3) if len(above) else None
        recall = round(float(above.sum() / scores.sum()), 3) if scores.any() else None
        points.append((float(threshold), len(above), precision, recall))
    return points
