"""GM_GEN (Li and Qian, 2022): a classifier generated from a graph of support and description."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from relshot.encoders.interface import Source
from relshot.encoders.markers import MarkerEncoder
from relshot.methods.episodic import QueryLoss, TransformerMethod, grouped, masked_softmax
from relshot.methods.hdn.model import TuningConfig, tune
from relshot.methods.interface import Classify, Network

_RANK = 32


class GMGenConfig(TransformerMethod, frozen=True, tag="gm-gen"):
    tuning: TuningConfig = TuningConfig(1, 1e-2, "adam")
    """Of the generated classifier, outside training only."""

    def build(self, source: Source) -> QueryLoss:
        return QueryLoss(GMGen(self, source), self.rate, self.head_rate)


class GMGen(Network):
    encoder: MarkerEncoder
    describes = True

    def __init__(self, config: GMGenConfig, source: Source) -> None:
        super().__init__()
        self.config = config
        self.encoder = MarkerEncoder(config.encoder, source)
        width = self.encoder.width
        self.project = nn.Linear(width, width)
        self.bilinear = nn.Linear(width, 2 * _RANK, bias=False)

    def generate(self, descriptions: Sequence[str]) -> Tensor:
        return self.encoder.describe(descriptions)

    def inputs(self, vectors: Tensor) -> Tensor:
        return torch.cat([vectors, self.project(vectors)], dim=-1)

    def generated(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Tensor:
        """A relation's row: the mean of its nodes, then the attention over their projections."""
        support, real = grouped(vectors, labels)
        nodes = torch.cat([support, descriptions[:, :, None]], dim=2)
        real = functional.pad(real, (0, 1), value=True)
        projected = self.project(nodes)
        left, right = self.bilinear(projected).chunk(2, dim=-1)
        shares = masked_softmax((left * right).mean(-1), real)
        mean = (real[..., None] * nodes).sum(2) / real.sum(-1, keepdim=True)
        return torch.cat([mean, (shares[..., None] * projected).sum(2)], dim=-1)

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        rows = self.generated(vectors, labels, descriptions)
        if not self.training:
            rows = tune(rows, self.inputs(vectors), labels, self.config.tuning)
        return lambda queries: self.inputs(queries) @ rows.mT
