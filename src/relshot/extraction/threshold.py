"""Making scores probabilities, and choosing the lowest to report, from held-out examples."""

import warnings
from typing import Any

import numpy as np

from relshot.adaptation.interface import Floats
from relshot.adaptation.solver import minimise
from relshot.errors import RelshotWarning

Calibration = tuple[float, float]

UNTESTED = 0.3
"""For examples that show few unrelated pairs, and so cannot tell how often a score is wrong."""
USUAL_THRESHOLD, USUAL_CALIBRATION = 0.2, (0.6, -0.85)
"""Chosen on development sets. The examples pull away from them, the more the further."""
_PULL = 400.0
"""The usual threshold counts for as much as this many related pairs."""
_FIRMNESS = np.array([600.0, 150.0])
_LEAST = 0.02
"""Lower scores are too many and too seldom wanted to shape the calibration."""


def choose(
    held_out: tuple[Any, Any] | None, guessed: bool, precision: float | None
) -> tuple[Calibration, float]:
    """From held-out scores and their labels. With a ``precision``, the threshold aims at that."""
    if held_out is None:
        if precision is not None:
            message = "a precision can only be judged from whole annotated sentences or many "
            warnings.warn(
                f"{message}counter-examples; it is used as the threshold", RelshotWarning, 4
            )
        return USUAL_CALIBRATION, precision or (UNTESTED if guessed else USUAL_THRESHOLD)
    scores, labels = held_out
    calibration = calibrate(scores, labels)
    scores = calibrated(scores, calibration)
    if precision is not None:
        return calibration, for_precision(scores, precision)
    share = labels.sum() / (labels.sum() + _PULL)
    best = best_threshold(scores, labels)
    return calibration, round(float(share * best + (1 - share) * USUAL_THRESHOLD), 2)


def calibrated(scores: Floats, calibration: Calibration) -> Floats:
    slope, offset = calibration
    odds = np.exp(offset) * (scores / (1 - scores).clip(min=1e-9)) ** slope
    return np.asarray(odds / (1 + odds))


def calibrate(scores: Floats, labels: Any) -> Calibration:
    """Platt's method, drawn towards the usual slope and offset."""
    kept = scores >= _LEAST
    sure = scores[kept].clip(max=1 - 1e-4)
    inputs, right = np.stack([np.log(sure / (1 - sure)), np.ones_like(sure)], axis=1), labels[kept]

    def loss(x: Floats) -> tuple[float, Any]:
        logits, moved = inputs @ x, x - USUAL_CALIBRATION
        value = (np.logaddexp(0, logits) - right * logits).sum() + _FIRMNESS @ moved**2 / 2
        return float(value), (1 / (1 + np.exp(-logits)) - right) @ inputs + _FIRMNESS * moved

    slope, offset = minimise(loss, np.array(USUAL_CALIBRATION))
    return round(max(0.2, float(slope)), 3), round(float(offset), 3)


def for_precision(scores: Floats, precision: float) -> float:
    """The lowest threshold above which the calibrated scores average ``precision``."""
    ranked = np.sort(scores[scores >= _LEAST])[::-1]
    enough = ranked[ranked.cumsum() >= precision * np.arange(1, len(ranked) + 1)]
    return round(float(min(enough.min(initial=1), precision)), 2)


def best_threshold(scores: Floats, labels: Any) -> float:
    """Where F1 is highest. Of equally good thresholds, the middle one."""
    grid = np.linspace(0.1, 0.9, 17)
    f1 = np.array(
        [((scores >= at) & labels).sum() / ((scores >= at).sum() + labels.sum()) for at in grid]
    )
    return float(np.median(grid[f1 >= f1.max() - 1e-12]))
