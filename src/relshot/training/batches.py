"""Drawing training batches.

A batch is a function of the seed and its number alone, so a resumed run draws the same ones.
"""

from collections import defaultdict
from collections.abc import Callable
from random import Random

import numpy as np
import torch

from relshot.evaluation.episodes import describe
from relshot.methods.batches import (
    Batch,
    EntityPairsConfig,
    EpisodeBatch,
    EpisodesConfig,
    SentenceBatch,
    SentencesConfig,
)
from relshot.text.decoys import decoy_pairs
from relshot.text.passages import PairSpans, Passage, description_text, pair_spans
from relshot.text.windows import Ints
from relshot.training.data import Sentence, TrainingData, reverse
from relshot.training.grammar import lexicon
from relshot.training.grammar.names import Names
from relshot.training.grammar.sentences import Writer, description

_PLENTY = 300
"""A relation with fewer sentences than this is drawn less often, lest it be learned by heart."""


def sampler(
    data: TrainingData, config: EpisodesConfig | SentencesConfig, seed: int
) -> Callable[[int], Batch]:
    if isinstance(config, EntityPairsConfig):
        return EntityPairSampler(data, config, seed).batch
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
        relations = self._relations(random)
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

    def _relations(self, random: np.random.Generator) -> Ints:
        order = random.random((self.config.episodes, len(self._pools))).argsort(axis=1)
        return order[:, : self.config.ways].copy()


class EntityPairSampler(EpisodeSampler):
    """Where it can, every second pair shares one entity with the one before: a hard negative."""

    def __init__(self, data: TrainingData, config: EpisodesConfig, seed: int) -> None:
        super().__init__(data, config, seed)
        self._entities = [frozenset(label.split("\t")) for label, _ in self._pools]
        self._pairs = defaultdict(list)
        for number, entities in enumerate(self._entities):
            for entity in entities:
                self._pairs[entity].append(number)

    def _relations(self, random: np.random.Generator) -> Ints:
        relations = super()._relations(random)
        for drawn in relations:
            for at in range(1, len(drawn), 2):
                taken = {self._entities[number] for number in drawn}
                near = {n for entity in self._entities[drawn[at - 1]] for n in self._pairs[entity]}
                if free := sorted(n for n in near if self._entities[n] not in taken):
                    drawn[at] = random.choice(free)
        return relations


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
        drawn = []
        for label in labels:
            sentences, shares = self._pools[label]
            indices = random.choice(len(sentences), config.sentences, False, shares)
            drawn += [(sentences[index], label) for index in indices]
        passages = [Passage(s.text, self._pairs(s, label, random)) for s, label in drawn]
        made, made_descriptions = self._made(passages, Random(f"{self.seed} {number}"))
        passages += [Passage(s.text, self._pairs(s, label, random)) for s, label in made]
        labels += list(made_descriptions)
        positive, known = [], []
        for passage, (sentence, label) in zip(passages, drawn + made, strict=True):
            for pair in passage.pairs:
                held = sentence.labels.get(pair)
                positive.append([other in (held or ()) for other in labels])
                known.append([held is not None or other == label for other in labels])
        support, query, described = self._episodes(passages, len(labels), random)
        return SentenceBatch(
            passages,
            [made_descriptions.get(label) or self._description(label, random) for label in labels],
            torch.tensor(positive),
            torch.tensor(known),
            support,
            query,
            described,
        )

    def _made(
        self, real: list[Passage], random: Random
    ) -> tuple[list[tuple[Sentence, str]], dict[str, str]]:
        """Sentences made by rule with their relations, then denials; and the descriptions.

        Half are about the pairs of the real sentences, whose relations they then do not hold.
        """
        config = self.config
        relations = random.sample(lexicon.relations(), config.made_ways)

        def writer() -> Writer:
            chosen = random.sample(real, min(4, len(real))) if random.random() < 0.5 else []
            names = [p.text[p.pairs[0][at] : p.pairs[0][at + 1]] for p in chosen for at in (0, 2)]
            return Writer(random, Names(random, names), relations)

        made = [(writer().stating(r), r.label) for r in relations for _ in range(config.sentences)]
        made += [(writer().denying(r), r.label) for r in relations for _ in range(config.denials)]
        return made, {relation.label: description(relation, random) for relation in relations}

    def _pairs(
        self, sentence: Sentence, label: str, random: np.random.Generator
    ) -> list[PairSpans]:
        """A pair that holds the relation, then others: those that share an entity with it first.

        Where the corpus labels no others, they are made by rule, and all that is known of them is
        that they do not hold this relation.
        """
        holding = sentence.holding(label) or list(sentence.labels)  # a denial holds nothing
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
        self, passages: list[Passage], ways: int, random: np.random.Generator
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Split the sentences into support and queries afresh for each episode."""
        config = self.config
        sizes = np.array([len(passage.pairs) for passage in passages])
        shots = np.array(config.shots)[:, None, None]
        ranks = random.random((len(shots), ways, config.sentences)).argsort(axis=-1)
        chosen = (ranks < shots).reshape(len(shots), -1)  # [episodes, passages], but for denials
        support = np.zeros((len(shots), sizes.sum(), ways), dtype=bool)
        stating = np.arange(ways * config.sentences)
        support[:, (sizes.cumsum() - sizes)[stating], stating // config.sentences] = chosen
        chosen = np.pad(chosen, ((0, 0), (0, len(passages) - len(stating))))
        kept = random.random((len(shots), ways)) >= config.undescribed_rate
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
