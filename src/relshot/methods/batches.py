"""The two shapes in which methods take their training data."""

from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Self

import msgspec
import torch
from torch import Tensor

from relshot.settings import Count, Natural, Rate, Settings, Several
from relshot.text.passages import Passage


@dataclass(frozen=True)
class Batch:
    passages: list[Passage]
    descriptions: list[str]

    def to(self, device: torch.device) -> Self:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        moved: dict[str, Any] = {k: v.to(device) for k, v in values.items() if torch.is_tensor(v)}
        return replace(self, **moved)


class EpisodesConfig(Settings, frozen=True):
    episodes: Count = 4
    ways: Several = 10
    shots: Count = 1
    queries: Count = 1
    """Of each relation."""

    @property
    def sentences(self) -> int:
        return self.shots + self.queries


class EntityPairsConfig(EpisodesConfig, frozen=True):
    """Episodes in which each pair of entities takes the place of a relation. No label is used."""


@dataclass(frozen=True)
class EpisodeBatch(Batch):
    """FewRel's episodes. Each passage has one pair; they run by episode, relation and instance."""

    relations: Tensor
    """[episodes, n_way]: numbers among all the training relations."""
    described: Tensor
    """[episodes, n_way]: indices into ``descriptions``."""
    n_shot: int

    def split(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """[pairs, width] as support and queries, each [episodes, instances, width]."""
        grid = torch.unflatten(vectors, 0, (*self.relations.shape, -1))
        return grid[:, :, : self.n_shot].flatten(1, 2), grid[:, :, self.n_shot :].flatten(1, 2)

    def labels(self) -> tuple[Tensor, Tensor]:
        """One-hot [episodes, instances, n_way], of the support and of the queries."""
        n_episodes, n_way = self.relations.shape
        each = len(self.passages) // self.relations.numel()
        one_hot = torch.eye(n_way, device=self.relations.device).repeat_interleave(each, dim=0)
        return self.split(one_hot.repeat(n_episodes, 1))


class SentencesConfig(Settings, frozen=True):
    ways: Several = 24
    sentences: Count = 3
    shots: Annotated[tuple[Natural, ...], msgspec.Meta(min_length=1)] = (0, 1, 1, 2)
    other_pairs: Natural = 10
    decoys: Natural = 2
    name_only_rate: Rate = 0.3
    undescribed_rate: Rate = 0.25
    made_ways: Natural = 0
    """Further relations, whose sentences are made by rule."""
    denials: Natural = 1
    """For each of those: sentences that state nothing."""

    def __post_init__(self) -> None:
        if max(self.shots) >= self.sentences:
            raise ValueError("`sentences` must exceed every value of `shots`, to leave a query")


@dataclass(frozen=True)
class SentenceBatch(Batch):
    """Episodes that share their relations and sentences, so that each is encoded once.

    "Pairs" are those of all the passages, in order, the unrelated ones too.
    """

    positive: Tensor
    """[pairs, n_way]: the pair holds the relation."""
    known: Tensor
    """[pairs, n_way]: it is known whether the pair holds the relation."""
    support: Tensor
    """[episodes, pairs, n_way]: the pair is an example of the relation in that episode."""
    query: Tensor
    """[episodes, pairs]: the pair is to be classified in that episode."""
    described: Tensor
    """[episodes, n_way]: the episode may use the relation's description."""
