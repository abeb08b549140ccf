"""All that a run needs to go on, in one safetensors file. Nothing is pickled."""

from pathlib import Path
from typing import Any

import msgspec
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from relshot.errors import RelshotError
from relshot.storage import atomic_file, dump_manifest, parse_manifest
from relshot.training.config import Config

VERSION = 1


class Record(msgspec.Struct):
    """The mean losses since the last checkpoint, and the accuracy on held-out relations."""

    step: int
    losses: dict[str, float]
    accuracy: float | None = None
    separation: list[float] = []
    """Of the training relations, in each of the encoder's layers."""


class State(msgspec.Struct):
    config: Config
    step: int = 0
    sentences: int = 0
    seconds: float = 0.0
    history: list[Record] = []
    scaler: dict[str, Any] = {}

    @property
    def best(self) -> Record:
        """The checkpoint to export: best on held-out relations, or the last if there are none."""
        return max(self.history, key=lambda record: (record.accuracy or 0, record.step))


def save(
    path: Path, state: State, objective: nn.Module, optimisers: dict[str, torch.optim.Optimizer]
) -> None:
    tensors = {f"objective/{name}": value for name, value in objective.state_dict().items()}
    for name, optimiser in optimisers.items():
        for index, moments in optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{name}/{index}/{key}": value for key, value in moments.items()}
    with atomic_file(path) as draft:
        save_file(
            {name: value.detach().cpu().clone().contiguous() for name, value in tensors.items()},
            draft,
            {"relshot": dump_manifest("checkpoint", VERSION, state)},
        )


def read_state(path: Path) -> State:
    try:
        with safe_open(path, "pt") as file:
            manifest = (file.metadata() or {}).get("relshot", "{}")
    except SafetensorError as error:
        raise RelshotError(f"is damaged: {error}", path) from None
    return parse_manifest(manifest, "checkpoint", VERSION, State, path)


def restore(path: Path, objective: nn.Module, optimisers: dict[str, torch.optim.Optimizer]) -> None:
    tensors = load_file(path)
    objective.load_state_dict(_under("objective/", tensors))
    for name, optimiser in optimisers.items():
        moments: dict[int, dict[str, Tensor]] = {}
        for key, value in _under(f"optimiser/{name}/", tensors).items():
            index, field = key.split("/")
            moments.setdefault(int(index), {})[field] = value
        optimiser.load_state_dict({**optimiser.state_dict(), "state": moments})


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}
