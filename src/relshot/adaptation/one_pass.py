"""The one-pass HDN's head: a classifier that is generated and then tuned, and a learned none.

The steps use the explicit softmax gradient, so the same code serves training and the base install.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from relshot.adaptation.interface import Floats, Scorer, Support
from relshot.settings import Natural, Positive, Rate, Settings

ENTITIES = 0.75
"""A pair's row is its unit vector, then its two mean-pooled spans at this length together.

Training teaches the vector to mind the wording and not the entities, but what they are still
tells, above all in a new domain. Nothing is trained through the spans.
"""
_LIKENESS, _HALF_AT = 0.75, 2
"""The weight of the spans' likeness to the examples', and the number of those that earn half."""


class Tuning(Settings, frozen=True):
    scale: Positive = 16.0
    """Logits are this times the dot product with a unit vector."""
    description_weight: Positive = 1.5
    """How many examples a description is worth."""
    steps: Natural = 3
    rate: Rate = 0.3


def log_sum_exp(logits: Floats) -> Floats:
    """Over the last axis, which is kept."""
    peak = logits.max(axis=-1, keepdims=True)
    return np.asarray(peak + np.log(np.exp(logits - peak).sum(axis=-1, keepdims=True)))


def softmax(logits: Floats) -> Floats:
    return np.exp(logits - log_sum_exp(logits))


def start(generated: Any, vectors: Any, labels: Any, tuning: Tuning) -> Any:
    """The classifier before its steps: each generated row plus its examples, at unit length.

    Takes NumPy arrays or tensors, shaped as in `Support`.
    """
    rows = tuning.description_weight * generated + labels.swapaxes(-1, -2) @ vectors
    return rows / ((rows * rows).sum(-1)[..., None] + 1e-12) ** 0.5


def tune(weights: Floats, vectors: Floats, labels: Floats, tuning: Tuning) -> Floats:
    """Gradient descent on the support set's cross-entropy (equation 2).

    Each relation's examples together weigh one, however many they are.
    """
    share = (labels / np.maximum(labels.sum(axis=-2, keepdims=True), 1)).sum(-1, keepdims=True)
    for _ in range(tuning.steps):
        error = softmax(tuning.scale * vectors @ weights.swapaxes(-1, -2)) - labels
        weights = weights - tuning.rate * (share * error).swapaxes(-1, -2) @ vectors
    return weights


def likeness(spans: Floats, labels: Floats) -> Floats:
    """[..., n_way, width]: rows that favour the relation whose examples have such entities.

    They sum to zero, so they choose among relations and leave none alone.
    """
    sums, shots = labels.swapaxes(-1, -2) @ spans, labels.sum(axis=-2)[..., None]
    units, shown = sums / np.linalg.norm(sums, axis=-1, keepdims=True).clip(min=1e-9), shots > 0
    count = shown.sum(axis=-2, keepdims=True).clip(min=1).astype(np.float32)
    usual = shots.sum(axis=-2, keepdims=True) / count
    centred = shown * (units - units.sum(axis=-2, keepdims=True) / count)
    return np.asarray(centred * _LIKENESS * usual / (usual + _HALF_AT) / ENTITIES)


@dataclass(frozen=True)
class Head:
    """What a trained model needs beside its vectors."""

    none: Floats
    """[kinds, width]: learned unit vectors for the ways in which a pair is unrelated."""
    tuning: Tuning

    def logits(self, weights: Floats, vectors: Floats) -> Floats:
        """[..., n_way + 1], none last."""
        scaled = self.tuning.scale * vectors
        none = log_sum_exp(scaled @ self.none.T)
        return np.concatenate([scaled @ weights.swapaxes(-1, -2), none], axis=-1)

    def adapt(self, support: Support) -> Scorer:
        width, labels = self.none.shape[1], support.labels
        vectors = support.vectors[..., :width]
        weights = tune(
            start(support.descriptions, vectors, labels, self.tuning), vectors, labels, self.tuning
        )
        spans = self.tuning.scale * likeness(support.vectors[..., width:], labels).swapaxes(-1, -2)

        def score(queries: Floats) -> Floats:
            logits = self.logits(weights, queries[..., :width])
            logits[..., :-1] += queries[..., width:] @ spans
            return logits

        return score
