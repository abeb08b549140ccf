"""What cross-validation says of an extractor, and of its examples."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from relshot.documents import NONE
from relshot.extraction.fitting import Lesson
from relshot.extraction.task import Rules
from relshot.extraction.threshold import calibrated

_Z = 1.96
_SURE, _UNLIKELY = 0.8, 0.05


@dataclass(frozen=True)
class Share:
    """``right`` of ``total``, with Wilson's 95% interval. Of nothing, it spans 0 to 1."""

    right: int
    total: int

    @property
    def value(self) -> float | None:
        return self.right / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float]:
        right, total = self.right, self.total
        half = _Z * sqrt(right * (total - right) / max(1, total) + _Z**2 / 4)
        low, high = ((right + _Z**2 / 2 + side) / (total + _Z**2) for side in (-half, half))
        return max(0, low), min(1, high)


@dataclass(frozen=True)
class Doubt:
    """An example pair that the other examples speak against."""

    where: str
    head: str
    tail: str
    given: str
    likelier: str
    score: float


@dataclass(frozen=True)
class Estimate:
    precision: dict[str, Share]
    """Empty if the examples hold too few unrelated pairs to tell."""
    recall: dict[str, Share]
    doubts: list[Doubt]
    """The surest first."""


def estimate(lesson: Lesson, rules: Rules) -> Estimate | None:
    if lesson.held_out is None or lesson.plain is None:
        return None
    given, names = lesson.plain, [relation.name for relation in rules.relations]
    scores = calibrated(lesson.held_out, rules.calibration)
    # A symmetric relation is one edge, though its examples hold both ways.
    counted = given.ties.forward[:, None] | [not r.symmetric for r in rules.relations]
    found, labels = (scores >= rules.limits(None)) & counted, given.labels & counted
    right = (found & labels).sum(axis=0).tolist()
    precision, recall = (
        dict(zip(names, map(Share, right, total.sum(axis=0).tolist()), strict=True))
        for total in (found, labels)
    )
    own = (scores * given.labels).max(axis=1)
    others = scores * counted * ~given.labels
    mirror = np.where(given.ties.mirror[:, None] < 0, 0, scores[given.ties.mirror] * given.labels)
    doubts = []
    for row, source in enumerate(given.sources):
        if source is None or own[row] > _UNLIKELY:
            continue
        label = " and ".join(np.array(names)[given.labels[row]]) or NONE
        for rival, suffix in ((others[row], ""), (mirror[row], ", the other way round")):
            if rival.max() >= _SURE:
                likelier, score = names[rival.argmax()] + suffix, round(float(rival.max()), 2)
                doubts.append(Doubt(source.where, *source.names, label, likelier, score))
                break
    doubts.sort(key=lambda doubt: -doubt.score)
    return Estimate({} if given.guessed else precision, recall, doubts)
