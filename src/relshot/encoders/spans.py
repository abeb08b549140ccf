"""A transformer that reads each sentence once, however many pairs it holds."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from relshot.adaptation.one_pass import ENTITIES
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
    """A row is a unit vector of ``width``, then as many numbers for the two spans."""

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
        pools = {}
        for chunk, states, attention, _ in self._run([self._blank(w) for w in windows]):
            for index, own, maps in zip(chunk, states, attention, strict=True):
                window, n = windows[index], len(windows[index].ids)
                entities, pairs = np.unique(
                    window.spans.reshape(-1, 2), axis=0, return_inverse=True
                )
                places = (
                    torch.from_numpy(a.reshape(-1, 2)).to(own.device) for a in (entities, pairs)
                )
                pools[index] = self.head.pool(own[:n], maps[:, :n, :n], *places)
        pooled, links = zip(*(pools[index] for index in range(len(windows))), strict=True)
        joined = torch.cat(pooled)
        spans = functional.normalize(
            joined[:, : self.width].float().view(len(joined), 2, -1), dim=-1
        )
        return torch.cat(
            [self.head(joined, torch.cat(links)), ENTITIES / 2**0.5 * spans.flatten(1)], 1
        )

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
