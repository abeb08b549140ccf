"""What every encoder of pairs does."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from relshot.text.passages import Passage
from relshot.text.windows import Ints, Tokenizer, Window


class Source(NamedTuple):
    """Where an encoder comes from."""

    data: Path = Path()
    """The folder under which a config's files lie."""
    saved: Path | None = None
    """A trained model's folder. Only the encoder's shape is read; its weights are loaded later."""

    def tensor(self, ending: str) -> Tensor:
        """The saved tensor whose name ends so, for a module whose shape depends on its data."""
        with safe_open(Path(self.saved or ".", "weights.safetensors"), "pt") as weights:
            name = next(name for name in weights.keys() if f".{name}".endswith(f".{ending}"))  # noqa: SIM118
            found: Tensor = weights.get_tensor(name)
        return found


class PairEncoder(nn.Module, ABC):
    tokenizer: Tokenizer
    width: int

    @abstractmethod
    def read(self, windows: Sequence[Window]) -> Tensor:
        """[pairs, width], in the order of the windows and of their spans."""

    def files(self) -> dict[str, bytes]:
        """What a saved folder needs, beside the weights, to build this encoder again."""
        return {"tokenizer.json": self.tokenizer.definition.encode()}

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        """[pairs, width], in the order of the passages and of their pairs."""
        windows, order = self.windows(passages)
        return self.read(windows)[order]

    def windows(self, passages: Sequence[Passage]) -> tuple[list[Window], Tensor]:
        """The windows, and the order that puts their pairs back as the passages have them."""
        windows, seen = [], 0
        for passage in passages:
            windows += [w._replace(rows=w.rows + seen) for w in self.tokenizer.windows(passage)]
            seen += len(passage.pairs)
        return windows, torch.from_numpy(np.concatenate([w.rows for w in windows]).argsort())


def padded_chunks(
    texts: Sequence[Ints], tokens: int, device: torch.device
) -> Iterator[tuple[list[int], Tensor, Tensor]]:
    """Texts of like length together, since padding costs as much as words do.

    Yields their indices, their ids and their mask; about ``tokens`` at a time on a CPU.
    """
    budget = tokens if device.type == "cpu" else 16 * tokens
    chunks: list[list[int]] = [[]]
    for index in sorted(range(len(texts)), key=lambda i: len(texts[i])):
        if chunks[-1] and (len(chunks[-1]) + 1) * len(texts[index]) > budget:
            chunks.append([])
        chunks[-1].append(index)
    for chunk in chunks:
        rows = [torch.from_numpy(texts[i]) for i in chunk]
        mask = pad_sequence([torch.ones_like(row) for row in rows], True)
        yield chunk, pad_sequence(rows, True).to(device), mask.to(device)


def in_order(parts: Sequence[tuple[Sequence[int], Tensor]]) -> Tensor:
    """Join the results of chunks, each with its indices, in the order of the indices."""
    indices = torch.tensor([index for chunk, _ in parts for index in chunk])
    return torch.cat([result for _, result in parts])[indices.argsort()]
