"""SNAIL (Mishra et al., 2018): the support and then the query, read as one sequence."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from relshot.encoders.interface import Source
from relshot.methods.baselines.gnn import graphs, in_label_order
from relshot.methods.episodic import AnyEncoderMethod, QueryLoss
from relshot.methods.interface import Classify, Network
from relshot.settings import Count


class SnailConfig(AnyEncoderMethod, frozen=True, tag="snail"):
    filters: Count = 128
    attention: tuple[tuple[Count, Count], ...] = ((64, 32), (256, 128), (512, 256))
    """The key and value sizes of each attention block. Convolutions lie between the blocks."""

    def build(self, source: Source) -> QueryLoss:
        return QueryLoss(Snail(self, source), self.rate, self.head_rate)


class DenseBlock(nn.Module):
    """A gated causal convolution over each step and the one ``dilation`` before it."""

    def __init__(self, inputs: int, filters: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.linear = nn.Linear(2 * inputs, 2 * filters)

    def forward(self, steps: Tensor) -> Tensor:
        earlier = functional.pad(steps, (0, 0, self.dilation, 0))[:, : steps.shape[1]]
        value, gate = self.linear(torch.cat([earlier, steps], dim=-1)).chunk(2, dim=-1)
        return torch.cat([steps, value.tanh() * gate.sigmoid()], dim=-1)


class AttentionBlock(nn.Module):
    """Each step reads those before it. Keys and queries share a layer, as in FewRel's toolkit."""

    def __init__(self, inputs: int, keys: int, values: int) -> None:
        super().__init__()
        self.keys, self.values = nn.Linear(inputs, keys), nn.Linear(inputs, values)

    def forward(self, steps: Tensor) -> Tensor:
        keys = functional.layer_norm(self.keys(steps), [self.keys.out_features])
        read = functional.scaled_dot_product_attention(
            keys[:, 1:], keys[:, :-1], self.values(steps[:, :-1]), is_causal=True
        )
        return torch.cat([steps, functional.pad(read, (0, 0, 1, 0))], dim=-1)


class Snail(Network):
    serves_extractors = False

    def __init__(self, config: SnailConfig, source: Source) -> None:
        super().__init__()
        self.encoder = config.pair_encoder(source)
        self.n_way, self.n_shot = ways, shots = config.batch.ways, config.batch.shots
        width, self.blocks = self.encoder.width + ways, nn.Sequential()
        for number, (keys, values) in enumerate(config.attention):
            for power in range(math.ceil(math.log2(ways * shots + 1)) if number else 0):
                self.blocks.append(DenseBlock(width, config.filters, 2**power))
                width += config.filters
            self.blocks.append(AttentionBlock(width, keys, values))
            width += values
        self.out = nn.Linear(width, ways)

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        vectors, labels = in_label_order(vectors, labels)
        labels = labels * vectors.shape[-1] ** 0.5  # or they are lost among the vector's features

        def classify(queries: Tensor) -> Tensor:
            sequences = graphs(vectors, labels, queries, 0).flatten(0, 1)
            logits = self.out(self.blocks(sequences)[:, -1])
            return torch.unflatten(logits, 0, queries.shape[:2])

        return classify
