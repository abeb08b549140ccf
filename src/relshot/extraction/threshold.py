"""Choosing the lowest score to report, by cross-validation on the examples."""

import numpy as np

from relshot.adaptation.interface import Floats, Method
from relshot.extraction import classifier
from relshot.extraction.examples import Examples

_UNTESTED = 0.5
"""For examples that show few unrelated pairs, and so cannot tell how often a score is wrong."""
_USUAL = 0.3
_FOLDS = 3
_PULL = 100.0
"""The usual threshold counts for as much as this many related pairs."""


def choose(model: Method, described: Floats, examples: Examples | None, typed: bool) -> float:
    """Each text is scored by a classifier that did not see it."""
    if examples is None or examples.guessed or not examples.labels.any():
        return _UNTESTED
    folds = examples.groups % _FOLDS
    if len(np.unique(folds)) < _FOLDS:
        return _USUAL
    scores = np.zeros(examples.labels.shape)
    for fold in range(_FOLDS):
        held = folds == fold
        fitted = classifier.fit(model, described, examples.take(~held), typed)
        scores[held] = fitted.scores(fitted.scorer(model), examples.features.take(held))
    related = examples.labels.sum()
    share = related / (related + _PULL)
    return round(float(share * best_threshold(scores, examples.labels) + (1 - share) * _USUAL), 2)


def best_threshold(scores: Floats, labels: np.ndarray) -> float:
    """Where F1 is highest. Of equally good thresholds, the middle one."""
    grid = np.linspace(0.1, 0.9, 17)
    f1 = np.array(
        [((scores >= at) & labels).sum() / ((scores >= at).sum() + labels.sum()) for at in grid]
    )
    return float(np.median(grid[f1 >= f1.max() - 1e-12]))
