"""Drawing the episodes of one training step."""

import numpy as np
import torch

from relshot.methods.interface import Batch
from relshot.text.decoys import decoy_pairs
from relshot.text.passages import PairSpans, Passage, description_text, pair_spans
from relshot.training.config import BatchConfig
from relshot.training.data import Sentence, TrainingData, reverse

_PLENTY = 300
"""A relation with fewer sentences than this is drawn less often, lest it be learned by heart."""


class Sampler:
    def __init__(self, data: TrainingData, config: BatchConfig, seed: int) -> None:
        self.data, self.config, self.seed = data, config, seed
        self._pools = {
            label: (list(found), _shares(list(found.values())))
            for label, found in data.sentences.items()
        }
        self._odds = _shares([min(len(f), _PLENTY) ** 0.5 for f in data.sentences.values()])

    def batch(self, step: int) -> Batch:
        """A function of the seed and the step alone, so a resumed run draws the same batches."""
        config = self.config
        random = np.random.default_rng([self.seed, step])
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
        return Batch(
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
        holding = [pair for pair, held in sentence.labels.items() if label in held]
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
