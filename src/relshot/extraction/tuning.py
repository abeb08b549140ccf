"""Fitting a classifier to examples. The loss is convex, and nothing is random."""

from dataclasses import replace
from typing import Any

import numpy as np

from relshot.adaptation.interface import Floats, Method
from relshot.adaptation.one_pass import log_sum_exp
from relshot.adaptation.solver import minimise
from relshot.extraction.classifier import BIAS, Classifier
from relshot.extraction.encoded import Examples

FREEDOM = 2.0
"""The inverse of the penalty on the squared weights."""
BALANCE, EVENNESS = 0.6, 0.1
"""The powers to which related pairs are raised against unrelated ones, and rare against common."""
LIST_DISCOUNT = 0.5
"""The pairs of two lists tell much the same, so each weighs their number to minus this power."""
MOST_NAMED = 4.0
GUESSED_VECTOR, GUESSED_REST = 2.0, 0.5
"""Counter-examples made by rule mislead about layout and words, so the vector gets more say."""
LEAST_TRUST = 0.15
_QUICK_STEPS = 12


def fit(
    model: Method,
    described: Floats,
    examples: Examples,
    typed: bool,
    near: Classifier | None = None,
) -> Classifier:
    """``described`` is what the model makes of each relation's description.

    Given a classifier that was fitted to nearly the same examples, a few steps are taken from it.
    """
    features, labels = examples.features, examples.labels.astype(np.float32)
    n = len(described)
    related = examples.labels.any(axis=1)
    sets = np.unique(labels[labels.sum(axis=1) > 1], axis=0)
    dense = features.dense(typed)
    classifier = Classifier(
        typed,
        features.vectors[related],
        labels[related] / labels[related].sum(axis=1, keepdims=True),
        described,
        LEAST_TRUST + (1 - LEAST_TRUST) / (1 + labels.sum(axis=0)) ** 2,
        np.vstack([np.eye(n + 1, n, -1, dtype=np.float32), sets]),
        # Less than the mean, which would leave nothing of a lone example.
        dense.sum(axis=0) / (len(features) + 5),
        np.unique(features.keyed(typed)[1]),
        np.zeros((0, n), np.float32),
    )
    dense = np.hstack([dense - classifier.centre, np.full((len(dense), 1), BIAS, np.float32)])
    prior = classifier.prior(classifier.scorer(model), features)
    start = _carried(near, classifier) if near and len(near.weights) else None
    return replace(classifier, weights=_solve(classifier, dense, prior, examples, start))


def _carried(old: Classifier, new: Classifier) -> Floats:
    """The old weights, for the new keys and centre."""
    width = len(old.centre)
    keyed = np.zeros((len(new.keys), old.weights.shape[1]), np.float32)
    _, places, old_places = np.intersect1d(new.keys, old.keys, True, return_indices=True)
    keyed[places] = old.weights[width + 1 + old_places]
    bias = old.weights[width] + (new.centre - old.centre) @ old.weights[:width] / BIAS
    return np.vstack([old.weights[:width], bias, keyed])


def _costs(examples: Examples) -> Floats:
    share = examples.weights * examples.ties.sizes**-LIST_DISCOUNT
    related = examples.labels.any(axis=1)
    counts = np.maximum(share @ examples.labels, 1)
    usual = counts[examples.labels.any(axis=0)].mean() if related.any() else 1
    raised = (max(1, (~related).sum()) / usual) ** BALANCE * (usual / counts) ** EVENNESS
    # A few named counter-examples are corrections, and must not drown among the implied ones.
    named = min(MOST_NAMED, ((~related).sum() / max(1, examples.denied.sum())) ** BALANCE)
    unrelated = np.where(examples.denied, named, 1)
    costs = share * np.where(related, (examples.labels * raised).max(axis=1), unrelated)
    return np.asarray(costs, np.float32)


def _solve(
    classifier: Classifier, dense: Floats, prior: Floats, examples: Examples, start: Floats | None
) -> Floats:
    """Minimise the weighted cross-entropy of the answers, plus the penalty."""
    from scipy import sparse  # a saved extractor starts faster without it

    labels, answers, width = examples.labels, classifier.answers, dense.shape[1]
    rows, columns, values = classifier.keyed(examples.features)
    keyed = sparse.csr_array((values, (rows, columns)), shape=(len(dense), len(classifier.keys)))
    transposed, cost = keyed.T.tocsr(), _costs(examples)
    right = (labels @ (2 * answers.T - 1) - answers.sum(axis=1) / 2).argmax(axis=1)

    # A relation without examples only learns where it is wrong, and only from the vectors:
    # every other feature would teach it that it never holds.
    shown = np.asarray(labels.any(axis=0), np.float32)
    free = np.ones((width + keyed.shape[1], len(shown)), np.float32)
    free[examples.features.vectors.shape[1] :, shown == 0] = 0

    say = np.full((len(free), 1), GUESSED_REST if examples.guessed else 1, np.float32)
    say[: examples.features.vectors.shape[1]] = GUESSED_VECTOR if examples.guessed else 1

    def weights_of(flat: Any) -> Floats:
        """The last column belongs to none, and moves all shown relations together."""
        table = say * flat.reshape(len(free), -1).astype(np.float32)
        return np.asarray(table[:, :-1] * free - table[:, -1:] * shown)

    def loss(flat: Any) -> tuple[float, Any]:
        weights = weights_of(flat)
        logits = (prior + dense @ weights[:width] + keyed @ weights[width:]) @ answers.T
        log_p = logits - log_sum_exp(logits)
        error = cost[:, None] * (np.exp(log_p) @ answers - labels)
        slope = say * np.vstack([dense.T @ error, transposed @ error])
        gradient = np.hstack([slope * free, -(slope @ shown)[:, None]]).ravel()
        value = -float(cost @ log_p[np.arange(len(right)), right])
        return value + flat @ flat / (2 * FREEDOM), gradient + flat / FREEDOM

    if start is None:
        first, steps = np.zeros(len(free) * (len(shown) + 1)), 400
    else:
        none = -(start @ shown)[:, None] / (shown.sum() + 1)  # the split with the least penalty
        first, steps = (np.hstack([start + none * shown, none]) / say).ravel(), _QUICK_STEPS
    return weights_of(minimise(loss, first, maxiter=steps, maxcor=5, ftol=1e-7))
