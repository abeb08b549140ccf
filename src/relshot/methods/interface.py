"""The interface between a method and the trainer: an objective yields its losses in order."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from relshot.adaptation.interface import Method
from relshot.text.passages import Passage


@dataclass(frozen=True)
class Batch:
    """Episodes that share their relations and sentences, so that each is encoded once.

    "Pairs" are those of all the passages, in order.
    """

    passages: list[Passage]
    descriptions: list[str]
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

    def to(self, device: torch.device) -> "Batch":
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        moved: dict[str, Any] = {k: v.to(device) for k, v in values.items() if torch.is_tensor(v)}
        return replace(self, **moved)


class Loss(NamedTuple):
    optimiser: str
    value: Tensor


class Objective(nn.Module, ABC):
    """A way to train a method. Its ``state_dict`` is all that a checkpoint keeps of it."""

    @property
    @abstractmethod
    def method(self) -> Method:
        """What is being trained, as the evaluator sees it."""

    @abstractmethod
    def parameter_groups(self) -> dict[str, list[dict[str, Any]]]:
        """Each optimiser's name and its groups, each with ``params`` and a peak ``lr``."""

    @abstractmethod
    def losses(self, batch: Batch) -> Iterator[Loss]:
        """The trainer steps the named optimiser before it asks for the next loss."""
