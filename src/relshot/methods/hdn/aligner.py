"""HDN's class-agnostic aligner (Zhang et al., 2023, section 3.4)."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def masked_cross_entropy(logits: Tensor, right: Tensor, allowed: Tensor) -> Tensor:
    """Mean of ``-log p(right)`` in a softmax over the allowed columns.

    Several right columns share a row equally. Rows with none do not count.
    """
    log_p = logits.float().masked_fill(~allowed, -1e4).log_softmax(-1)
    right = right & allowed
    rows = -(log_p * right).sum(-1) / right.sum(-1).clamp(min=1)
    return rows.sum() / right.any(-1).expand_as(rows).sum().clamp(min=1)


class Aligner(nn.Module):
    """Equations 4 and 6, read as InfoNCE."""

    def __init__(self, width: int, temperature: float) -> None:
        super().__init__()
        half = width // 2
        self.mlp = nn.Sequential(nn.Linear(width, half), nn.GELU(), nn.Linear(half, half))
        self.temperature = temperature

    def forward(self, anchors: Tensor, keys: Tensor, same: Tensor, allowed: Tensor) -> Tensor:
        """Draw each anchor to the keys of its relation, among those allowed in its episode.

        Takes anchors and keys [pairs, width], same [pairs, pairs] and
        allowed [episodes, pairs, pairs].
        """
        logits = self._project(anchors) @ self._project(keys).T / self.temperature
        return masked_cross_entropy(logits, same, allowed)

    def _project(self, vectors: Tensor) -> Tensor:
        # Unit vectors have tiny entries; the MLP is initialised for entries near one.
        return functional.normalize(self.mlp(vectors * vectors.shape[-1] ** 0.5), dim=-1)


@torch.no_grad()
def update_average(average: nn.Module, model: nn.Module, rate: float) -> None:
    """Move an exponential moving average of a model towards it."""
    for kept, current in zip(average.parameters(), model.parameters(), strict=True):
        if current.requires_grad:
            kept.lerp_(current, rate)
