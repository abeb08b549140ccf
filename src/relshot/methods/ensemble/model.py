"""Four networks by two metrics, trained jointly (section 3.3) and combined."""

import copy
from typing import Annotated, Literal

import msgspec
import torch
from torch import Tensor
from torch.nn import functional

from relshot.encoders.interface import Source
from relshot.encoders.sentences import SentenceEncoders
from relshot.encoders.words import WordsConfig
from relshot.errors import RelshotError
from relshot.methods.batches import EpisodesConfig
from relshot.methods.ensemble import metrics
from relshot.methods.episodic import QueryLoss, prototypes
from relshot.methods.interface import (
    Classify,
    Network,
    cross_entropy,
)
from relshot.settings import Natural, Positive, Rate, Settings

Networks = tuple[Literal["cnn", "inception", "gru", "transformer"], ...]
Metrics = tuple[Literal["euclidean", "cosine"], ...]
_SOME = msgspec.Meta(min_length=1)


class EnsembleConfig(Settings, frozen=True, tag="ensemble", tag_field="name"):
    words: WordsConfig
    networks: Annotated[Networks, _SOME] = ("cnn", "inception", "gru", "transformer")
    metrics: Annotated[Metrics, _SOME] = ("euclidean", "cosine")
    width: Annotated[int, msgspec.Meta(ge=10, multiple_of=10)] = 230
    feature_attention: bool = True
    xi: Positive = 0.1
    cosine_scale: Positive = 50.0
    entropy_weight: Rate = 1.0
    tuning_scale: Positive = 10.0
    tuning_steps: Natural = 60
    tuning_rate: Positive = 0.1
    batch: EpisodesConfig = EpisodesConfig(4, 10, 5, 2)
    rate: Rate = 0.1

    def build(self, source: Source) -> "JointLoss":
        return JointLoss(Ensemble(self, source), self.rate)


def combine(logits: Tensor, vote: bool) -> Tensor:
    """The members' logits [members, ..., n_way] as one: their mean probability, or their vote.

    The mean probability breaks ties. The level is the members' mean, which "none" is set against.
    """
    share = logits.log_softmax(-1).logsumexp(0)
    if vote:
        votes = functional.one_hot(logits.argmax(-1), logits.shape[-1]).sum(0)
        share = torch.logaddexp(votes.log(), share.log_softmax(-1))
    return share.log_softmax(-1) + logits.logsumexp(-1, keepdim=True).mean(0)


class Ensemble(Network):
    def __init__(self, config: EnsembleConfig, source: Source) -> None:
        super().__init__()
        self.config = config
        self.members = [(n, metric) for n in config.networks for metric in config.metrics]
        networks = [network for network, _ in self.members]
        self.encoder = SentenceEncoders(networks, config.width, config.words, source)
        self.choices: frozenset[str] = frozenset()

    def variant(self, name: str) -> "Ensemble":
        """Words joined by ``+``: networks and metrics to keep, ``vote`` and ``tuned``."""
        known = [*self.config.networks, *self.config.metrics, "vote", "tuned"]
        for word in sorted(set(name.split("+")) - set(known)):
            raise RelshotError(f"{word!r} is no variant; join any of {', '.join(known)} with +")
        other = copy.copy(self)
        other.choices = frozenset(name.split("+"))
        return other

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        members = self.member_classifier(vectors, labels)
        return lambda queries: combine(members(queries), "vote" in self.choices)

    def member_classifier(self, vectors: Tensor, labels: Tensor) -> Classify:
        """Gives logits [members, episodes, queries, n_way]."""
        config = self.config
        networks = self.choices & set(config.networks) or config.networks
        kinds = self.choices & set(config.metrics) or config.metrics
        parts = torch.split(vectors, config.width, dim=-1)
        heads = {
            number: self._member(parts[number], labels, metric)
            for number, (network, metric) in enumerate(self.members)
            if network in networks and metric in kinds
        }
        return lambda queries: torch.stack(
            [head(torch.split(queries, config.width, dim=-1)[n]) for n, head in heads.items()]
        )

    def _member(self, vectors: Tensor, labels: Tensor, metric: str) -> Classify:
        config = self.config
        if "tuned" in self.choices:
            steps = config.tuning_steps, config.tuning_rate
            return metrics.tuned(vectors, labels, config.tuning_scale, *steps)
        means = prototypes(vectors, labels)
        weights = torch.ones_like(means)
        if config.feature_attention:
            weights = metrics.attention(metrics.spread(vectors, labels), config.xi)
        if metric == "euclidean":
            return metrics.euclidean(means, weights)
        return metrics.cosine(means, weights, config.cosine_scale)


def joint_loss(logits: Tensor, answers: Tensor, entropy_weight: float) -> Tensor:
    """Equation 8 over logits [members, ..., n_way]. Its weight decay is the optimiser's."""
    entropy = cross_entropy(logits, logits.softmax(-1))
    return len(logits) * (cross_entropy(logits, answers) + entropy_weight * entropy)


class JointLoss(QueryLoss):
    model: Ensemble

    def loss(
        self, support: Tensor, labels: Tensor, rows: Tensor, queries: Tensor, answers: Tensor
    ) -> Tensor:
        logits = self.model.member_classifier(support, labels)(queries)
        return joint_loss(logits, answers, self.model.config.entropy_weight)
