"""A transformer that reads each pair with four entity markers (HDN, section 3.2)."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from relshot.encoders import pretrained
from relshot.encoders.interface import PairEncoder, Source, in_order, padded_chunks
from relshot.text.windows import Ints, Window

HEAD_START, HEAD_END, TAIL_START, TAIL_END = _MARKERS = (-1, -2, -3, -4)
"""Markers have ids of their own below zero, so no text can spell one."""


def mark(ids: Ints, spans: Ints) -> Ints:
    """Insert the markers. Where two meet, one entity ends before the other starts."""
    order = np.lexsort(np.stack([[1, 0, 1, 0], spans]))
    return np.insert(ids, spans[order], np.array(_MARKERS)[order])


def at_markers(states: Tensor, texts: Sequence[Ints]) -> Tensor:
    """The pair vectors, from the states [texts, tokens, hidden] of marked texts."""
    places = [
        [int((ids == marker).argmax()) for marker in (HEAD_START, TAIL_START)] for ids in texts
    ]
    return states[torch.arange(len(texts))[:, None], torch.tensor(places)].flatten(1)


class MarkerEncoder(PairEncoder):
    """A pair is the states of its two start markers, joined."""

    def __init__(self, config: pretrained.PretrainedConfig, source: Source) -> None:
        super().__init__()
        self.tokenizer, self.transformer, self.mask_id = pretrained.load(config, source)
        self.width = 2 * self.transformer.config.hidden_size
        self.longest: int = self.transformer.config.max_position_embeddings - 2
        words = self.transformer.get_input_embeddings().weight.detach()
        noise = torch.randn(len(_MARKERS), words.shape[1])
        self.markers = nn.Parameter(words.mean(0) + words.std(0) * noise)

    def files(self) -> dict[str, bytes]:
        return super().files() | {"config.json": self.transformer.config.to_json_string().encode()}

    def read(self, windows: Sequence[Window]) -> Tensor:
        return self.layers(windows, every=False)[:, 0]

    def layers(self, windows: Sequence[Window], every: bool = True) -> Tensor:
        """[pairs, layers, width]: from every layer, or from the last alone."""
        parts = []
        texts = [mark(window.ids, spans) for window in windows for spans in window.spans]
        for chunk, ids, _, states in self._run(texts, every):
            ends = [states[ids == marker] for marker in (HEAD_START, TAIL_START)]
            parts.append((chunk, torch.cat(ends, dim=-1).float()))
        return in_order(parts)

    def describe(self, descriptions: Sequence[str]) -> Tensor:
        """[descriptions, width]."""
        runs = self._run([self.tokenizer(text).wrapped() for text in descriptions], every=False)
        return in_order([(c, pretrained.pool_description(s[:, :, 0], m)) for c, _, m, s in runs])

    def tokens(self, texts: list[Ints]) -> Tensor:
        """[texts, tokens, hidden], zero past each text's end."""
        longest = max(map(len, texts))
        return in_order(
            [
                (
                    chunk,
                    pad(
                        states[:, :, 0].float() * mask[..., None], (0, 0, 0, longest - ids.shape[1])
                    ),
                )
                for chunk, ids, mask, states in self._run(texts, every=False)
            ]
        )

    def openings(self, texts: list[Ints]) -> Tensor:
        """[texts, hidden]: the state of each text's first token."""
        return in_order([(c, states[:, 0, 0]) for c, _, _, states in self._run(texts, every=False)])

    def _run(
        self, texts: list[Ints], every: bool
    ) -> Iterator[tuple[list[int], Tensor, Tensor, Tensor]]:
        """Chunks with their ids, mask and states [texts, tokens, layers, hidden]."""
        for chunk, ids, mask in padded_chunks(texts, pretrained.CHUNK_TOKENS, self.device):
            words = self.transformer.get_input_embeddings()(ids.clamp(min=0))
            markers = nn.functional.embedding((-1 - ids).clamp(min=0), self.markers)
            closing = (ids == int(texts[0][-1])).long()
            second = {"token_type_ids": (closing.cumsum(1) - closing).clamp(max=1)}
            output = self.transformer(
                inputs_embeds=torch.where(ids[..., None] < 0, markers, words),
                attention_mask=mask,
                output_hidden_states=every,
                **(second if getattr(self.transformer.config, "type_vocab_size", 1) > 1 else {}),
            )
            states = output.hidden_states[1:] if every else [output.last_hidden_state]
            yield chunk, ids, mask, torch.stack(states, dim=2)
