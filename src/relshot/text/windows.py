"""Tokens, and the windows of them that an encoder reads.

A text that fits is one window, however many pairs it holds. A longer one is covered by
overlapping windows. A pair is read from a window that holds both of its entities whole, or not
at all.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import tokenizers
from numpy.typing import NDArray

from relshot.errors import RelshotError
from relshot.text.passages import Passage

Ints = NDArray[np.int64]


class Window(NamedTuple):
    ids: Ints
    """Token ids, between the encoder's opening and closing tokens."""
    spans: Ints
    """[pairs, 4]: head start, head end, tail start and tail end, as positions in ``ids``."""
    rows: Ints
    """[pairs]: which of the requested pairs these are."""
    start: int
    """Which token of the text comes first."""


@dataclass(frozen=True)
class Tokens:
    """A tokenised text. ``size`` is the number of its tokens that one window holds."""

    ids: Ints
    offsets: Ints
    ends: tuple[int, int]
    size: int

    def locate(self, spans: Ints) -> Ints:
        """[n, 2] character spans as spans of the tokens that they touch; empty if none."""
        first = np.searchsorted(self.offsets[:, 1], spans[:, 0], side="right")
        stop = np.searchsorted(self.offsets[:, 0], spans[:, 1], side="left")
        return np.stack([first, stop], axis=1)

    @property
    def reach(self) -> int:
        """The most tokens from the start of one entity to the end of another in a window."""
        return self.size if len(self.ids) <= self.size else self.size - self._stride

    @property
    def _stride(self) -> int:
        return max(1, self.size // 4)

    def wrapped(self, start: int = 0) -> Ints:
        """The ids of the window that begins at token ``start``."""
        return np.concatenate([self.ends[:1], self.ids[start : start + self.size], self.ends[1:]])

    def windows(self, pairs: Ints) -> Iterator[Window]:
        """Group [n, 4] token spans, each pair within `reach`, by the window most central to it."""
        if len(self.ids) <= self.size:
            if len(pairs):
                yield Window(self.wrapped(), pairs + 1, np.arange(len(pairs)), 0)
            return
        centre = (pairs.min(axis=1) + pairs.max(axis=1)) / 2
        starts = np.round((centre - self.size / 2) / self._stride).astype(np.int64) * self._stride
        starts = starts.clip(0, max(0, len(self.ids) - self.size))
        order = np.argsort(starts, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(starts[order])) + 1):
            if len(rows):
                start = int(starts[rows[0]])
                yield Window(self.wrapped(start), pairs[rows] - start + 1, rows, start)


class Tokenizer:
    """Reads every text as plain text: ``[SEP]`` in a document is not the separator token."""

    def __init__(self, definition: str, window: int) -> None:
        self.definition = definition
        self.window = window
        self._inner = tokenizers.Tokenizer.from_str(definition)
        self._inner.no_truncation()
        self._inner.no_padding()
        self._inner.encode_special_tokens = True
        ends = self._inner.encode("").ids
        if len(ends) != 2:
            raise RelshotError("the encoder must put one special token on each side of a text")
        self._ends = (ends[0], ends[1])

    def __call__(self, text: str) -> Tokens:
        encoding = self._inner.encode(text, add_special_tokens=False)
        offsets = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2)
        return Tokens(np.array(encoding.ids, dtype=np.int64), offsets, self._ends, self.window - 2)

    def windows(self, passage: Passage) -> Iterator[Window]:
        """The windows of a passage whose every pair must be read."""
        tokens = self(passage.text)
        spans = tokens.locate(np.array(passage.pairs, dtype=np.int64).reshape(-1, 2))
        if (spans[:, 0] >= spans[:, 1]).any():
            raise RelshotError("an entity holds no readable character", passage.where)
        pairs = spans.reshape(-1, 4)
        if (np.ptp(pairs, axis=1) > tokens.reach).any():
            cause = f"two entities are too far apart for a window of {self.window} tokens"
            raise RelshotError(cause, passage.where)
        return tokens.windows(pairs)
