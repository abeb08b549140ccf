"""Several small networks side by side, over shared word vectors and their own positions."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from relshot.encoders import words
from relshot.encoders.interface import PairEncoder, Source, in_order, padded_chunks
from relshot.encoders.networks import NETWORKS
from relshot.text.windows import Window

_CHUNK_TOKENS = 4096
_POSITION_WIDTH = 5
_FARTHEST = 30


def distances(length: int, spans: Tensor) -> Tensor:
    """[pairs, tokens, 2]: how far each token lies before or after the head, and the tail."""
    at = torch.arange(length, device=spans.device)[:, None]
    starts, ends = spans[:, None, 0::2], spans[:, None, 1::2]
    return ((at - starts).clamp(max=0) + (at - ends + 1).clamp(min=0)).clamp(-_FARTHEST, _FARTHEST)


class SentenceEncoders(PairEncoder):
    """A pair's vector is the networks' vectors, joined."""

    def __init__(
        self, networks: Sequence[str], width: int, config: words.WordsConfig, source: Source
    ) -> None:
        super().__init__()
        self.tokenizer, table = words.load(config, source)
        self.width = len(networks) * width
        self.words = nn.Embedding(len(table), table.shape[1], _weight=table, _freeze=config.freeze)
        self.positions = nn.ModuleList(
            nn.Embedding(2 * (2 * _FARTHEST + 1), _POSITION_WIDTH) for _ in networks
        )
        inputs = table.shape[1] + 2 * _POSITION_WIDTH
        self.networks = nn.ModuleList(NETWORKS[name](inputs, width) for name in networks)

    def read(self, windows: Sequence[Window]) -> Tensor:
        texts = [window.ids for window in windows for _ in window.spans]
        spans = torch.from_numpy(np.concatenate([w.spans for w in windows])).to(self.device)
        rows = torch.tensor([_FARTHEST, 3 * _FARTHEST + 1], device=self.device)
        parts = []
        for chunk, ids, mask in padded_chunks(texts, _CHUNK_TOKENS, self.device):
            vectors, places = self.words(ids), distances(ids.shape[1], spans[chunk]) + rows
            outputs = []
            for positions, network in zip(self.positions, self.networks, strict=True):
                inputs = torch.cat([vectors, positions(places).flatten(2)], dim=-1)
                outputs.append(network(inputs * mask[..., None], mask.bool()).float())
            parts.append((chunk, torch.cat(outputs, dim=-1)))
        return in_order(parts)
