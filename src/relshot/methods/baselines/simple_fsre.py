"""SimpleFSRE (Liu et al., 2022): the description's vector is added to the prototype."""

from collections.abc import Sequence

from torch import Tensor

from relshot.encoders.interface import Source
from relshot.encoders.markers import MarkerEncoder
from relshot.methods.episodic import QueryLoss, TransformerMethod, prototypes
from relshot.methods.interface import Classify, Network


class SimpleFSREConfig(TransformerMethod, frozen=True, tag="simple-fsre"):
    def build(self, source: Source) -> QueryLoss:
        return QueryLoss(SimpleFSRE(self, source), self.rate)


class SimpleFSRE(Network):
    encoder: MarkerEncoder
    describes = True

    def __init__(self, config: SimpleFSREConfig, source: Source) -> None:
        super().__init__()
        self.encoder = MarkerEncoder(config.encoder, source)

    def generate(self, descriptions: Sequence[str]) -> Tensor:
        return self.encoder.describe(descriptions)

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        rows = prototypes(vectors, labels) + descriptions
        return lambda queries: queries @ rows.mT
