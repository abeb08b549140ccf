"""A task's classifier: the model generates it, and the examples tune it.

A relation's logit, measured from none, is the model's own plus a linear term over all of a pair's
features. That term starts at zero and is penalised, so the model decides until examples say
otherwise. `relshot.extraction.tuning` finds it.
"""

from dataclasses import dataclass

import numpy as np

from relshot.adaptation.interface import Floats, Method, Scorer, Support
from relshot.adaptation.one_pass import softmax
from relshot.extraction.features import Features
from relshot.extraction.ties import Bools
from relshot.text.passages import Passage
from relshot.text.windows import Ints

BIAS = 3.0
DISTANCE = 1.1
"""Few examples understate how seldom far pairs are related, so this much is taken as known."""
_USUAL_DISTANCE = 0.4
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

    @classmethod
    def untuned(cls, model: Method, described: Floats) -> "Classifier":
        """From descriptions alone."""
        n, nothing = len(described), np.zeros(0, np.float32)
        no_rows = np.zeros((0, n), np.float32)
        answers = np.eye(n + 1, n, -1, dtype=np.float32)
        trust, keys = np.ones(n, np.float32), np.zeros(0, np.int64)
        vectors = model.encode([Passage("a b", [(0, 1, 2, 3)])])[:0]  # none, but of the right width
        return cls(False, vectors, no_rows, described, trust, answers, nothing, keys, no_rows)

    def scorer(self, model: Method) -> Scorer:
        return model.adapt(Support(self.vectors[None], self.shares[None], self.described[None]))

    def scores(self, scorer: Scorer, features: Features, allowed: Bools | None = None) -> Floats:
        """[pairs, relations]: the probability of the answers that hold each relation."""
        far = DISTANCE * (np.log1p(features.apart[:, None]) - _USUAL_DISTANCE)
        logits = self.prior(scorer, features) - far
        if len(self.weights):
            width = len(self.centre)
            dense = (features.dense(self.typed) - self.centre) @ self.weights[:width]
            rows, columns, values = self.keyed(features)
            terms = self.weights[width + 1 + columns] * values[:, None]
            cells = (rows[:, None] * logits.shape[1] + np.arange(logits.shape[1])).ravel()
            keyed = np.bincount(cells, terms.ravel(), logits.size).reshape(logits.shape)
            logits = logits + dense + BIAS * self.weights[width] + keyed
        if allowed is not None:
            logits = np.where(allowed, logits, _BARRED)
        return softmax(logits @ self.answers.T) @ self.answers

    def prior(self, scorer: Scorer, features: Features) -> Floats:
        logits = scorer(features.vectors[None])[0]
        return np.asarray(self.trust * (logits[:, :-1] - logits[:, -1:]).clip(-_SUREST, _SUREST))

    def keyed(self, features: Features) -> tuple[Ints, Ints, Floats]:
        """The sparse features that the examples had too, as rows, places in ``keys`` and values."""
        rows, keys, values = features.keyed(self.typed)
        columns = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        known = self.keys[columns] == keys
        return rows[known], columns[known], values[known]
