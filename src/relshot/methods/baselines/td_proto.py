"""TD-Proto (Yang et al., 2020): a relation's description picks words from the sentence and from
the entities' descriptions, and a gate joins the two."""

from collections.abc import Sequence

import msgspec
import numpy as np
import torch
from torch import Tensor, nn

from relshot.encoders.interface import Source
from relshot.encoders.states import StateEncoder
from relshot.formats.files import load_json
from relshot.methods.episodic import QueryLoss, TransformerMethod, grouped, masked_softmax
from relshot.methods.interface import Classify, Network
from relshot.settings import Count
from relshot.text.windows import Ints, Window

_FILE = "entities.json"


class TDProtoConfig(TransformerMethod, frozen=True, tag="td-proto"):
    tokens: Count = 64
    entity_tokens: Count = 24
    entity_descriptions: str | None = None
    """A JSON file from names to descriptions. An entity that it lacks is described by its name."""

    def build(self, source: Source) -> QueryLoss:
        return QueryLoss(TDProto(self, source), self.rate, self.head_rate)


class _Encoder(StateEncoder):
    """After the sentence's states come those of the two entities' descriptions."""

    def __init__(self, config: TDProtoConfig, source: Source) -> None:
        super().__init__(config.encoder, source, config.tokens)
        self.entity_tokens, self.about = config.entity_tokens, {}
        if config.entity_descriptions:
            path = (
                source.saved / _FILE if source.saved else source.data / config.entity_descriptions
            )
            self.about = load_json(path, dict[str, str], "JSON from names to descriptions")
        self._texts = {
            self.tokenizer(name).ids.tobytes(): text for name, text in self.about.items()
        }

    def files(self) -> dict[str, bytes]:
        return super().files() | {_FILE: msgspec.json.encode(self.about)}

    def read(self, windows: Sequence[Window]) -> Tensor:
        texts = [self._entities(window.ids, spans) for window in windows for spans in window.spans]
        states = self.flat(self.tokens(texts), self.entity_tokens)
        return torch.cat([super().read(windows), states], dim=-1)

    def _entities(self, ids: Ints, spans: Ints) -> Ints:
        parts = [ids[:1]]
        for name in (ids[start:end] for start, end in spans.reshape(2, 2)):
            text = self._texts.get(name.tobytes())
            parts += [
                (self.tokenizer(text).ids if text else name)[: self.entity_tokens // 2],
                ids[-1:],
            ]
        return np.concatenate(parts)


def attend(states: Tensor, guides: Tensor) -> Tensor:
    """States [..., tokens, hidden] as each of the guides [..., guides, hidden] sees them."""
    scores = guides @ states.mT / states.shape[-1] ** 0.5
    return masked_softmax(scores, states.any(-1)[..., None, :]) @ states


class TDProto(Network):
    encoder: _Encoder
    serves_extractors = False

    def __init__(self, config: TDProtoConfig, source: Source) -> None:
        super().__init__()
        self.encoder, self.tokens = _Encoder(config, source), config.tokens
        hidden = self.encoder.hidden
        self.guide, self.gate = nn.Linear(2 * hidden, hidden), nn.Linear(2 * hidden, hidden)

    def generate(self, descriptions: Sequence[str]) -> Tensor:
        guides: Tensor = self.guide(self.encoder.split(self.encoder.describe(descriptions))[0])
        return guides

    def informed(self, rows: Tensor, guides: Tensor) -> Tensor:
        """[..., guides, width]: the pair's vector, then the gated sentence and entities."""
        vectors, states = self.encoder.split(rows)
        sentence = attend(states[..., : self.tokens, :], guides)
        entities = attend(states[..., self.tokens :, :], guides + sentence)
        gate = self.gate(torch.cat([sentence, entities], dim=-1)).sigmoid()
        repeated = vectors[..., None, :].expand(*sentence.shape[:-1], -1)
        return torch.cat([repeated, gate * sentence + (1 - gate) * entities], dim=-1)

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        rows, real = grouped(vectors, labels)
        support = self.informed(rows, descriptions[:, :, None, None])[:, :, :, 0]
        means = (real[..., None] * support).sum(2) / real.sum(-1, keepdim=True)
        return lambda queries: (
            -(self.informed(queries, descriptions[:, None]) - means[:, None]).square().sum(-1)
        )
