"""From examples to a fitted task."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np

from relshot.adaptation.interface import Floats
from relshot.documents import Document
from relshot.errors import RelshotError
from relshot.extraction import examples, threshold, tuning
from relshot.extraction.classifier import Classifier
from relshot.extraction.descriptions import describe
from relshot.extraction.encoded import Examples
from relshot.extraction.labels import Labels
from relshot.extraction.task import Rules, Task
from relshot.progress import Progress, silent
from relshot.runtime.model import Model
from relshot.schema import RelationType

FOLDS = 3


class Options(msgspec.Struct, frozen=True):
    """What the user set; the rest is chosen from the examples."""

    threshold: float | None = None
    sentence_gap: int | None = None
    precision: float | None = None


@dataclass(frozen=True)
class Lesson:
    """The examples as the model reads them."""

    model: Model
    rules: Rules
    """Before a threshold and a calibration are chosen."""
    described: Floats
    plain: Examples | None
    typed: Examples | None
    memory: examples.Memory

    @classmethod
    def of(
        cls,
        documents: Sequence[Document],
        relations: list[RelationType],
        model: Model,
        gap: int | None,
        progress: Progress = silent,
        earlier: "Lesson | None" = None,
    ) -> "Lesson":
        """What an ``earlier`` lesson of the same model and relations has read is not read again."""
        if not model.serves_extractors:
            raise RelshotError("this method answers FewRel's episodes only, so it cannot extract")
        labels = Labels(documents, relations)
        shown = {name for held in labels.held.values() for name in held}
        if (unshown := {r.name for r in relations} - shown) and not model.describes:
            cause = f"this model reads no descriptions, so {min(unshown)!r} needs an example"
            raise RelshotError(cause)
        gap = examples.sentence_gap(documents) if gap is None else gap
        memory = dict(earlier.memory) if earlier else {}
        plain = examples.encode(documents, relations, labels, model, gap, progress, memory)
        typed = plain and plain.typed()
        types = {e.type for d in documents if d.relations is not None for e in d.entities if e.type}
        rules = Rules(relations, 0, gap, sorted(labels.mutual()), sorted(types) if typed else [])
        described = earlier.described if earlier else describe(model, relations)
        return cls(model, rules, described, plain, typed, memory)

    @property
    def guessed(self) -> bool:
        """The examples do not show both what the relations are and what they are not."""
        return not self.plain or self.plain.guessed or not self.plain.labels.any()

    @cached_property
    def held_out(self) -> Floats | None:
        """Each example pair's scores from a classifier that did not see its text, if there are
        enough texts. A score that does not stand against its mirror is zero."""
        given = self.typed or self.plain
        if not given or not given.labels.any() or len(np.unique(given.groups)) < FOLDS:
            return None
        raw, folds = np.zeros(given.labels.shape), given.folds(FOLDS)
        for fold in range(FOLDS):
            held, rest = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
            fitted = tuning.fit(self.model, self.described, given.take(rest), bool(self.typed))
            raw[held] = fitted.scores(fitted.scorer(self.model), given.features.take(held))
        scores, stands = self.rules.settle(raw, given.ties)
        return np.asarray(scores * (stands | [r.symmetric for r in self.rules.relations]))

    def classifiers(self, near: Task | None = None) -> tuple[Classifier, Classifier | None]:
        """The untyped and the typed one. ``near`` is as in `tuning.fit`."""
        if not self.plain:
            return Classifier.untuned(self.model, self.described), None
        given = self.model, self.described
        untyped = tuning.fit(*given, self.plain, False, near.untyped if near else None)
        if not self.typed:
            return untyped, None
        return untyped, tuning.fit(*given, self.typed, True, near.typed if near else None)

    def task(self, options: Options, progress: Progress = silent) -> Task:
        progress("Fitting", 0, 2)
        classifiers = self.classifiers()
        progress("Fitting", 1, 2)
        evidence = None
        if self.plain and not self.guessed and self.held_out is not None:
            evidence = self.held_out, self.plain.labels
        calibration, lowest = threshold.choose(evidence, self.guessed, options.precision)
        progress("Fitting", 2, 2)
        lowest = lowest if options.threshold is None else options.threshold
        rules = msgspec.structs.replace(self.rules, threshold=lowest, calibration=calibration)
        return Task(self.model, rules, *classifiers)
