"""The one episodic evaluator. Each instance is encoded once, however many episodes draw it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from relshot.adaptation.interface import Floats, Method, Support
from relshot.documents import NONE
from relshot.errors import RelshotError
from relshot.evaluation.episodes import Episodes, Plan, Split, sample
from relshot.progress import Progress, silent
from relshot.text.passages import Passage, prompted
from relshot.text.windows import Ints

_PASSAGES_AT_ONCE = 512
_INSTANCES_AT_ONCE = 512


@dataclass(frozen=True)
class Result:
    plan: Plan
    accuracy: float
    """In percent."""
    interval: float
    """Half the width of the 95% interval of the mean over episodes."""
    relations: dict[str, float]
    """Accuracy by the query's right answer."""


class Evaluator:
    """Holds a method's vectors of some instances, so that many plans and heads share them."""

    def __init__(
        self,
        method: Method,
        instances: Sequence[Passage],
        descriptions: Sequence[str],
        progress: Progress = silent,
    ) -> None:
        self._method, self._progress, self._texts = method, progress, descriptions
        self._descriptions = method.describe(descriptions)
        # The second half is for the same instances under their prompts.
        self._instances = list(instances) * (2 if method.prompts else 1)
        self._known = np.zeros(len(self._instances), dtype=bool)
        self._vectors: Floats = np.empty(0, np.float32)

    def logits(self, episodes: Episodes, head: Method | None = None) -> Floats:
        """[episodes, queries, n_way + 1], none last. ``head`` is a variant of the method."""
        n_episodes, n_way, n_shot = episodes.support.shape
        if not n_shot and not self._method.describes:
            raise RelshotError("this model reads no descriptions, so it needs 1 shot or more")
        if self._method.prompts:
            episodes = episodes._replace(support=self._prompted(episodes))
        self.encode(np.union1d(episodes.support, episodes.queries))
        one_hot = np.eye(n_way, dtype=np.float32).repeat(n_shot, axis=0)
        size = max(1, _INSTANCES_AT_ONCE // (n_way * (n_shot + 1)))
        parts = []
        for at in range(0, n_episodes, size):
            relations, support, queries, _ = (field[at : at + size] for field in episodes)
            examples = self._vectors[support.reshape(len(support), n_way * n_shot)]
            labels = np.broadcast_to(one_hot, (len(support), *one_hot.shape))
            given = Support(examples, labels, self._descriptions[relations])
            parts.append((head or self._method).adapt(given)(self._vectors[queries]))
            self._progress("Episodes", at + len(support), n_episodes)
        return np.concatenate(parts)

    def _prompted(self, episodes: Episodes) -> Ints:
        half = len(self._instances) // 2
        relations = np.broadcast_to(episodes.relations[..., None], episodes.support.shape)
        for row, relation in dict(zip(episodes.support.flat, relations.flat, strict=True)).items():
            self._instances[half + row] = prompted(self._instances[row], self._texts[int(relation)])
        return episodes.support + half

    def encode(self, wanted: np.ndarray) -> None:
        """Make sure of the vectors of these instances."""
        missing = wanted[~self._known[wanted]]
        for at in range(0, len(missing), _PASSAGES_AT_ONCE):
            rows = missing[at : at + _PASSAGES_AT_ONCE]
            vectors = self._method.encode([self._instances[row] for row in rows])
            if not self._vectors.size:
                self._vectors = np.zeros((len(self._known), vectors.shape[1]), np.float32)
            self._vectors[rows], self._known[rows] = vectors, True
            self._progress("Encoding", at + len(rows), len(missing))


class SplitEvaluator(Evaluator):
    def __init__(self, method: Method, split: Split, progress: Progress = silent) -> None:
        instances = [passage for passages in split.instances.values() for passage in passages]
        if not instances:
            raise RelshotError("the data holds no labelled pair")
        super().__init__(method, instances, split.descriptions, progress)
        self._split = split

    def run(self, plan: Plan, head: Method | None = None, first: int | None = None) -> Result:
        """With no none rate this is FewRel's protocol, in which none is not an answer.

        A slow method may answer only the ``first`` of the episodes that the others get.
        """
        episodes = Episodes(*(field[:first] for field in sample(self._split, plan)))
        plan = replace(plan, episodes=len(episodes.answers))
        logits = self.logits(episodes, head)
        right = (logits if plan.none_rate else logits[..., :-1]).argmax(-1) == episodes.answers
        labels = [*self._split.instances, NONE]
        places = np.pad(episodes.relations, ((0, 0), (0, 1)), constant_values=len(labels) - 1)
        truth = np.take_along_axis(places, episodes.answers, axis=1)
        relations = {labels[n]: _percent(right[truth == n].mean()) for n in np.unique(truth)}
        interval = 1.96 * right.mean(axis=1).std(ddof=1) / np.sqrt(plan.episodes)
        return Result(plan, _percent(right.mean()), _percent(interval), relations)


def _percent(share: float) -> float:
    return round(100 * float(share), 3)
