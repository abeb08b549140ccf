"""The four sentence networks of the ensemble (Lin et al., appendix 5.3).

Each maps inputs [batch, tokens, inputs], zero where the mask [batch, tokens] is false, to
[batch, width].
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def _convolution(inputs: int, outputs: int, size: int) -> nn.Conv1d:
    return nn.Conv1d(inputs, outputs, size, padding=size // 2)


def _max_pool(maps: Tensor, mask: Tensor) -> Tensor:
    return maps.masked_fill(~mask[:, None], -torch.inf).max(dim=-1).values.relu()


class CNN(nn.Module):
    """Equation 12."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.convolution = _convolution(inputs, width, 3)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        return _max_pool(self.convolution(inputs.mT), mask)


class Inception(nn.Module):
    """Equations 14 to 16: windows of 1, 3, 5 and 7 words, and two of 3 in a row."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        part = width // 5
        self.branches = nn.ModuleList(_convolution(inputs, part, size) for size in (1, 3, 5, 7))
        self.first, self.second = _convolution(inputs, part, 3), _convolution(part, part, 3)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        maps = [branch(inputs.mT) for branch in self.branches]
        maps.append(self.second(self.first(inputs.mT).relu() * mask[:, None]))
        return _max_pool(torch.cat(maps, dim=1), mask)


class AttentionPool(nn.Module):
    """Equations 19 and 20: a state's weight grows with ``tanh(g(h)) · tanh(g(h))``."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.g = nn.Linear(width, 64)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        weights = self.g(states).tanh().square().sum(-1).masked_fill(~mask, -torch.inf).softmax(-1)
        return torch.bmm(weights[:, None], states)[:, 0]


class GRU(nn.Module):
    """Equations 18 to 20."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, width // 2, batch_first=True, bidirectional=True)
        self.pool = AttentionPool(width)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        packed = pack_padded_sequence(inputs, mask.sum(1).cpu(), True, enforce_sorted=False)
        states, _ = pad_packed_sequence(self.gru(packed)[0], True, total_length=inputs.shape[1])
        pooled: Tensor = self.pool(states, mask)
        return pooled


class Transformer(nn.Module):
    """Equations 22 and 23: one layer. Its inputs hold the positions."""

    _HIDDEN = 96

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.widen = nn.Linear(inputs, self._HIDDEN)
        self.layer = nn.TransformerEncoderLayer(
            self._HIDDEN, 4, 2 * self._HIDDEN, 0, batch_first=True
        )
        self.pool = AttentionPool(self._HIDDEN)
        self.out = nn.Linear(self._HIDDEN, width)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        states = self.layer(self.widen(inputs), src_key_padding_mask=~mask)
        pooled: Tensor = self.out(self.pool(states, mask))
        return pooled


NETWORKS: dict[str, Callable[[int, int], nn.Module]] = {
    "cnn": CNN,
    "inception": Inception,
    "gru": GRU,
    "transformer": Transformer,
}
