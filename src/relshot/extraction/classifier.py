"""A task's classifier: HDN generates it from the descriptions, and the examples tune it.

A relation's logit, measured from none, is HDN's plus a linear term over all of a pair's features.
That term starts at zero and is penalised, so a relation is its description until examples say
otherwise. The loss is convex, and nothing is random.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import optimize, sparse

from relshot.adaptation.hdn import Head, log_sum_exp, softmax, start, tune
from relshot.adaptation.interface import Floats
from relshot.extraction.examples import Bools, Examples
from relshot.extraction.features import Features
from relshot.text.windows import Ints

_FREEDOM = 3.0
"""The inverse of the penalty on the squared weights."""
_BALANCE = 0.6
"""A relation's pairs each weigh (unrelated pairs / its pairs) to this power."""
_BIAS = 3.0
_LEAST_TRUST = 0.2
_GUESS_TRUST = 0.3
_BARRED = -1e4


@dataclass(frozen=True)
class Classifier:
    typed: bool
    generated: Floats
    """[relations, width]: HDN's classifier, after its steps on the examples."""
    trust: Floats
    """[relations]: the weight of HDN's logit, which falls as a relation's examples grow."""
    answers: Floats
    """[answers, relations]: none, each relation alone, and each set seen on one pair."""
    centre: Floats
    keys: Ints
    weights: Floats
    """[dense features + 1 + keys, relations], or no rows if nothing was tuned."""

    def scores(self, head: Head, features: Features, allowed: Bools | None = None) -> Floats:
        """[pairs, relations]: the probability of the answers that hold each relation."""
        logits = self._prior(head, features)
        if len(self.weights):
            logits = logits + _product(*self._design(features), self.weights)
        if allowed is not None:
            logits = np.where(allowed, logits, _BARRED)
        return softmax(logits @ self.answers.T) @ self.answers

    def _prior(self, head: Head, features: Features) -> Floats:
        logits = head.logits(self.generated, features.vectors)
        return self.trust * (logits[:, :-1] - logits[:, -1:])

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


def fit(head: Head, described: Floats, examples: Examples | None, typed: bool) -> Classifier:
    """``described`` holds the generator's row for each relation."""
    n = len(described)
    alone = np.eye(n + 1, n, -1, dtype=np.float32)
    empty = np.zeros(0, np.float32), np.zeros(0, np.int64), np.zeros((0, n), np.float32)
    classifier = Classifier(typed, described, np.ones(n, np.float32), alone, *empty)
    if examples is None:
        return classifier
    features, labels = examples.features, examples.labels.astype(np.float32)
    related = examples.labels.any(axis=1)
    vectors, shares = features.vectors[related], labels[related]
    shares = shares / shares.sum(axis=1, keepdims=True)
    least = _GUESS_TRUST if examples.guessed else _LEAST_TRUST
    classifier = replace(
        classifier,
        generated=tune(
            start(described, vectors, shares, head.tuning), vectors, shares, head.tuning
        ),
        trust=least + (1 - least) / (1 + labels.sum(axis=0)) ** 2,
        answers=np.vstack([alone, np.unique(labels[labels.sum(axis=1) > 1], axis=0)]),
        # Less than the mean, which would leave nothing of a lone example.
        centre=features.dense(typed).sum(axis=0) / (len(features) + 5),
        keys=np.unique(features.keyed(typed)[1]),
    )
    return replace(classifier, weights=_solve(classifier, head, examples))


def _product(dense: Floats, keyed: sparse.csr_array, weights: Floats) -> Floats:
    return np.asarray(dense @ weights[: dense.shape[1]] + keyed @ weights[dense.shape[1] :])


def _solve(classifier: Classifier, head: Head, examples: Examples) -> Floats:
    """Minimise the weighted cross-entropy of the answers, plus the penalty."""
    features, labels, answers = examples.features, examples.labels, classifier.answers
    dense, keyed = classifier._design(features)
    prior, transposed = classifier._prior(head, features), keyed.T.tocsr()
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

    options = {"maxiter": 200, "maxcor": 5, "ftol": 1e-4}
    zeros = np.zeros(len(free) * (len(counts) + 1))
    return weights_of(
        optimize.minimize(loss, zeros, jac=True, method="L-BFGS-B", options=options).x
    )
