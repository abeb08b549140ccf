"""HDN's encoder, generator and generated classifier (Zhang et al., 2023, sections 3.2, 3.3)."""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from relshot.encoders.interface import Source
from relshot.encoders.markers import MarkerEncoder
from relshot.encoders.pairs import residual_mlp
from relshot.encoders.pretrained import PretrainedConfig
from relshot.methods.interface import Classify, Network
from relshot.settings import Natural, Positive, Rate, Settings


class TuningConfig(Settings, frozen=True):
    steps: Natural = 10
    rate: Rate = 1e-2
    optimiser: Literal["adam", "sgd"] = "adam"


class ModelConfig(Settings, frozen=True):
    encoder: PretrainedConfig = PretrainedConfig()
    generator: Literal["residual", "plain", "none"] = "residual"
    tuning: TuningConfig = TuningConfig()
    scale: Positive = 1.0


def with_bias(vectors: Tensor) -> Tensor:
    """A one after each vector, so that a classifier's last column is its bias."""
    return functional.pad(vectors, (0, 1), value=1.0)


@torch.no_grad()
def tune(weights: Tensor, inputs: Tensor, labels: Tensor, config: TuningConfig) -> Tensor:
    """Minimise the support set's cross-entropy (equation 2), by its explicit gradient.

    Takes weights [episodes, n_way, width], inputs [episodes, instances, width] and labels
    [episodes, instances, n_way]. Each episode has its own optimiser state.
    """
    weights, real = weights.clone(), labels.sum(-1, keepdim=True)
    mean, square = torch.zeros_like(weights), torch.zeros_like(weights)
    for step in range(1, config.steps + 1):
        gradient = (real * (inputs @ weights.mT).softmax(-1) - labels).mT @ inputs
        if config.optimiser == "sgd":
            weights -= config.rate * gradient
            continue
        mean.lerp_(gradient, 0.1)
        square.lerp_(gradient.square_(), 0.001)
        spread = (square / (1 - 0.999**step)).sqrt_().add_(1e-8)
        weights.addcdiv_(mean, spread, value=-config.rate / (1 - 0.9**step))
    return weights


class Generator(nn.Module):
    """The hypernetwork: a description vector becomes a classifier's row and its bias."""

    def __init__(self, width: int, residual: bool) -> None:
        super().__init__()
        self.residual = residual
        self.mlp = residual_mlp(width, width, width + 1)
        if not residual:
            self.mlp[-1] = nn.Linear(width, width + 1)

    def forward(self, descriptions: Tensor) -> Tensor:
        rows: Tensor = self.mlp(descriptions).float()
        return rows + functional.pad(descriptions, (0, 1)) if self.residual else rows


class HDN(Network):
    encoder: MarkerEncoder

    def __init__(self, config: ModelConfig, source: Source) -> None:
        super().__init__()
        self.config = config
        self.encoder = MarkerEncoder(config.encoder, source)
        self.describes = config.generator != "none"
        if self.describes:
            self.generator = Generator(self.encoder.width, config.generator == "residual")

    def generate(self, descriptions: Sequence[str]) -> Tensor:
        """[n_way, width + 1]. With no generator, a new relation's row starts at zero."""
        if not self.describes:
            return torch.zeros(len(descriptions), self.encoder.width + 1)
        rows: Tensor = self.generator(self.encoder.describe(descriptions))
        return rows

    def inputs(self, vectors: Tensor) -> Tensor:
        return self.config.scale * with_bias(vectors)

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        """Tuned, and written so that gradients reach the generated rows (section 3.3)."""
        tuned = tune(descriptions, self.inputs(vectors), labels, self.config.tuning)
        weights = descriptions + (tuned - descriptions).detach()
        return lambda queries: self.inputs(queries) @ weights.mT
