"""Drawing training batches.

A batch is a function of the seed and its number alone, so a resumed run draws the same ones.
"""

from collections.abc import Callable

import numpy as np
import torch

from relshot.evaluation.episodes import describe
from relshot.methods.batches import (
    Batch,
    EpisodeBatch,
    EpisodesConfig,
    SentenceBatch,
    SentencesConfig,
)
from relshot.text.decoys import decoy_pairs
from relshot.text.passages import PairSpans, Passage, description_text, pair_spans
from relshot.training.data import Sentence, TrainingData, reverse

_PLENTY = 300
"""A relation with fewer sentences than this is drawn less often, lest it be learned by heart."""


def sampler(
    data: TrainingData, config: EpisodesConfig | SentencesConfig, seed: int
) -> Callable[[int], Batch]:
    if isinstance(config, EpisodesConfig):
        return EpisodeSampler(data, config, seed).batch
    return SentenceSampler(data, config, seed).batch


class EpisodeSampler:
    """Independent episodes, in which every relation and sentence is as likely as any other."""

    def __init__(self, data: TrainingData, config: EpisodesConfig, seed: int) -> None:
        self.names, self.config, self.seed = data.names, config, seed
        self._pools = [(label, list(found)) for label, found in data.sentences.items()]

    def batch(self, number: int) -> EpisodeBatch:
        config = self.config
        random = np.random.default_rng([self.seed, number])
        order = random.random((config.episodes, len(self._pools))).argsort(axis=1)
        relations = order[:, : config.ways].copy()
        passages = []
        for label, sentences in (self._pools[relation] for relation in relations.flat):
            for index in random.choice(len(sentences), config.sentences, replace=False):
                pairs = sentences[index].holding(label)
                passages.append(
                    Passage(sentences[index].text, [pairs[random.integers(len(pairs))]])
                )
        used = np.unique(relations)
        return EpisodeBatch(
            passages,
            [describe(self._pools[relation][0], self.names) for relation in used],
            torch.from_numpy(relations),
            torch.from_numpy(used.searchsorted(relations)),
            config.shots,
        )


class SentenceSampler:
    def __init__(self, data: TrainingData, config: SentencesConfig, seed: int) -> None:
        self.data, self.config, self.seed = data, config, seed
        self._pools = {
            label: (list(found), _shares(list(found.values())))
            for label, found in data.sentences.items()
        }
        self._odds = _shares([min(len(f), _PLENTY) ** 0.5 for f in data.sentences.values()])

    def batch(self, number: int) -> SentenceBatch:
        config = self.config
        random = np.random.default_rng([self.seed, number])
        labels = random.choice(list(self._pools), config.ways, False, self._odds).tolist()
        passages: list[Passage] = []
        positive, known = [], []
        for label in labels:
            sentences, shares = self._pools[label]
            for index in random.choice(len(sentences), config.sentences, False, shares):
                sentence = sentences[index]
                pairs = self._pairs(sentence, label, random)
                passages.append(Passage(sentence.text, pairs))
                for pair in pairs:
                    held = sentence.labels.get(pair)
                    positive.append([other in (held or ()) for other in labels])
                    known.append([held is not None or other == label for other in labels])
        support, query, described = self._episodes(passages, random)
        return SentenceBatch(
            passages,
            [self._description(label, random) for label in labels],
            torch.tensor(positive),
            torch.tensor(known),
            support,
            query,
            described,
        )

    def _pairs(
        self, sentence: Sentence, label: str, random: np.random.Generator
    ) -> list[PairSpans]:
        """A pair that holds the relation, then others: those that share an entity with it first.

        Where the corpus labels no others, they are made by rule, and all that is known of them is
        that they do not hold this relation.
        """
        holding = sentence.holding(label)
        main = holding[random.integers(len(holding))]
        head, tail = main[:2], main[2:]
        others = [pair for pair in sentence.labels if pair != main]
        if others:
            others.sort(key=lambda p: random.random() - 0.5 * bool({p[:2], p[2:]} & {head, tail}))
            return [main, *others[: self.config.other_pairs]]
        decoys = [pair_spans(*pair) for pair in decoy_pairs(sentence.text, head, tail)]
        made = [decoys[i] for i in random.permutation(len(decoys))[: self.config.decoys]]
        return [main, *made] if label in self.data.symmetric else [main, reverse(main), *made]

    def _episodes(
        self, passages: list[Passage], random: np.random.Generator
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Split the sentences into support and queries afresh for each episode."""
        config = self.config
        sizes = np.array([len(passage.pairs) for passage in passages])
        shots = np.array(config.shots)[:, None, None]
        ranks = random.random((len(shots), config.ways, config.sentences)).argsort(axis=-1)
        chosen = (ranks < shots).reshape(len(shots), -1)  # [episodes, passages]
        support = np.zeros((len(shots), sizes.sum(), config.ways), dtype=bool)
        relation = np.arange(len(passages)) // config.sentences
        support[:, sizes.cumsum() - sizes, relation] = chosen
        kept = random.random((len(shots), config.ways)) >= config.undescribed_rate
        return (
            torch.from_numpy(support),
            torch.from_numpy(~chosen.repeat(sizes, axis=1)),
            torch.from_numpy(kept | (shots[:, 0] == 0)),
        )

    def _description(self, label: str, random: np.random.Generator) -> str:
        name, description = self.data.names.get(label, (label, ""))
        name_only = random.random() < self.config.name_only_rate
        return description_text(name, None if name_only else description)


def _shares(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]
