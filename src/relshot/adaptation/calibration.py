"""A "none" for methods that were trained without one: a temperature and a fixed logit."""

from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from relshot.adaptation.interface import Floats, Scorer, Support
from relshot.adaptation.one_pass import log_sum_exp


class Calibration(msgspec.Struct, frozen=True):
    """For support sets of about ``shots`` examples a relation. None keeps the logit 0."""

    shots: int
    slope: float
    offset: float


def fit(logits: Floats, answers: NDArray[np.int64], shots: int) -> Calibration:
    """By maximum likelihood, from logits [queries, n_way]. The answer ``n_way`` is none."""
    centre, spread = float(logits.mean()), float(logits.std()) + 1e-9
    standard = (logits.astype(np.float64) - centre) / spread

    def loss(x: Floats) -> float:
        moved = np.pad(x[0] * standard + x[1], ((0, 0), (0, 1)))
        return float((log_sum_exp(moved)[:, 0] - moved[np.arange(len(answers)), answers]).mean())

    # A positive slope, so that the order of the relations stays the method's own.
    slope, offset = optimize.minimize(loss, [1.0, 0.0], bounds=[(0.01, 30), (-100, 100)]).x
    return Calibration(shots, float(slope / spread), float(offset - slope * centre / spread))


def calibrated(scorer: Scorer, support: Support, choices: Sequence[Calibration]) -> Scorer:
    """Each episode takes the calibration that is nearest in shots."""
    shots = support.labels.sum(axis=1).mean(axis=-1, keepdims=True)
    table = np.array([(c.shots, c.slope, c.offset) for c in choices], dtype=np.float32)
    _, slope, offset = table[np.abs(shots - table[:, 0]).argmin(axis=1)].T[..., None, None]

    def score(queries: Floats) -> Floats:
        logits = scorer(queries)
        return np.concatenate([slope * logits[..., :-1] + offset, logits[..., -1:]], axis=-1)

    return score
