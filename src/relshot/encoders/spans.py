"""A transformer that reads each sentence once, however many pairs it holds."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from relshot.encoders import pretrained
from relshot.encoders.interface import PairEncoder, Source, in_order, padded_chunks
from relshot.encoders.pairs import PairHead
from relshot.settings import Count, Rate
from relshot.text.windows import Ints, Window


class SpanConfig(pretrained.PretrainedConfig, frozen=True):
    hidden: Count = 512
    blank_rate: Rate = 0.0


class Backbone(nn.Module):
    """The transformer, giving its last states and all of its attention maps."""

    def __init__(self, transformer: nn.Module) -> None:
        super().__init__()
        self.transformer = transformer
        for name, module in transformer.named_modules():
            # The maps are inputs of the pair head, so they must not be thinned.
            on_maps = name.endswith(("self.dropout", "attention.dropout", "attn.dropout"))
            if isinstance(module, nn.Dropout) and on_maps:
                module.p = 0.0

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        output = self.transformer(input_ids=ids, attention_mask=mask, output_attentions=True)
        return output.last_hidden_state, torch.cat(output.attentions, dim=1)


class SpanEncoder(PairEncoder):
    """Its vectors have unit length."""

    def __init__(self, config: SpanConfig, source: Source) -> None:
        super().__init__()
        loaded = pretrained.load(config, source, attn_implementation="eager")
        self.tokenizer, transformer, self.mask_id = loaded
        shape = transformer.config
        self.config = config
        self.width = 2 * shape.hidden_size
        self.backbone = Backbone(transformer)
        n_maps = shape.num_hidden_layers * shape.num_attention_heads
        self.head = PairHead(shape.hidden_size, n_maps, config.hidden)

    def read(self, windows: Sequence[Window]) -> Tensor:
        ends = np.cumsum([len(window.spans) for window in windows]).tolist()
        parts = []
        for chunk, states, attention, mask in self._run([self._blank(w) for w in windows]):
            spans = pad_sequence([torch.from_numpy(windows[i].spans) for i in chunk], True)
            spans = spans.to(states.device)
            pooled, links = self.head.pool(states, attention, mask, spans)
            real = spans[..., 1] > 0
            rows = [row for i in chunk for row in range(ends[i] - len(windows[i].spans), ends[i])]
            parts.append((rows, self.head(pooled[real], links[real])))
        return in_order(parts)

    def describe(self, descriptions: Sequence[str]) -> Tensor:
        """[descriptions, width]."""
        runs = self._run([self.tokenizer(text).wrapped() for text in descriptions])
        return in_order([(c, pretrained.pool_description(s, mask)) for c, s, _, mask in runs])

    def _blank(self, window: Window) -> Ints:
        """In training, hide some entities, so that the words around them have to tell."""
        if not (self.training and self.config.blank_rate):
            return window.ids
        ids = window.ids.copy()
        spans = np.unique(window.spans.reshape(-1, 2), axis=0)
        for start, end in spans[torch.rand(len(spans)).numpy() < self.config.blank_rate]:
            ids[start:end] = self.mask_id
        return ids

    def _run(self, texts: list[Ints]) -> Iterator[tuple[list[int], Tensor, Tensor, Tensor]]:
        for chunk, ids, mask in padded_chunks(texts, pretrained.CHUNK_TOKENS, self.device):
            states, attention = self.backbone(ids, mask)
            yield chunk, states, attention, mask
