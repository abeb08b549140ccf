"""Everything that fitting learns, and how it turns documents into relations."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np

from relshot.adaptation.interface import Floats, Scorer
from relshot.documents import Document, Relation
from relshot.extraction.classifier import Classifier
from relshot.extraction.features import NO_TYPE, Features, read_scene, type_code, type_codes
from relshot.extraction.threshold import calibrated
from relshot.extraction.ties import Bools, Ties
from relshot.runtime.model import Model
from relshot.schema import RelationType
from relshot.text.candidates import Candidates, Scene
from relshot.text.windows import Ints

WRONG_TYPES = "entity types"


class Rules(msgspec.Struct, frozen=True):
    """The part of a fitted task that is not a classifier's weights."""

    relations: list[RelationType]
    threshold: float
    sentence_gap: int
    mutual: list[str]
    """Relations that may hold both ways round on one pair."""
    types: list[str]
    """The entity types that the typed classifier has seen; none if there is no such classifier."""
    calibration: tuple[float, float] = (1.0, 0.0)
    """The slope and the offset that turn the classifier's log odds into the score's."""

    def settle(self, raw: Floats, ties: Ties) -> tuple[Floats, Bools]:
        """The scores as they are reported, and which of them stand."""
        symmetric = np.array([relation.symmetric for relation in self.relations])
        mutual = np.array([relation.name in self.mutual for relation in self.relations])
        scores, stands = ties.settle(raw.astype(np.float64), symmetric, mutual)
        return calibrated(scores, self.calibration).round(4), stands

    def limits(self, lowest: float | None) -> Floats:
        shared = self.threshold if lowest is None else lowest
        return np.array([shared if r.threshold is None else r.threshold for r in self.relations])

    def allowed(self, document: Document) -> tuple[Ints, Bools]:
        """Each entity's kind, and [kinds, kinds, relations]: what the schema allows of them."""
        relations = self.relations
        named = {type.casefold() for r in relations for type in (*r.head, *r.tail)}
        if not named:
            return np.zeros(len(document.entities), np.int64), np.ones((1, 1, len(relations)), bool)
        # All types that the schema does not name are one kind, so the table stays small.
        types = [
            e.type and (e.type.casefold() if e.type.casefold() in named else "\0")
            for e in document.entities
        ]
        kinds = {type: number for number, type in enumerate(dict.fromkeys(types))}
        table = [r.allows(head, tail) for head in kinds for tail in kinds for r in relations]
        return (
            np.array([kinds[type] for type in types], dtype=np.int64),
            np.array(table, dtype=bool).reshape(len(kinds), len(kinds), len(relations)),
        )


@dataclass(frozen=True)
class Task:
    model: Model
    rules: Rules
    untyped: Classifier
    typed: Classifier | None
    """Decides the pairs that have types, unless neither type occurs in the examples."""

    @cached_property
    def _scorer(self) -> Scorer:
        """The two classifiers have the same support set."""
        return self.untyped.scorer(self.model)

    @cached_property
    def _types(self) -> Ints:
        return np.array([type_code(type) for type in self.rules.types], dtype=np.int64)

    def apply(
        self,
        document: Document,
        lowest: float | None,
        gap: int | None,
        *,
        split: bool = True,
        decided: list[Relation] | None = None,
    ) -> Document:
        """The document with the relations found in it. Those that it came with are not read.

        ``decided`` holds the relations within its sentences, if they were found already.
        """
        rules = self.rules
        candidates = Candidates(document, self.model.tokenizer, split)
        kinds, table = rules.allowed(document)
        possible = np.asarray(table.any(axis=-1))
        skipped: Counter[str] = Counter()

        def keep(heads: Ints, tails: Ints) -> Bools:
            wanted: Bools = possible[kinds[heads], kinds[tails]]
            skipped[WRONG_TYPES] += len(wanted) - int(wanted.sum())
            if decided is not None:
                wanted = wanted & (candidates.sentence[heads] != candidates.sentence[tails])
            return wanted

        gap, limits = rules.sentence_gap if gap is None else gap, rules.limits(lowest)
        codes, found = type_codes(document), list(decided or ())
        for scene in candidates.scenes(gap, keep):
            allowed, ties = table[kinds[scene.heads], kinds[scene.tails]], Ties.of(document, scene)
            raw, done = np.empty(allowed.shape), 0
            for features in read_scene(self.model, scene, codes, ties):
                rows = slice(done, done := done + len(features))
                raw[rows] = self.scores(features, allowed[rows])
            scores, stands = rules.settle(raw, ties)
            found += self._edges(document, scene, scores, allowed & stands & (scores >= limits))
        spans = {entity.id: entity.span for entity in document.entities}
        found.sort(key=lambda r: (spans[r.head], spans[r.tail], -(r.score or 0), r.label))
        not_scored = dict(sorted((skipped + candidates.skipped).items()))
        return replace(document, relations=found, complete=True, not_scored=not_scored)

    def scores(self, features: Features, allowed: Bools) -> Floats:
        """[pairs, relations], each pair by itself."""
        known = (features.types[..., None] == self._types).any(axis=(1, 2))
        typed = known & (features.types != NO_TYPE).all(axis=1)
        if self.typed and typed.all():
            return self.typed.scores(self._scorer, features, allowed)
        scores = self.untyped.scores(self._scorer, features, allowed)
        if self.typed and typed.any():
            scores[typed] = self.typed.scores(self._scorer, features.take(typed), allowed[typed])
        return scores

    def _edges(
        self, document: Document, scene: Scene, scores: Floats, chosen: Bools
    ) -> Iterator[Relation]:
        for row, column in np.argwhere(chosen).tolist():
            head, tail = document.entities[scene.heads[row]], document.entities[scene.tails[row]]
            relation, score = self.rules.relations[column], float(scores[row, column])
            yield Relation(
                head.id, tail.id, relation.name, score, scene.evidence, relation.symmetric
            )
