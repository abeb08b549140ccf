"""A task's classifier: the model generates it, and the examples tune it.

A relation's logit, measured from none, is the model's own plus a linear term over all of a pair's
features. That term starts at zero and is penalised, so the model decides until examples say
otherwise. The loss is convex, and nothing is random.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from relshot.adaptation.interface import Floats, Method, Scorer, Support
from relshot.adaptation.one_pass import log_sum_exp, softmax
from relshot.adaptation.solver import minimise
from relshot.extraction.examples import Bools, Examples
from relshot.extraction.features import Features
from relshot.text.passages import Passage
from relshot.text.windows import Ints

_FREEDOM = 3.0
"""The inverse of the penalty on the squared weights."""
_BALANCE = 0.6
"""A relation's pairs each weigh (unrelated pairs / its pairs) to this power."""
_BIAS = 3.0
_LEAST_TRUST = 0.2
_SUREST = 20.0
_BARRED = -1e4


@dataclass(frozen=True)
class Classifier:
    typed: bool
    vectors: Floats
    shares: Floats
    described: Floats
    """With the two above, the fields of the `Support` from which the model makes its logits."""
    trust: Floats
    """[relations]: the weight of the model's logit, which falls as a relation's examples grow."""
    answers: Floats
    """[answers, relations]: none, each relation alone, and each set seen on one pair."""
    centre: Floats
    keys: Ints
    weights: Floats
    """[dense features + 1 + keys, relations], or no rows if nothing was tuned."""

    def scorer(self, model: Method) -> Scorer:
        return model.adapt(Support(self.vectors[None], self.shares[None], self.described[None]))

    def scores(self, scorer: Scorer, features: Features, allowed: Bools | None = None) -> Floats:
        """[pairs, relations]: the probability of the answers that hold each relation."""
        logits = self._prior(scorer, features)
        if len(self.weights):
            logits = logits + _product(*self._design(features), self.weights)
        if allowed is not None:
            logits = np.where(allowed, logits, _BARRED)
        return softmax(logits @ self.answers.T) @ self.answers

    def _prior(self, scorer: Scorer, features: Features) -> Floats:
        logits = scorer(features.vectors[None])[0]
        return np.asarray(self.trust * (logits[:, :-1] - logits[:, -1:]).clip(-_SUREST, _SUREST))

    def _design(self, features: Features) -> tuple[Floats, sparse.csr_array]:
        dense = features.dense(self.typed) - self.centre
        rows, keys, values = features.keyed(self.typed)
        columns = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        known = self.keys[columns] == keys
        entries = values[known], (rows[known], columns[known])
        return (
            np.hstack([dense, np.full((len(dense), 1), _BIAS, np.float32)]),
            sparse.csr_array(entries, shape=(len(dense), len(self.keys))),
        )


def fit(model: Method, described: Floats, examples: Examples, typed: bool) -> Classifier:
    """``described`` is what the model makes of each relation's description."""
    features, labels = examples.features, examples.labels.astype(np.float32)
    n = len(described)
    related = examples.labels.any(axis=1)
    sets = np.unique(labels[labels.sum(axis=1) > 1], axis=0)
    classifier = Classifier(
        typed,
        features.vectors[related],
        labels[related] / labels[related].sum(axis=1, keepdims=True),
        described,
        _LEAST_TRUST + (1 - _LEAST_TRUST) / (1 + labels.sum(axis=0)) ** 2,
        np.vstack([np.eye(n + 1, n, -1, dtype=np.float32), sets]),
        # Less than the mean, which would leave nothing of a lone example.
        features.dense(typed).sum(axis=0) / (len(features) + 5),
        np.unique(features.keyed(typed)[1]),
        np.zeros((0, n), np.float32),
    )
    return replace(classifier, weights=_solve(classifier, classifier.scorer(model), examples))


def untuned(model: Method, described: Floats) -> Classifier:
    """From descriptions alone."""
    n, nothing = len(described), np.zeros(0, np.float32)
    no_rows = np.zeros((0, n), np.float32)
    answers = np.eye(n + 1, n, -1, dtype=np.float32)
    trust, keys = np.ones(n, np.float32), np.zeros(0, np.int64)
    vectors = model.encode([Passage("a b", [(0, 1, 2, 3)])])[:0]  # none, but of the right width
    return Classifier(False, vectors, no_rows, described, trust, answers, nothing, keys, no_rows)


def _product(dense: Floats, keyed: sparse.csr_array, weights: Floats) -> Floats:
    return np.asarray(dense @ weights[: dense.shape[1]] + keyed @ weights[dense.shape[1] :])


def _solve(classifier: Classifier, scorer: Scorer, examples: Examples) -> Floats:
    """Minimise the weighted cross-entropy of the answers, plus the penalty."""
    features, labels, answers = examples.features, examples.labels, classifier.answers
    dense, keyed = classifier._design(features)
    prior, transposed = classifier._prior(scorer, features), keyed.T.tocsr()
    right = (labels @ (2 * answers.T - 1) - answers.sum(axis=1) / 2).argmax(axis=1)
    counts, unrelated = labels.sum(axis=0), max(1, (right == 0).sum())
    rarity = (labels * (unrelated / np.maximum(counts, 1)) ** _BALANCE).max(axis=1)
    cost = np.where(right == 0, examples.weights, rarity).astype(np.float32)

    # A relation without examples only learns where it is wrong, and only from the vectors:
    # every other feature would teach it that it never holds.
    free = np.ones((dense.shape[1] + keyed.shape[1], len(counts)), np.float32)
    free[features.vectors.shape[1] :, counts == 0] = 0
    shown = (counts > 0).astype(np.float32)

    def weights_of(flat: Any) -> Floats:
        """The last column belongs to none, and moves all shown relations together."""
        table = flat.reshape(len(free), -1).astype(np.float32)
        return np.asarray(table[:, :-1] * free - table[:, -1:] * shown)

    def loss(flat: Any) -> tuple[float, Any]:
        logits = (prior + _product(dense, keyed, weights_of(flat))) @ answers.T
        log_p = logits - log_sum_exp(logits)
        error = cost[:, None] * (np.exp(log_p) @ answers - labels)
        slope = np.vstack([dense.T @ error, transposed @ error])
        gradient = np.hstack([slope * free, -(slope @ shown)[:, None]]).ravel()
        value = -float(cost @ log_p[np.arange(len(right)), right])
        return value + flat @ flat / (2 * _FREEDOM), gradient + flat / _FREEDOM

    size = len(free) * (len(counts) + 1)
    return weights_of(minimise(loss, size, maxiter=400, maxcor=5, ftol=1e-7))
