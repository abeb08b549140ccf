"""Everything that fitting learns, and how it turns a document into relations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np

from relshot.adaptation.interface import Floats, Scorer
from relshot.documents import Document, Relation
from relshot.errors import RelshotError
from relshot.extraction import classifier, examples, threshold
from relshot.extraction.classifier import Classifier
from relshot.extraction.descriptions import describe
from relshot.extraction.examples import Bools
from relshot.extraction.features import NO_TYPE, Features, read_scene, type_code, type_codes
from relshot.extraction.labels import Labels
from relshot.progress import Progress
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
        kinds, table = self._allowed(document)
        possible = np.asarray(table.any(axis=-1))
        skipped: Counter[str] = Counter()

        def keep(heads: Ints, tails: Ints) -> Bools:
            wanted: Bools = possible[kinds[heads], kinds[tails]]
            skipped.update({WRONG_TYPES: int((~wanted).sum())})
            together = candidates.sentence[heads] == candidates.sentence[tails]
            return wanted if decided is None else np.asarray(wanted & ~together)

        shared = rules.threshold if lowest is None else lowest
        limits = np.array([shared if r.threshold is None else r.threshold for r in rules.relations])
        codes, found = type_codes(document), list(decided or ())
        for scene in candidates.scenes(rules.sentence_gap if gap is None else gap, keep):
            allowed = table[kinds[scene.heads], kinds[scene.tails]]
            scores, stands = self._directed(scene, self._scores(scene, codes, allowed))
            scores = scores.astype(np.float64).round(4)
            for row, column in zip(*np.nonzero(allowed & stands & (scores >= limits)), strict=True):
                head, tail = (document.entities[at[row]] for at in (scene.heads, scene.tails))
                relation, score = rules.relations[column], float(scores[row, column])
                edge = Relation(
                    head.id, tail.id, relation.name, score, scene.evidence, relation.symmetric
                )
                found.append(edge)
        spans = {entity.id: entity.span for entity in document.entities}
        found.sort(key=lambda r: (spans[r.head], spans[r.tail], -(r.score or 0), r.label))
        return replace(
            document,
            relations=found,
            complete=True,
            not_scored=dict(sorted((skipped + candidates.skipped).items())),
        )

    def _allowed(self, document: Document) -> tuple[Ints, Bools]:
        """Each entity's kind, and [kinds, kinds, relations]: what the schema allows of them."""
        relations = self.rules.relations
        named = {type.casefold() for r in relations for type in (*r.head, *r.tail)}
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

    def _scores(self, scene: Scene, codes: Ints, allowed: Bools) -> Floats:
        scores, done = np.zeros(allowed.shape, np.float32), 0
        for features in read_scene(self.model, scene, codes):
            typed = self._typed(features)
            for fitted, chosen in ((self.typed, typed), (self.untyped, ~typed)):
                if fitted and chosen.any():
                    rows = done + np.flatnonzero(chosen)
                    part = features if chosen.all() else features.take(chosen)
                    scores[rows] = fitted.scores(self._scorer, part, allowed[rows])
            done += len(features)
        return scores

    def _typed(self, features: Features) -> Bools:
        known = np.isin(features.types, [type_code(type) for type in self.rules.types])
        return np.asarray((features.types != NO_TYPE).all(axis=1) & known.any(axis=1))

    def _directed(self, scene: Scene, scores: Floats) -> tuple[Floats, Bools]:
        """The scores, and which of them stand against the same pair the other way round.

        A symmetric relation has the mean of its two scores, and stands in the order of the text.
        Any other stands in its likelier direction, unless examples hold it both ways.
        """
        keys, mirrored = scene.heads << 32 | scene.tails, scene.tails << 32 | scene.heads
        order = keys.argsort()
        other = order[keys.searchsorted(mirrored, sorter=order).clip(max=len(keys) - 1)]
        opposite = np.where((keys[other] == mirrored)[:, None], scores[other], -1)
        forward = scene.forward[:, None]
        relations = self.rules.relations
        symmetric = np.array([relation.symmetric for relation in relations])
        mutual = np.array([relation.name in self.rules.mutual for relation in relations])
        likelier = mutual | (scores > opposite) | ((scores == opposite) & forward)
        return (
            np.where(symmetric, (scores + opposite) / 2, scores),
            np.where(symmetric, forward, likelier),
        )


def fit(
    documents: Sequence[Document],
    relations: list[RelationType],
    model: Model,
    lowest: float | None,
    gap: int | None,
    progress: Progress,
) -> Task:
    """A threshold or a sentence gap that is not given is chosen from the examples."""
    labels = Labels(documents, relations)
    unshown = {r.name for r in relations} - {name for held in labels.held.values() for name in held}
    if unshown and not model.describes:
        raise RelshotError(
            f"this model reads no descriptions, so {min(unshown)!r} needs an example"
        )
    gap = examples.sentence_gap(documents) if gap is None else gap
    plain = examples.encode(documents, relations, labels, model, gap, progress)
    with_types = plain and plain.typed()
    described = describe(model, relations)
    progress("Fitting", 0, 3)
    if plain:
        untyped = classifier.fit(model, described, plain, typed=False)
    else:
        untyped = classifier.untuned(model, described)
    progress("Fitting", 1, 3)
    typed = classifier.fit(model, described, with_types, typed=True) if with_types else None
    progress("Fitting", 2, 3)
    if lowest is None:
        lowest = threshold.choose(model, described, with_types or plain, bool(with_types))
    progress("Fitting", 3, 3)
    types = {e.type for d in documents if d.relations is not None for e in d.entities if e.type}
    rules = Rules(relations, lowest, gap, sorted(labels.mutual()), sorted(types) if typed else [])
    return Task(model, rules, untyped, typed)
