"""Prototypes under feature attention (equations 1 to 6), and tuning on the support (9, 10).

Vectors are [..., instances, width], labels [..., instances, n_way] and logits
[..., queries, n_way].
"""

import torch
from torch import Tensor
from torch.nn import functional

from relshot.methods.episodic import grouped, prototypes
from relshot.methods.interface import Classify

_LEAST_WEIGHT = 1e-3


def spread(vectors: Tensor, labels: Tensor) -> Tensor:
    """Equation 3, for vectors [episodes, instances, width]: [episodes, n_way, width]."""
    own, real = grouped(vectors, labels)
    total = torch.zeros_like(own[:, :, 0])
    for gap in range(1, real.shape[-1]):
        differences = (own[:, :, gap:] - own[:, :, :-gap]).abs()
        total = total + (real[:, :, None, gap:].float() @ differences)[:, :, 0]
    return 2 * total / real.sum(-1, keepdim=True).clamp(min=1) ** 2


def attention(spreads: Tensor, xi: float) -> Tensor:
    """Equation 4, kept above zero and scaled to a mean of one.

    A negative weight would reward distance, and unequal means would favour scattered relations.
    """
    weights = (-torch.log(spreads + xi)).clamp(min=_LEAST_WEIGHT)
    return weights / weights.mean(-1, keepdim=True)


def euclidean(means: Tensor, weights: Tensor) -> Classify:
    """Minus equation 5, summed over the features."""
    weighted = weights * means
    lengths = (weighted * means).sum(-1)[..., None, :]
    return lambda queries: 2 * queries @ weighted.mT - lengths - queries.square() @ weights.mT


def cosine(means: Tensor, weights: Tensor, scale: float) -> Classify:
    """Equation 6, with the weights inside the cosine."""
    weighted = weights * means
    lengths = (weighted * means).sum(-1)[..., None, :]
    return lambda queries: (
        scale * queries @ weighted.mT / (queries.square() @ weights.mT * lengths + 1e-12).sqrt()
    )


def tuned(vectors: Tensor, labels: Tensor, scale: float, steps: int, rate: float) -> Classify:
    """A softmax layer over unit vectors, started from the prototypes and trained by SGD.

    Every step adds multiples of the support vectors to the layer, so only those are kept.
    """
    start = functional.normalize(prototypes(vectors, labels), dim=-1)
    unit = functional.normalize(vectors, dim=-1)
    logits, products = scale * unit @ start.mT, scale**2 * unit @ unit.mT + 1
    real = labels.sum(-1, keepdim=True)
    size = rate / real.sum(-2, keepdim=True)
    multiples = torch.zeros_like(logits)
    for _ in range(steps):
        multiples = multiples - size * (real * (logits + products @ multiples).softmax(-1) - labels)
    layer, bias = start + scale * multiples.mT @ unit, multiples.sum(-2, keepdim=True)
    return lambda queries: scale * functional.normalize(queries, dim=-1) @ layer.mT + bias
