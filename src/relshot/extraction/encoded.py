"""Labelled pairs as a classifier is fitted on them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from relshot.adaptation.interface import Floats
from relshot.extraction.features import NO_TYPE, Features
from relshot.extraction.labels import Pair
from relshot.extraction.ties import Bools, Ties
from relshot.text.windows import Ints


class Source(NamedTuple):
    pair: Pair
    where: str

    @property
    def names(self) -> tuple[str, str]:
        text, head, tail = self.pair
        return text[slice(*head)], text[slice(*tail)]


@dataclass(frozen=True)
class Examples:
    features: Features
    ties: Ties
    sources: list[Source | None]
    """Nothing for a pair that was made by rule."""
    labels: Bools
    """[pairs, relations]. A row with no relation is none."""
    weights: Floats
    """[pairs]: A pair that was made by rule may count for less."""
    denied: Bools
    """[pairs]: someone named the pair as a counter-example."""
    groups: Ints
    """[pairs]: pairs from one example text share a number."""
    guessed: bool
    """Too few unrelated pairs were given, so some were made by rule."""

    @classmethod
    def join(cls, texts: list[list["Examples"]], guessed: bool) -> "Examples":
        """The parts of each text become one group."""
        parts = [part for some in texts for part in some]
        return cls(
            Features.join([part.features for part in parts]),
            Ties.join([part.ties for part in parts]),
            [source for part in parts for source in part.sources],
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.weights for part in parts]),
            np.concatenate([part.denied for part in parts]),
            np.arange(len(texts)).repeat([sum(len(p.labels) for p in some) for some in texts]),
            guessed,
        )

    def folds(self, count: int) -> Ints:
        """A fold for each pair. A text stays whole, and each relation's texts are spread out."""
        rarity = self.labels / np.maximum(self.labels.sum(axis=0), 1)
        held = np.zeros((self.groups.max() + 1, rarity.shape[1]))
        np.maximum.at(held, self.groups, rarity)
        order = np.lexsort((held.argmax(axis=1), -held.max(axis=1)))
        return np.asarray(order.argsort()[self.groups] % count)

    def take(self, rows: Ints) -> "Examples":
        sources = [self.sources[row] for row in rows]
        parts = (
            self.labels[rows],
            self.weights[rows],
            self.denied[rows],
            self.groups[rows],
            self.guessed,
        )
        return Examples(self.features.take(rows), self.ties.take(rows), sources, *parts)

    def typed(self) -> "Examples | None":
        """With types on every pair, or nothing if some relation has no typed example.

        A pair that lacks a type borrows it from the most similar typed pair that holds its
        relation; an unrelated pair, from any related one. A missing type then says nothing.
        """
        types, vectors = self.features.types.copy(), self.features.units
        whole = (types != NO_TYPE).all(axis=1)
        donors = np.flatnonzero(whole & self.labels.any(axis=1))
        if not len(donors) or (self.labels.any(axis=0) != self.labels[donors].any(axis=0)).any():
            return None
        alike = self.labels[~whole].astype(np.float32) @ self.labels[donors].T
        nearest = donors[(vectors[~whole] @ vectors[donors].T + 2 * alike).argmax(axis=1)]
        types[~whole] = np.where(types[~whole] == NO_TYPE, types[nearest], types[~whole])
        return replace(self, features=replace(self.features, types=types))
