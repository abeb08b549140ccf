"""For methods whose head attends to single tokens."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from relshot.encoders.interface import Source
from relshot.encoders.markers import MarkerEncoder, at_markers, mark
from relshot.encoders.pretrained import PretrainedConfig, pool_description
from relshot.text.windows import Window


class StateEncoder(MarkerEncoder):
    """A row is the usual vector, then the states of the first ``kept`` tokens. Padding is zero."""

    def __init__(self, config: PretrainedConfig, source: Source, kept: int) -> None:
        super().__init__(config, source)
        self.hidden, self.kept = self.width // 2, kept

    def read(self, windows: Sequence[Window]) -> Tensor:
        texts = [mark(window.ids, spans) for window in windows for spans in window.spans]
        states = self.tokens(texts)
        return torch.cat([at_markers(states, texts), self.flat(states, self.kept)], dim=-1)

    def describe(self, descriptions: Sequence[str]) -> Tensor:
        states = self.tokens([self.tokenizer(text).wrapped() for text in descriptions])
        return torch.cat(
            [pool_description(states, states.any(-1)), self.flat(states, self.kept)], -1
        )

    @staticmethod
    def flat(states: Tensor, kept: int) -> Tensor:
        return functional.pad(states, (0, 0, 0, kept - states.shape[1])).flatten(1)

    def split(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The vectors, and the states [..., tokens, hidden]."""
        states = torch.unflatten(rows[..., self.width :], -1, (-1, self.hidden))
        return rows[..., : self.width], states
