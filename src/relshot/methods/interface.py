"""What a method gives the trainer: a network, and an objective that yields its losses in order."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from relshot.adaptation.interface import Floats, Scorer, Support
from relshot.encoders.interface import PairEncoder
from relshot.errors import RelshotError
from relshot.methods.batches import Batch
from relshot.text.passages import Passage

B = TypeVar("B", bound=Batch)
Classify = Callable[[Tensor], Tensor]
"""Maps queries [episodes, queries, width] to logits [episodes, queries, n_way]."""


def to_numpy(tensor: Tensor) -> Floats:
    return np.asarray(tensor.detach().float().cpu().numpy())


def full_precision(like: Tensor) -> torch.autocast:
    """For logits, which are small differences of large products."""
    return torch.autocast(like.device.type, enabled=False)


class Network(nn.Module, ABC):
    """An encoder and a head, as a `relshot.adaptation.interface.Method`."""

    encoder: PairEncoder
    describes = False
    prompts = False
    knows_none = False
    """Its logits end with that of none, so it needs no calibration."""
    cached = True
    """Its head works on finished vectors, so episodes are cheap."""
    serves_extractors = True
    """Its rows are plain vectors, and it takes support sets of any shape."""
    n_way: int | None = None
    n_shot: int | None = None
    """Set by a method that takes episodes of one size only."""

    @abstractmethod
    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        """The head, as a pure function of the fields of a `Support`."""

    def generate(self, descriptions: Sequence[str]) -> Tensor:
        """What the head needs of each description."""
        return torch.zeros(len(descriptions), 1)

    def variant(self, name: str) -> "Network":
        """The same encoder under another head."""
        raise RelshotError(f"this model has no variants, so no {name!r}")

    @torch.no_grad()
    def encode(self, passages: Sequence[Passage]) -> Floats:
        return to_numpy(self.encoder(passages))

    @torch.no_grad()
    def describe(self, descriptions: Sequence[str]) -> Floats:
        return to_numpy(self.generate(descriptions))

    @torch.no_grad()
    def adapt(self, support: Support) -> Scorer:
        """Unless it `knows_none`, none has the logit 0 here, and a saved model moves it."""
        self._check_size(support.labels)
        classify = self.classifier(*map(self._tensor, support))

        @torch.no_grad()
        def score(queries: Floats) -> Floats:
            logits = classify(self._tensor(queries))
            return to_numpy(logits if self.knows_none else nn.functional.pad(logits, (0, 1)))

        return score

    def _check_size(self, labels: Floats) -> None:
        if self.n_way not in (None, labels.shape[-1]):
            raise RelshotError(f"this model takes {self.n_way} ways only, not {labels.shape[-1]}")
        for shots in set(labels.sum(axis=1).flat) - {self.n_shot} if self.n_shot else ():
            raise RelshotError(f"this model takes {self.n_shot}-shot episodes only, not {shots:g}")

    def _tensor(self, array: Floats) -> Tensor:
        return torch.from_numpy(np.require(array, np.float32, "W")).to(self.encoder.device)


class Loss(NamedTuple):
    optimiser: str
    value: Tensor


class Objective(nn.Module, ABC, Generic[B]):
    """A way to train a network. Its ``state_dict`` is all that a checkpoint keeps of it."""

    model: Network

    @abstractmethod
    def parameter_groups(self) -> dict[str, list[dict[str, Any]]]:
        """Each optimiser's name and its groups, each with ``params`` and a peak ``lr``."""

    @abstractmethod
    def losses(self, batch: B) -> Iterator[Loss]:
        """The trainer steps the named optimiser before it asks for the next loss."""

    def after_step(self) -> None:
        """Called once all of a step's losses are applied."""


def cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """The mean over instances, for one-hot labels on the last axis."""
    return -(labels * logits.log_softmax(-1)).sum(-1).mean()
