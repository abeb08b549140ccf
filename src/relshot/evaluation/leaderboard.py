"""Answering the episodes of a FewRel leaderboard file."""

from collections import defaultdict

import numpy as np

from relshot.adaptation.interface import Method
from relshot.evaluation.episodes import Episodes, Names, describe
from relshot.evaluation.evaluator import Evaluator
from relshot.formats import fewrel
from relshot.progress import Progress, silent
from relshot.storage import PathLike
from relshot.text.passages import Passage

NONE_OF_THE_ABOVE = -1


def answer(
    method: Method, path: PathLike, names: Names, none: bool, progress: Progress = silent
) -> list[int]:
    """Each episode's class, from 0. With ``none``, none of the above is an answer too."""
    episodes = fewrel.read_episodes(path)
    passages: dict[object, tuple[int, Passage]] = {}
    labels: dict[str | None, int] = {}

    def number(passage: Passage, label: str | None = None) -> int:
        key = passage.text, *passage.pairs, method.prompts and label
        return passages.setdefault(key, (len(passages), passage))[0]

    by_shape = defaultdict(list)
    for place, episode in enumerate(episodes):
        relations = [labels.setdefault(label, len(labels)) for label in episode.labels]
        support = [
            [number(passage, label) for passage in shots]
            for label, shots in zip(episode.labels, episode.support, strict=True)
        ]
        row = place, relations, support, [number(episode.query)]
        by_shape[len(support), len(support[0])].append(row)
    descriptions = [describe(label, names) if label else "" for label in labels]
    evaluator = Evaluator(method, [p for _, p in passages.values()], descriptions, progress)
    answers = np.zeros(len(episodes), dtype=np.int64)
    for (n_way, _), rows in by_shape.items():
        places, *fields = (np.array(field, dtype=np.int64) for field in zip(*rows, strict=True))
        logits = evaluator.logits(Episodes(fields[0], fields[1], fields[2], fields[2]))[:, 0]
        chosen = (logits if none else logits[:, :-1]).argmax(axis=-1)
        answers[places] = np.where(chosen == n_way, NONE_OF_THE_ABOVE, chosen)
    return list(answers.tolist())
