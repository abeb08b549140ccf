"""How the pairs of a sentence bear on each other: lists share relations, and directions compete."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relshot.adaptation.interface import Floats
from relshot.documents import Document
from relshot.text.candidates import Scene
from relshot.text.lists import lists, parallel
from relshot.text.windows import Ints

Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Ties:
    """One row per pair. Numbers refer to rows."""

    leader: Ints
    """The first pair that joins the same two lists. An entity alone is a list of one."""
    mirror: Ints
    """The same pair the other way round, or -1."""
    crossed: Bools
    """A "respectively" gives the head another tail."""
    forward: Bools
    apart: Floats
    """How many lists lie between the two."""

    @classmethod
    def of(cls, document: Document, scene: Scene) -> "Ties":
        n, size = len(scene.entities), len(scene.heads)
        found = lists(document.text, [document.entities[at] for at in scene.entities.tolist()])
        group, matched = np.arange(n), np.zeros((n, n), dtype=bool)
        for members in found:
            group[members[0] : members[-1] + 1] = members[0]
        rank = (np.diff(group, prepend=-1) > 0).cumsum()
        group = np.arange(n)
        for members in found:
            group[members] = members[0]
        for first, second in parallel(document.text[slice(*scene.evidence)], found):
            matched[np.ix_(first, second)] = ~np.eye(len(first), dtype=bool)
        heads, tails, rows = *scene.places, np.arange(size)
        table = np.full((n, n), -1)
        table[heads, tails] = rows
        mirror, leader = table[tails, heads], rows
        if found:
            table[group[heads][::-1], group[tails][::-1]] = rows[::-1]
            leader = np.where(group[heads] == group[tails], rows, table[group[heads], group[tails]])
        apart = np.maximum(np.abs(rank[heads] - rank[tails]) - 1, 0).astype(np.float32)
        return cls(leader, mirror, (matched | matched.T)[heads, tails], scene.forward, apart)

    @classmethod
    def join(cls, parts: Sequence["Ties"]) -> "Ties":
        sizes = [len(part.leader) for part in parts]
        firsts = np.repeat(np.cumsum([0, *sizes[:-1]]), sizes)

        def stack(name: str) -> Any:
            return np.concatenate([getattr(part, name) for part in parts])

        mirror = stack("mirror")
        mirror = np.where(mirror < 0, -1, mirror + firsts)
        return cls(stack("leader") + firsts, mirror, *map(stack, ("crossed", "forward", "apart")))

    def take(self, rows: Ints) -> "Ties":
        """For rows in order. A pair whose leader or mirror is left out stands alone."""
        new = np.full(len(self.leader) + 1, -1)
        new[rows] = own = np.arange(len(rows))
        leader = new[self.leader[rows]]
        others = self.crossed[rows], self.forward[rows], self.apart[rows]
        return Ties(np.where(leader < 0, own, leader), new[self.mirror[rows]], *others)

    @property
    def sizes(self) -> Ints:
        """How many pairs join the same two lists as this one."""
        return np.asarray(np.bincount(self.leader)[self.leader])

    def settle(self, scores: Floats, symmetric: Bools, mutual: Bools) -> tuple[Floats, Bools]:
        """The final scores [pairs, relations], and which of them stand.

        The pairs of two lists all take their best score. A ``symmetric`` relation has the mean of
        its two directions, and stands in the order of the text. Any other stands in its likelier
        direction, unless it is ``mutual``.
        """
        led = np.flatnonzero(self.leader != np.arange(len(scores)))
        if len(led):
            best = scores.copy()
            np.maximum.at(best, self.leader[led], scores[led])
            scores = best[self.leader] * ~self.crossed[:, None]
        opposite = np.where(self.mirror[:, None] < 0, -1, scores[self.mirror])
        forward = self.forward[:, None]
        likelier = mutual | (scores > opposite) | ((scores == opposite) & forward)
        mean = np.where(opposite < 0, scores, (scores + opposite) / 2)
        return np.where(symmetric, mean, scores), np.where(symmetric, forward, likelier)
