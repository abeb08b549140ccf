"""The Siamese network (Koch et al., 2015): a query takes the relation of its best match."""

import torch
from torch import Tensor, nn

from relshot.encoders.interface import Source
from relshot.methods.episodic import AnyEncoderMethod, QueryLoss, grouped
from relshot.methods.interface import Classify, Network


class SiameseConfig(AnyEncoderMethod, frozen=True, tag="siamese"):
    def build(self, source: Source) -> QueryLoss:
        return QueryLoss(Siamese(self, source), self.rate, self.head_rate)


class Siamese(Network):
    def __init__(self, config: SiameseConfig, source: Source) -> None:
        super().__init__()
        self.encoder = config.pair_encoder(source)
        width = self.encoder.width
        self.weights = nn.Parameter(torch.full((width,), 4 * width**-0.5))

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        """A match is minus the weighted sum of the two vectors' absolute differences."""
        support, real = grouped(vectors, labels)

        def classify(queries: Tensor) -> Tensor:
            matches = -(queries[:, :, None, None] - support[:, None]).abs() @ self.weights
            return matches.masked_fill(~real[:, None], -torch.inf).amax(-1)

        return classify
