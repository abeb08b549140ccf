"""HCRP (Han et al., 2021): hybrid prototypes, a contrastive loss and a task-adaptive focal loss."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from relshot.encoders.interface import Source
from relshot.encoders.states import StateEncoder
from relshot.methods.episodic import QueryLoss, TransformerMethod, grouped, masked_softmax
from relshot.methods.interface import Classify, Network, cross_entropy
from relshot.settings import Count, Rate


class HCRPConfig(TransformerMethod, frozen=True, tag="hcrp"):
    tokens: Count = 64
    """How many of a text's first tokens the local prototypes attend to."""
    gamma: Rate = 1.0
    contrast_weight: Rate = 1.0

    def build(self, source: Source) -> "HCRPLoss":
        return HCRPLoss(self, source)


def local(states: Tensor, guide: Tensor) -> Tensor:
    """The states [..., tokens, hidden], each weighted by its best match among the guide's."""
    matches = (states @ guide.mT).masked_fill(~guide.any(-1)[..., None, :], -1e4).amax(-1)
    return (masked_softmax(matches.tanh(), states.any(-1))[..., None] * states).sum(-2)


def focal_loss(logits: Tensor, answers: Tensor, classes: Tensor, gamma: float) -> Tensor:
    """Hard queries weigh more, and so do episodes whose ``classes`` are much alike."""
    unit = functional.normalize(classes, dim=-1)
    shares: Tensor = torch.linalg.matrix_norm(unit @ unit.mT).softmax(0).detach()
    log_p = (answers * logits.log_softmax(-1)).sum(-1)
    return -(shares * ((1 - log_p.exp()).pow(gamma) * log_p).mean(-1)).sum()


class HCRP(Network):
    encoder: StateEncoder
    serves_extractors = False

    def __init__(self, config: HCRPConfig, source: Source) -> None:
        super().__init__()
        self.encoder = StateEncoder(config.encoder, source, config.tokens)
        self.widen = nn.Linear(self.encoder.hidden, 2 * self.encoder.hidden)

    def generate(self, descriptions: Sequence[str]) -> Tensor:
        return self.encoder.describe(descriptions)

    def hybrids(
        self, vectors: Tensor, labels: Tensor, descriptions: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The prototypes and the relations, each [episodes, n_way, global and local]."""
        rows, real = grouped(vectors, labels)
        shares = (real / real.sum(-1, keepdim=True))[..., None]
        support, states = self.encoder.split(rows)
        _, words = self.encoder.split(descriptions[:, :, None])
        relations = [self.widen(words[:, :, 0, 0]), (shares * local(words, states)).sum(2)]
        instances = (shares * torch.cat([support, local(states, words)], dim=-1)).sum(2)
        return instances + torch.cat(relations, dim=-1), torch.cat(relations, dim=-1)

    def queries(self, rows: Tensor) -> Tensor:
        vectors, states = self.encoder.split(rows)
        return torch.cat([vectors, local(states, states)], dim=-1)

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        means, _ = self.hybrids(vectors, labels, descriptions)
        return lambda queries: self.queries(queries) @ means.mT


class HCRPLoss(QueryLoss):
    model: HCRP

    def __init__(self, config: HCRPConfig, source: Source) -> None:
        super().__init__(HCRP(config, source), config.rate, config.head_rate)
        self.config = config

    def loss(
        self, support: Tensor, labels: Tensor, rows: Tensor, queries: Tensor, answers: Tensor
    ) -> Tensor:
        means, relations = self.model.hybrids(support, labels, rows)
        logits = self.model.queries(queries) @ means.mT
        focal = focal_loss(logits, answers, torch.cat([relations, means], -1), self.config.gamma)
        own = torch.eye(means.shape[1], device=means.device)
        return focal + self.config.contrast_weight * cross_entropy(relations @ means.mT, own)
