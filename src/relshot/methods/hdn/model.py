"""HDN's encoder and generator (Zhang et al., 2023, section 3.2), and a learned "none"."""

from collections.abc import Sequence

import msgspec
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from relshot.adaptation.hdn import Head, Tuning
from relshot.adaptation.interface import Floats, Scorer, Support
from relshot.encoders.pairs import residual_mlp
from relshot.encoders.pretrained import Count, EncoderConfig, Rate, SpanEncoder
from relshot.text.passages import Passage


class HDNConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    encoder: EncoderConfig = EncoderConfig()
    tuning: Tuning = Tuning()
    generator_hidden: Count = 512
    none_vectors: Count = 8
    none_weight: Rate = 0.5
    beta: Rate = 0.1
    average_rate: Rate = 0.01
    aligner_temperature: Rate = 0.1
    encoder_rate: Rate = 1.5e-4
    head_rate: Rate = 5e-4
    aligner_rate: Rate = 5e-4


class Generator(nn.Module):
    """The hypernetwork: a description vector ``r`` becomes the classifier row ``r + MLP(r)``."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.mlp = residual_mlp(width, hidden, width)

    def forward(self, descriptions: Tensor) -> Tensor:
        return functional.normalize((descriptions + self.mlp(descriptions)).float(), dim=-1)


def to_numpy(tensor: Tensor) -> Floats:
    return np.asarray(tensor.detach().float().cpu().numpy())


class HDN(nn.Module):
    def __init__(self, config: HDNConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = SpanEncoder(config.encoder)
        self.generator = Generator(self.encoder.width, config.generator_hidden)
        self.none = nn.Parameter(0.02 * torch.randn(config.none_vectors, self.encoder.width))

    def generate(self, descriptions: Sequence[str]) -> Tensor:
        """Classifier rows [n_way, width]."""
        rows: Tensor = self.generator(self.encoder.describe(descriptions))
        return rows

    def logits(self, weights: Tensor, vectors: Tensor) -> Tensor:
        """`Head.logits` with gradients: [episodes, pairs, n_way + 1], none last."""
        scaled = self.config.tuning.scale * vectors
        none = (scaled @ functional.normalize(self.none, dim=-1).T).logsumexp(-1, keepdim=True)
        return torch.cat([scaled @ weights.mT, none.expand(len(weights), -1, -1)], dim=-1)

    def head(self) -> Head:
        return Head(to_numpy(functional.normalize(self.none, dim=-1)), self.config.tuning)

    @torch.no_grad()
    def encode(self, passages: Sequence[Passage]) -> Floats:
        return to_numpy(self.encoder(passages))

    @torch.no_grad()
    def describe(self, descriptions: Sequence[str]) -> Floats:
        return to_numpy(self.generate(descriptions))

    def adapt(self, support: Support) -> Scorer:
        return self.head().adapt(support)
