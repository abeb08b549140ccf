"""For methods that cannot encode an instance once and for all."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from relshot.encoders.interface import PairEncoder
from relshot.text.windows import Window

_HEADER = 5


class Deferred(PairEncoder):
    """A pair's row is its spans, its length and its token ids; the head runs ``inner`` on them."""

    def __init__(self, inner: PairEncoder) -> None:
        super().__init__()
        self.inner, self.tokenizer = inner, inner.tokenizer
        self.width = _HEADER + inner.tokenizer.window

    def files(self) -> dict[str, bytes]:
        return self.inner.files()

    def read(self, windows: Sequence[Window]) -> Tensor:
        rows = [np.r_[spans, len(w.ids), w.ids] for w in windows for spans in w.spans]
        padded = np.stack([np.pad(row, (0, self.width - len(row))) for row in rows])
        return torch.from_numpy(padded).to(self.device, torch.float32)  # exact up to 16 million

    def windows_of(self, rows: Tensor) -> list[Window]:
        return [
            Window(row[_HEADER : _HEADER + row[4]], row[None, :4], np.zeros(1, np.int64), 0)
            for row in rows.long().cpu().numpy()
        ]
