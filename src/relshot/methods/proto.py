"""The prototypical network (Snell et al., 2017) over entity markers: HDN's baseline."""

from collections.abc import Iterator
from typing import Any

from torch import Tensor

from relshot.encoders.interface import Source
from relshot.encoders.markers import MarkerEncoder
from relshot.encoders.pretrained import PretrainedConfig
from relshot.methods.batches import EpisodeBatch, EpisodesConfig
from relshot.methods.interface import (
    Classify,
    Loss,
    Network,
    Objective,
    cross_entropy,
    full_precision,
)
from relshot.settings import Positive, Rate, Settings


class ProtoConfig(Settings, frozen=True, tag="proto", tag_field="name"):
    encoder: PretrainedConfig = PretrainedConfig()
    batch: EpisodesConfig = EpisodesConfig()
    scale: Positive = 1.0
    rate: Rate = 1e-5

    def build(self, source: Source) -> "QueryLoss":
        return QueryLoss(Proto(self, source), self.rate)


def prototypes(vectors: Tensor, labels: Tensor) -> Tensor:
    """[..., n_way, width]: each relation's mean."""
    return labels.mT @ vectors / labels.sum(-2)[..., None].clamp(min=1e-9)


class Proto(Network):
    def __init__(self, config: ProtoConfig, source: Source) -> None:
        super().__init__()
        self.config = config
        self.encoder = MarkerEncoder(config.encoder, source)

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        """Minus the squared distance to each prototype."""
        means = prototypes(vectors, labels)
        lengths = means.square().sum(-1)[:, None]
        return lambda queries: (
            self.config.scale
            * (2 * queries @ means.mT - lengths - queries.square().sum(-1, keepdim=True))
        )


class QueryLoss(Objective[EpisodeBatch]):
    """One loss on the queries of each episode, and one rate for every weight."""

    def __init__(self, model: Network, rate: float) -> None:
        super().__init__()
        self.model, self.rate = model, rate

    def parameter_groups(self) -> dict[str, list[dict[str, Any]]]:
        return {"model": [{"params": list(self.parameters()), "lr": self.rate}]}

    def losses(self, batch: EpisodeBatch) -> Iterator[Loss]:
        support, queries = batch.split(self.model.encoder(batch.passages))
        labels, answers = batch.labels()
        with full_precision(support):
            loss = self.loss(support, labels, queries, answers)
        yield Loss("model", loss)

    def loss(self, support: Tensor, labels: Tensor, queries: Tensor, answers: Tensor) -> Tensor:
        return cross_entropy(self.model.classifier(support, labels, labels)(queries), answers)
