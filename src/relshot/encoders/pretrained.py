"""A Hugging Face encoder that reads each sentence once, however many pairs it holds."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import msgspec
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from relshot.encoders.pairs import PairHead
from relshot.errors import RelshotError
from relshot.text.passages import Passage
from relshot.text.windows import Ints, Tokenizer, Window

Rate = Annotated[float, msgspec.Meta(ge=0, le=1)]
Count = Annotated[int, msgspec.Meta(ge=1)]


class EncoderConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str = "sentence-transformers/all-MiniLM-L6-v2"
    window: Annotated[int, msgspec.Meta(ge=8)] = 256
    hidden: Count = 512
    dropout: Rate = 0.1
    blank_rate: Rate = 0.0
    freeze_embeddings: bool = True
    chunk_tokens: Count = 640


class Backbone(nn.Module):
    """The transformer, giving its last states and all of its attention maps."""

    def __init__(self, transformer: nn.Module) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        output = self.transformer(input_ids=ids, attention_mask=mask, output_attentions=True)
        return output.last_hidden_state, torch.cat(output.attentions, dim=1)


def pool_description(states: Tensor, mask: Tensor) -> Tensor:
    """The first token's state joined with the mean of the others (HDN, section 3.2)."""
    rest = mask[:, 1:, None].float()
    return torch.cat([states[:, 0], (states[:, 1:] * rest).sum(1) / rest.sum(1)], dim=-1)


class SpanEncoder(nn.Module):
    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        try:
            tokenizer = AutoTokenizer.from_pretrained(config.name)
            transformer = AutoModel.from_pretrained(
                config.name, attn_implementation="eager", use_safetensors=True, dtype=torch.float32
            )
        except (OSError, ValueError) as error:
            cause = str(error).splitlines()[0]
            raise RelshotError(f"cannot load the encoder: {cause}", config.name) from None
        shape = transformer.config
        if config.window > shape.max_position_embeddings:
            cause = f"reads {shape.max_position_embeddings} tokens at most; lower `window`"
            raise RelshotError(cause, config.name)
        for name, module in transformer.named_modules():
            if isinstance(module, nn.Dropout):
                # The maps are inputs of the pair head, so they must not be thinned.
                on_maps = name.endswith(("self.dropout", "attention.dropout", "attn.dropout"))
                module.p = 0.0 if on_maps else config.dropout
        transformer.get_input_embeddings().requires_grad_(not config.freeze_embeddings)
        self.config = config
        self.width = 2 * shape.hidden_size
        self.tokenizer = Tokenizer(tokenizer.backend_tokenizer.to_str(), config.window)
        self.pad_id, self.mask_id = tokenizer.pad_token_id, tokenizer.mask_token_id
        self.backbone = Backbone(transformer)
        n_maps = shape.num_hidden_layers * shape.num_attention_heads
        self.head = PairHead(shape.hidden_size, n_maps, config.hidden)

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        """Unit vectors [pairs, width], in the order of the passages and their pairs."""
        windows, seen = [], 0
        for passage in passages:
            windows += [w._replace(rows=w.rows + seen) for w in self.tokenizer.windows(passage)]
            seen += len(passage.pairs)
        vectors, rows = [], []
        for chunk, states, attention, mask in self._read([self._blank(w) for w in windows]):
            spans = pad_sequence([torch.from_numpy(windows[i].spans) for i in chunk], True)
            spans = spans.to(states.device)
            pooled, links = self.head.pool(states, attention, mask, spans)
            real = spans[..., 1] > 0
            vectors.append(self.head(pooled[real], links[real]))
            rows += [windows[i].rows for i in chunk]
        return torch.cat(vectors)[torch.from_numpy(np.concatenate(rows).argsort())]

    def describe(self, descriptions: Sequence[str]) -> Tensor:
        """[descriptions, width]."""
        vectors, rows = [], []
        for chunk, states, _, mask in self._read(
            [self.tokenizer(text).wrapped() for text in descriptions]
        ):
            vectors.append(pool_description(states, mask))
            rows += chunk
        return torch.cat(vectors)[torch.tensor(rows).argsort()]

    def _blank(self, window: Window) -> Ints:
        """In training, hide some entities, so that the words around them have to tell."""
        if not (self.training and self.config.blank_rate):
            return window.ids
        ids = window.ids.copy()
        spans = np.unique(window.spans.reshape(-1, 2), axis=0)
        for start, end in spans[torch.rand(len(spans)).numpy() < self.config.blank_rate]:
            ids[start:end] = self.mask_id
        return ids

    def _read(self, texts: list[Ints]) -> Iterator[tuple[list[int], Tensor, Tensor, Tensor]]:
        """Run texts of like length together, since padding costs as much as words do."""
        chunks: list[list[int]] = [[]]
        for index in sorted(range(len(texts)), key=lambda i: len(texts[i])):
            if chunks[-1] and (len(chunks[-1]) + 1) * len(texts[index]) > self.config.chunk_tokens:
                chunks.append([])
            chunks[-1].append(index)
        device = self.head.norm.weight.device
        for chunk in chunks:
            rows = [torch.from_numpy(texts[i]) for i in chunk]
            ids = pad_sequence(rows, True, self.pad_id).to(device)
            mask = pad_sequence([torch.ones_like(row) for row in rows], True).to(device)
            states, attention = self.backbone(ids, mask)
            yield chunk, states, attention, mask
