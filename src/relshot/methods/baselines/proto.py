"""The prototypical network (Snell et al., 2017): Proto on a CNN, Proto-BERT on a transformer."""

from torch import Tensor

from relshot.encoders.interface import Source
from relshot.methods.episodic import AnyEncoderMethod, QueryLoss, prototypes
from relshot.methods.interface import Classify, Network
from relshot.settings import Positive


class ProtoConfig(AnyEncoderMethod, frozen=True, tag="proto"):
    scale: Positive = 1.0

    def build(self, source: Source) -> QueryLoss:
        return QueryLoss(Proto(self, source), self.rate)


class Proto(Network):
    def __init__(self, config: ProtoConfig, source: Source) -> None:
        super().__init__()
        self.config = config
        self.encoder = config.pair_encoder(source)

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        """Minus the squared distance to each prototype."""
        means = prototypes(vectors, labels)
        lengths = means.square().sum(-1)[:, None]
        return lambda queries: (
            self.config.scale
            * (2 * queries @ means.mT - lengths - queries.square().sum(-1, keepdim=True))
        )
