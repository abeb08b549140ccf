"""The sentences under review, with the features of all their pairs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from relshot.documents import Document, Entity, Span
from relshot.errors import RelshotError, located
from relshot.extraction.features import Features, read_scene, type_codes
from relshot.extraction.ties import Ties
from relshot.finders.interface import Finder, Mention
from relshot.runtime.model import Model
from relshot.text.candidates import Candidates
from relshot.text.decoys import overlap
from relshot.text.sentences import sentence_numbers, sentence_spans
from relshot.text.windows import Ints

MOST_PAIRS = 400_000
MOST_ENTITIES = 60
"""Of one sentence. Past this many, only the pairs that are answered are read."""


class Pairs(NamedTuple):
    """Some pairs of the pool."""

    features: Features
    ties: Ties
    keys: Ints
    """[pairs, 5]: the sentence's number, then the head's and the tail's span in it."""

    def take(self, rows: Ints) -> "Pairs":
        return Pairs(self.features.take(rows), self.ties.take(rows), self.keys[rows])

    @classmethod
    def join(cls, parts: Sequence["Pairs"]) -> "Pairs":
        features, ties, keys = zip(*parts, strict=True)
        return cls(Features.join(features), Ties.join(ties), np.concatenate(keys))


@dataclass(frozen=True)
class Sentence:
    number: int
    document: int
    start: int
    """Where it begins in its document."""
    found: Document
    """With the entities that it came with, or that the finder gave it."""
    marked: Document
    """With those that people marked, too."""
    pairs: Pairs | None = None

    def with_marks(self, marks: Iterable[Span], names: re.Pattern[str] | None) -> Document:
        """A mark takes the place and the type of what it overlaps. A marked name is an entity
        wherever else it stands, too."""
        text, old = self.found.text, self.found.entities
        spans = set(marks)
        for match in names.finditer(text) if names else ():
            if not any(overlap(match.span(), span) for span in spans) and not any(
                overlap(match.span(), e.span) and e.end - e.start >= len(match[0]) for e in old
            ):
                spans.add(match.span())
        spans -= (kept := {entity.span for entity in old if entity.span in spans})
        stay = [e for e in old if e.span in kept or not any(overlap(e.span, s) for s in spans)]
        new = [
            Entity(f"m{a}-{b}", a, b, next((e.type for e in old if overlap(e.span, (a, b))), None))
            for a, b in spans
        ]
        return replace(self.found, entities=sorted(stay + new, key=lambda entity: entity.span))

    def read(self, model: Model, marked: Document) -> "Sentence":
        parts = []
        if 1 < len(marked.entities) <= MOST_ENTITIES:
            spans, codes = np.array([e.span for e in marked.entities]), type_codes(marked)
            candidates = Candidates(marked, model.tokenizer, split=False)
            for scene in candidates.scenes(0, lambda heads, _: heads >= 0):
                ties, number = Ties.of(marked, scene), np.full(len(scene.heads), self.number)
                features = Features.join(list(read_scene(model, scene, codes, ties)))
                keys = np.column_stack([number, spans[scene.heads], spans[scene.tails]])
                parts.append(Pairs(features, ties, keys))
        return replace(self, marked=marked, pairs=Pairs.join(parts) if parts else None)


def split(
    document: Document, finder: Finder, whole: Iterable[Span] = ()
) -> list[tuple[int, Document]]:
    """Each sentence, with its start. Raw text gets its entities from the finder.

    The spans in ``whole`` are not cut, so that an answer outlives a change in sentence splitting.
    """
    places = sentence_spans(document.text, [*(entity.span for entity in document.entities), *whole])
    numbers = sentence_numbers(places, document.entities)
    members: list[list[Mention]] = [[] for _ in places]
    for entity in document.entities if places else ():
        start, end = places[numbers[entity.id]]
        span = max(entity.start, start) - start, min(entity.end, end) - start
        if span[0] < span[1]:
            members[numbers[entity.id]].append(Mention(*span, entity.type, entity.key))
    found = []
    for (start, end), mentions in zip(places, members, strict=True):
        text = document.text[start:end]
        with located(document.where):
            ordered = sorted(mentions if document.marked else finder(text), key=lambda m: m[:2])
        entities = [Entity(f"e{n}", int(m[0]), int(m[1]), *m[2:]) for n, m in enumerate(ordered)]
        found.append((start, Document(document.id, text, entities, marked=True)))
    return found


def check_size(sentences: Iterable[Document]) -> None:
    sizes = (len(sentence.entities) for sentence in sentences)
    if sum(n * (n - 1) for n in sizes if n <= MOST_ENTITIES) > MOST_PAIRS:
        raise RelshotError(f"a review holds {MOST_PAIRS:,} pairs at most; load a sample")
