"""REGRAB (Qu et al., 2020): prototypes sampled from a posterior whose prior is a relation graph."""

import math
import zlib
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from relshot.encoders.interface import Source
from relshot.encoders.markers import MarkerEncoder
from relshot.formats import fewrel
from relshot.formats.relation_graph import read_graph
from relshot.methods.episodic import QueryLoss, TransformerMethod, prototypes
from relshot.methods.interface import Classify, Network
from relshot.settings import Count, Natural, Positive, Rate
from relshot.text.passages import description_text


class RegrabConfig(TransformerMethod, frozen=True, tag="regrab"):
    graph: str = "relation-graph"
    descriptions: str = "fewrel/pid2name.json"
    """A relation finds its node by its description, so this must be the file that episodes use."""
    samples: Count = 10
    langevin_steps: Natural = 5
    step_size: Rate = 0.1
    temperature: Positive = 10.0
    noise_seed: Natural = 0

    def build(self, source: Source) -> QueryLoss:
        return QueryLoss(Regrab(self, source), self.rate, self.head_rate)


def langevin(
    rows: Tensor,
    prior: Tensor,
    vectors: Tensor,
    labels: Tensor,
    noise: Tensor,
    config: RegrabConfig,
) -> Tensor:
    """Half a step up the log posterior, plus noise. The likelihood's slope takes no gradient."""
    real = labels.sum(-1, keepdim=True)
    error = labels - real * (vectors @ rows.mT / config.temperature).softmax(-1)
    slope = (error.mT @ vectors).detach() / real.sum(-2, keepdim=True).clamp(min=1)
    return (
        rows + config.step_size / 2 * (slope + prior - rows) + math.sqrt(config.step_size) * noise
    )


def _key(description: str) -> int:
    return zlib.crc32(description.encode())


class Regrab(Network):
    nodes: Tensor
    keys: Tensor

    def __init__(self, config: RegrabConfig, source: Source) -> None:
        super().__init__()
        self.config = config
        self.encoder = MarkerEncoder(config.encoder, source)
        if source.saved:
            nodes, keys = source.tensor("nodes"), source.tensor("keys")
        else:
            names = fewrel.read_descriptions(source.data / config.descriptions)
            labels, spread = read_graph(source.data / config.graph)
            nodes = torch.from_numpy(spread)
            keys = torch.tensor([_key(description_text(*names.get(n, (n, "")))) for n in labels])
        self.register_buffer("nodes", nodes)
        self.register_buffer("keys", keys)
        self.prior = nn.Linear(nodes.shape[1], self.encoder.width)

    def generate(self, descriptions: Sequence[str]) -> Tensor:
        """The prior's mean, which is zero for a relation outside the graph."""
        wanted = torch.tensor([_key(text) for text in descriptions], device=self.keys.device)
        found, node = (wanted[:, None] == self.keys).max(dim=1)
        rows: Tensor = self.prior(self.nodes[node]).tanh() * found[:, None]
        return rows

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        """Outside training, every episode draws the same seeded noise."""
        config = self.config
        background = prototypes(vectors, labels.sum(-1, keepdim=True))
        rows = (prototypes(vectors, labels) - background + descriptions)[None]
        seeded = None if self.training else torch.Generator().manual_seed(config.noise_seed)
        for _ in range(config.langevin_steps):
            noise = torch.randn(config.samples, 1, *rows.shape[-2:], generator=seeded).to(rows)
            # Opposite draws cancel in the mean, so few samples are enough.
            half = noise[: (config.samples + 1) // 2]
            noise = torch.cat([half, -half])[: config.samples]
            rows = langevin(rows, descriptions, vectors, labels, noise, config)

        def classify(queries: Tensor) -> Tensor:
            logits = queries @ rows.mT / config.temperature
            return logits.log_softmax(-1).logsumexp(0) + logits.logsumexp(-1, True).mean(0)

        return classify
