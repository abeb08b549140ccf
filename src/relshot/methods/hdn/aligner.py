"""HDN's class-agnostic aligner (Zhang et al., 2023, section 3.4)."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from relshot.encoders.interface import PairEncoder
from relshot.text.passages import Passage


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

        Takes unit anchors and keys [..., pairs, width], and same and allowed [..., pairs, pairs].
        """
        logits = self._project(anchors) @ self._project(keys).mT / self.temperature
        return masked_cross_entropy(logits, same, allowed)

    def _project(self, vectors: Tensor) -> Tensor:
        # Unit vectors have tiny entries; the MLP is initialised for entries near one.
        return functional.normalize(self.mlp(vectors * vectors.shape[-1] ** 0.5), dim=-1)


class Average(nn.Module):
    """The exponential moving average of an encoder. It has no dropout and no gradient."""

    def __init__(self, encoder: PairEncoder, rate: float) -> None:
        super().__init__()
        shared = {id(encoder.tokenizer): encoder.tokenizer}
        self.encoder = copy.deepcopy(encoder, shared).requires_grad_(False)
        self.rate = rate

    @torch.no_grad()
    def forward(self, passages: Sequence[Passage]) -> Tensor:
        vectors: Tensor = self.encoder.eval()(passages)
        return vectors

    @torch.no_grad()
    def follow(self, encoder: PairEncoder) -> None:
        for kept, current in zip(self.encoder.parameters(), encoder.parameters(), strict=True):
            if current.requires_grad:
                kept.lerp_(current, self.rate)
