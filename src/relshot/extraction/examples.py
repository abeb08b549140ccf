"""From a user's examples to the encoded, labelled pairs that a classifier is fitted on."""

import math
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relshot import limits
from relshot.adaptation.interface import Floats
from relshot.documents import Document
from relshot.errors import RelshotError, RelshotWarning
from relshot.extraction import counter_examples
from relshot.extraction.features import NO_TYPE, Features, read_scene, type_codes
from relshot.extraction.labels import Labels, Pair
from relshot.progress import Progress
from relshot.runtime.model import Model
from relshot.schema import RelationType
from relshot.text.candidates import OTHER_SENTENCES, Candidates
from relshot.text.sentences import sentence_numbers, sentence_spans
from relshot.text.windows import Ints

Bools = NDArray[np.bool_]

_ENOUGH_NONE = 3
"""With fewer unrelated pairs than this per related one, counter-examples are made by rule."""
_MOST_NONE = 1000
"""Of one sentence's unrelated pairs."""
_GAP_COVERS = 0.9


@dataclass(frozen=True)
class Examples:
    features: Features
    labels: Bools
    """[pairs, relations]. A row with no relation is none."""
    weights: Floats
    """[pairs]: 1 for a pair that was given; one made by rule may count for less."""
    groups: Ints
    """[pairs]: pairs from one example text share a number."""
    guessed: bool
    """Too few unrelated pairs were given, so some were made by rule."""

    def take(self, rows: Any) -> "Examples":
        parts = self.labels[rows], self.weights[rows], self.groups[rows], self.guessed
        return Examples(self.features.take(rows), *parts)

    def typed(self) -> "Examples | None":
        """With types on every pair, or nothing if some relation has no typed example.

        A pair that lacks a type borrows it from the most similar typed pair that holds its
        relation; an unrelated pair, from any related one. A missing type then says nothing.
        """
        types, vectors = self.features.types.copy(), self.features.vectors
        vectors = vectors / self.features.lengths
        whole = (types != NO_TYPE).all(axis=1)
        donors = np.flatnonzero(whole & self.labels.any(axis=1))
        if not len(donors) or (self.labels.any(axis=0) != self.labels[donors].any(axis=0)).any():
            return None
        alike = self.labels[~whole].astype(np.float32) @ self.labels[donors].T
        nearest = donors[(vectors[~whole] @ vectors[donors].T + 2 * alike).argmax(axis=1)]
        types[~whole] = np.where(types[~whole] == NO_TYPE, types[nearest], types[~whole])
        return replace(self, features=replace(self.features, types=types))


def sentence_gap(examples: Sequence[Document]) -> int:
    """The least gap that holds nine in ten of the related pairs, and one of each relation."""
    gaps = defaultdict(list)
    for example in examples:
        sentences = sentence_spans(example.text, [entity.span for entity in example.entities])
        number = sentence_numbers(sentences, example.entities)
        for head, relation, tail in example.edges():
            gaps[relation.label].append(abs(number[head.id] - number[tail.id]))
    every = sorted(gap for found in gaps.values() for gap in found)
    if not every:
        return 0
    least = max(every[math.ceil(_GAP_COVERS * len(every)) - 1], *map(min, gaps.values()))
    return min(int(least), limits.SENTENCE_GAP)


def encode(
    examples: Sequence[Document],
    relations: Sequence[RelationType],
    labels: Labels,
    model: Model,
    gap: int,
    progress: Progress,
) -> Examples | None:
    """The result does not depend on the order of the examples. Nothing, if they label no pair."""
    examples = sorted((e for e in examples if e.relations is not None), key=_canonical)
    reader = _Reader([relation.name for relation in relations], labels, model, gap)
    for done, example in enumerate(examples, 1):
        reader.add(example, example.text)
        progress("Reading examples", done, len(examples))
    _check_read(reader, relations)
    related = len(reader.seen & labels.held.keys())
    guessed = len(reader.seen) - related < _ENOUGH_NONE * related
    if guessed:
        for done, example in enumerate(examples, 1):
            for document, weight in counter_examples.make(example):
                reader.add(document, example.text, weight)
            progress("Making counter-examples", done, len(examples))
    return reader.examples(guessed)


def _canonical(example: Document) -> Any:
    entities = sorted((entity.span, entity.type or "") for entity in example.entities)
    edges = sorted((head.span, tail.span) for head, _, tail in example.edges())
    return example.text, not example.complete, -len(entities), entities, edges


class _Reader:
    """Encodes each labelled pair once, however many records hold it."""

    def __init__(self, names: list[str], labels: Labels, model: Model, gap: int) -> None:
        self.names, self.labels, self.model, self.gap = names, labels, model, gap
        self.seen: set[Pair] = set()
        self._features: list[Features] = []
        self._rows: list[tuple[list[bool], float, str]] = []

    def add(self, example: Document, group: str, weight: float = 1.0) -> None:
        candidates = Candidates(example, self.model.tokenizer)
        spans = {entity.id: entity.span for entity in example.entities}
        listed = {(example.text, spans[r.head], spans[r.tail]) for r in example.relations or ()}
        # An extractor's output says nothing of the pairs that it passed over.
        across = example.complete and OTHER_SENTENCES not in example.not_scored

        def pairs(heads: Ints, tails: Ints) -> list[Pair]:
            at = example.entities
            return [
                (example.text, at[h].span, at[t].span) for h, t in zip(heads, tails, strict=True)
            ]

        def keep(heads: Ints, tails: Ints) -> Bools:
            found = pairs(heads, tails)
            given = np.array([p in listed or p in self.labels.held for p in found], dtype=bool)
            together = candidates.sentence[heads] == candidates.sentence[tails]
            implied = np.flatnonzero(~given & example.complete & (together | across))
            given[np.random.default_rng(0).permutation(implied)[:_MOST_NONE]] = True
            given[[pair in self.seen for pair in found]] = False
            return given

        for scene in candidates.scenes(self.gap, keep):
            self._features += read_scene(self.model, scene, type_codes(example))
            for pair in pairs(scene.heads, scene.tails):
                held = self.labels.held.get(pair, set())
                self._rows.append(([name in held for name in self.names], weight, group))
                self.seen.add(pair)

    def examples(self, guessed: bool) -> Examples | None:
        if not self._rows:
            return None
        labels, weights, texts = zip(*self._rows, strict=True)
        numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        groups = np.array([numbers[text] for text in texts])
        features = Features.join(self._features)
        return Examples(features, np.array(labels), np.array(weights), groups, guessed)


def _check_read(reader: _Reader, relations: Sequence[RelationType]) -> None:
    labels = reader.labels
    unread = {p: at for p, at in (labels.places | labels.denied).items() if p not in reader.seen}
    if not unread:
        return
    causes = "its entities are too far apart, have the same span, or hold no readable character"
    shown = {label for pair in reader.seen for label in labels.held.get(pair, ())}
    lost = {r.name for r in relations if not (r.description and reader.model.describes)} - shown
    for pair, where in unread.items():
        for label in sorted(lost & labels.held.get(pair, set())):
            raise RelshotError(f"no example of {label!r} can be read: {causes}", where)
    more = f"; likewise {len(unread) - 1} more" if len(unread) > 1 else ""
    message = f"{next(iter(unread.values()))}: a labelled pair is not used: {causes}{more}"
    warnings.warn(message, RelshotWarning, stacklevel=4)
