"""From a user's examples to the encoded, labelled pairs that a classifier is fitted on."""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from relshot import limits
from relshot.documents import Document
from relshot.errors import RelshotError, RelshotWarning
from relshot.extraction import counter_examples
from relshot.extraction.encoded import Examples, Source
from relshot.extraction.features import Features, read_scene, type_codes
from relshot.extraction.labels import Labels, Pair
from relshot.extraction.ties import Bools, Ties
from relshot.formats import jsonl
from relshot.progress import Progress
from relshot.runtime.model import Model
from relshot.schema import RelationType
from relshot.text.candidates import OTHER_SENTENCES, Candidates
from relshot.text.sentences import sentence_numbers, sentence_spans
from relshot.text.windows import Ints

_ENOUGH_NONE = 3
"""With fewer unrelated pairs than this per related one, counter-examples are made by rule."""
_MOST_NONE = 1000
"""Of one sentence's unrelated pairs."""
_GAP_COVERS = 0.9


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
    memory: "Memory | None" = None,
) -> Examples | None:
    """The result does not depend on the order of the examples. Nothing, if they label no pair.

    With the same ``memory``, model and relations as before, only changed texts are read again.
    """
    examples = sorted((e for e in examples if e.relations is not None), key=_canonical)
    texts = [list(same) for _, same in groupby(examples, lambda example: example.text)]
    earlier, memory = dict(memory or {}), {} if memory is None else memory
    memory.clear()
    for done, same in enumerate(texts, 1):
        key = gap, *map(jsonl.dumps, same)
        memory[key] = earlier.get(key) or _Reader(
            [r.name for r in relations], labels, model, gap, same
        )
        progress("Reading examples", done, len(texts))
    readers = list(memory.values())
    seen = {pair for reader in readers for pair in reader.given_pairs}
    _check_read(labels, seen, relations, model.describes)
    related = len(seen & labels.held.keys())
    guessed = len(seen) - related < _ENOUGH_NONE * related
    pieces = []
    for done, reader in enumerate(readers, 1):
        if some := [*reader.given, *(reader.made if guessed else ())]:
            pieces.append(some)
        progress("Making counter-examples", done, len(readers))
    return Examples.join(pieces, guessed) if pieces else None


def _canonical(example: Document) -> Any:
    entities = sorted((entity.span, entity.type or "") for entity in example.entities)
    edges = sorted((head.span, tail.span) for head, _, tail in example.edges())
    return example.text, not example.complete, -len(entities), entities, edges


class _Reader:
    """Encodes each labelled pair of one text once, however many records hold it."""

    def __init__(
        self, names: list[str], labels: Labels, model: Model, gap: int, records: list[Document]
    ) -> None:
        self.names, self.labels, self.model, self.gap = names, labels, model, gap
        self.seen: set[Pair] = set()
        self._records = records
        self.given = [piece for record in records for piece in self._read(record)]
        self.given_pairs = set(self.seen)

    @cached_property
    def made(self) -> list[Examples]:
        documents = (made for record in self._records for made in counter_examples.make(record))
        return [piece for document, weight in documents for piece in self._read(document, weight)]

    def _read(self, example: Document, weight: float | None = None) -> Iterator[Examples]:
        """Only an example that was made by rule has a weight."""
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
            ties, labels = Ties.of(example, scene), self.labels
            found = pairs(scene.heads, scene.tails)
            self.seen.update(found)
            places = [labels.places.get(p) or labels.denied.get(p) or example.where for p in found]
            yield Examples(
                Features.join(list(read_scene(self.model, scene, type_codes(example), ties))),
                ties,
                [None if weight else Source(*both) for both in zip(found, places, strict=True)],
                np.array([[name in labels.held.get(p, ()) for name in self.names] for p in found]),
                np.full(len(found), weight or 1.0),
                np.array([pair in labels.denied for pair in found]),
                groups=np.zeros(len(found), np.int64),
                guessed=weight is not None,
            )


Memory = dict[object, _Reader]


def _check_read(
    labels: Labels, seen: set[Pair], relations: Sequence[RelationType], describes: bool
) -> None:
    unread = {p: at for p, at in (labels.places | labels.denied).items() if p not in seen}
    if not unread:
        return
    causes = "its entities are too far apart, have the same span, or hold no readable character"
    shown = {label for pair in seen for label in labels.held.get(pair, ())}
    lost = {r.name for r in relations if not (r.description and describes)} - shown
    for pair, where in unread.items():
        for label in sorted(lost & labels.held.get(pair, set())):
            raise RelshotError(f"no example of {label!r} can be read: {causes}", where)
    more = f"; likewise {len(unread) - 1} more" if len(unread) > 1 else ""
    message = f"{next(iter(unread.values()))}: a labelled pair is not used: {causes}{more}"
    warnings.warn(message, RelshotWarning, stacklevel=5)
