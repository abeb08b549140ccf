"""HDN's generator over span vectors, with a learned "none"."""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from relshot.adaptation.interface import Scorer, Support
from relshot.adaptation.one_pass import Head, Tuning, start, tune
from relshot.encoders.interface import Source
from relshot.encoders.pairs import residual_mlp
from relshot.encoders.spans import SpanConfig, SpanEncoder
from relshot.methods.interface import Classify, Network, to_numpy
from relshot.settings import Count, Settings


class ModelConfig(Settings, frozen=True):
    encoder: SpanConfig = SpanConfig()
    tuning: Tuning = Tuning()
    generator_hidden: Count = 512
    none_vectors: Count = 8
    embedding_bits: Literal[4, 8] = 8
    """In the exported model, for each number of a word's vector."""


class Generator(nn.Module):
    """The hypernetwork: a description vector ``r`` becomes the classifier row ``r + MLP(r)``."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.mlp = residual_mlp(width, hidden, width)

    def forward(self, descriptions: Tensor) -> Tensor:
        return functional.normalize((descriptions + self.mlp(descriptions)).float(), dim=-1)


class OnePass(Network):
    encoder: SpanEncoder
    describes = knows_none = True

    def __init__(self, config: ModelConfig, source: Source) -> None:
        super().__init__()
        self.config = config
        self.encoder = SpanEncoder(config.encoder, source)
        self.generator = Generator(self.encoder.width, config.generator_hidden)
        self.none = nn.Parameter(0.02 * torch.randn(config.none_vectors, self.encoder.width))

    def generate(self, descriptions: Sequence[str]) -> Tensor:
        """Classifier rows [n_way, width]."""
        rows: Tensor = self.generator(self.encoder.describe(descriptions))
        return rows

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        """`Head.adapt` without none and the spans. Gradients pass around the tuning."""
        tuning = self.config.tuning
        initial = start(descriptions, vectors, labels, tuning)
        tuned = tune(to_numpy(initial), to_numpy(vectors), to_numpy(labels), tuning)
        weights = initial + (torch.from_numpy(tuned).to(initial) - initial).detach()
        return lambda queries: tuning.scale * queries @ weights.mT

    def none_logits(self, vectors: Tensor) -> Tensor:
        """[pairs, 1]."""
        scaled = self.config.tuning.scale * vectors
        return (scaled @ functional.normalize(self.none, dim=-1).T).logsumexp(-1, keepdim=True)

    def head(self) -> Head:
        return Head(to_numpy(functional.normalize(self.none, dim=-1)), self.config.tuning)

    def adapt(self, support: Support) -> Scorer:
        return self.head().adapt(support)
