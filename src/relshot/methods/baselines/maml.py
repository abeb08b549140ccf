"""MAML (Finn et al., 2017): an encoder that a few gradient steps fit to a support set."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.attention import SDPBackend, sdpa_kernel

from relshot.encoders.deferred import Deferred
from relshot.encoders.interface import PairEncoder, Source
from relshot.methods.episodic import AnyEncoderMethod, QueryLoss
from relshot.methods.interface import Classify, Network, cross_entropy
from relshot.settings import Count, Rate
from relshot.text.windows import Window

Weights = dict[str, Tensor]


class MAMLConfig(AnyEncoderMethod, frozen=True, tag="maml"):
    inner_steps: Count = 3
    inner_rate: Rate = 0.3

    def build(self, source: Source) -> QueryLoss:
        return QueryLoss(MAML(self, source), self.rate)


def descend(
    loss: Callable[[Weights], Tensor], weights: Weights, steps: int, rate: float, through: bool
) -> Weights:
    """Gradient descent that leaves ``weights`` alone. Gradients may pass ``through`` its steps."""
    with torch.enable_grad(), sdpa_kernel(SDPBackend.MATH):  # fused kernels differentiate once
        for _ in range(steps):
            slopes = torch.autograd.grad(
                loss(weights), list(weights.values()), create_graph=through, materialize_grads=True
            )
            weights = {n: w - rate * s for (n, w), s in zip(weights.items(), slopes, strict=True)}
    return weights


class _Learner(nn.Module):
    """The encoder under a softmax layer. The layer starts at zero, so it fits any n_way."""

    def __init__(self, encoder: PairEncoder, n_way: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.layer = nn.Parameter(torch.zeros(encoder.width, n_way, device=encoder.device))

    def forward(self, windows: Sequence[Window]) -> Tensor:
        return self.encoder.read(windows) @ self.layer


class MAML(Network):
    encoder: Deferred
    cached = serves_extractors = False

    def __init__(self, config: MAMLConfig, source: Source) -> None:
        super().__init__()
        self.config = config
        self.encoder = Deferred(config.pair_encoder(source))

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        learner = _Learner(self.encoder.inner, labels.shape[-1])
        return lambda queries: torch.stack(
            [
                self._logits(learner, *episode)
                for episode in zip(vectors, labels, queries, strict=True)
            ]
        )

    def _logits(self, learner: _Learner, rows: Tensor, labels: Tensor, queries: Tensor) -> Tensor:
        real = labels.any(-1)
        support = self.encoder.windows_of(rows[real])
        tuned = descend(
            lambda weights: cross_entropy(
                functional_call(learner, weights, (support,)), labels[real]
            ),
            {name: value for name, value in learner.named_parameters() if value.requires_grad},
            self.config.inner_steps,
            self.config.inner_rate,
            self.training,
        )
        logits: Tensor = functional_call(learner, tuned, (self.encoder.windows_of(queries),))
        return logits
