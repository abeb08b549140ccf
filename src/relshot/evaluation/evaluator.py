"""The one episodic evaluator. Each instance is encoded once, however many episodes draw it."""

from dataclasses import dataclass

import numpy as np

from relshot.adaptation.interface import Floats, Method, Support
from relshot.evaluation.episodes import Episodes, Split, sample
from relshot.progress import Progress, silent
from relshot.text.passages import Passage

_PASSAGES_AT_ONCE = 256
_INSTANCES_AT_ONCE = 4096


@dataclass(frozen=True)
class Result:
    accuracy: float
    """In percent."""
    interval: float
    """Half the width of the 95% interval of the mean over episodes."""
    ways: int
    shots: int
    episodes: int
    seed: int


def evaluate(
    method: Method,
    split: Split,
    n_way: int,
    n_shot: int,
    n_episodes: int = 10_000,
    seed: int = 0,
    progress: Progress = silent,
) -> Result:
    """Accuracy in FewRel's protocol: every query holds one of its episode's relations."""
    episodes = sample(split, n_way, n_shot, n_episodes, seed)
    instances = [passage for passages in split.instances.values() for passage in passages]
    used = np.union1d(episodes.support, episodes.queries)
    vectors = _encode(method, [instances[i] for i in used], progress)
    descriptions = method.describe(list(split.descriptions.values()))
    cached = Episodes(
        episodes.relations, used.searchsorted(episodes.support), used.searchsorted(episodes.queries)
    )
    scores = 100 * _accuracies(method, vectors, descriptions, cached, progress)
    interval = 1.96 * scores.std(ddof=1) / np.sqrt(n_episodes)
    return Result(float(scores.mean()), float(interval), n_way, n_shot, n_episodes, seed)


def _encode(method: Method, passages: list[Passage], progress: Progress) -> Floats:
    parts = []
    for at in range(0, len(passages), _PASSAGES_AT_ONCE):
        parts.append(method.encode(passages[at : at + _PASSAGES_AT_ONCE]))
        progress("Encoding", at + len(parts[-1]), len(passages))
    return np.concatenate(parts)


def _accuracies(
    method: Method, vectors: Floats, descriptions: Floats, episodes: Episodes, progress: Progress
) -> Floats:
    n_episodes, n_way, n_shot = episodes.support.shape
    one_hot = np.eye(n_way, dtype=np.float32).repeat(n_shot, axis=0)
    size = max(1, _INSTANCES_AT_ONCE // (n_way * (n_shot + 1)))
    parts = []
    for at in range(0, n_episodes, size):
        relations, support, queries = (field[at : at + size] for field in episodes)
        examples = vectors[support.reshape(len(support), n_way * n_shot)]
        labels = np.broadcast_to(one_hot, (len(support), *one_hot.shape))
        scorer = method.adapt(Support(examples, labels, descriptions[relations]))
        answers = scorer(vectors[queries])[..., :n_way].argmax(axis=-1)
        parts.append((answers == np.arange(n_way)).mean(axis=1))
        progress("Episodes", at + len(support), n_episodes)
    return np.concatenate(parts)
