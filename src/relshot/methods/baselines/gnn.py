"""The graph network of Garcia and Bruna (2018): labels spread along learned edges."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from relshot.encoders.interface import Source
from relshot.methods.episodic import AnyEncoderMethod, QueryLoss, grouped, masked_softmax
from relshot.methods.interface import Classify, Network
from relshot.settings import Count


class GNNConfig(AnyEncoderMethod, frozen=True, tag="gnn"):
    layers: Count = 2
    hidden: Count = 48

    def build(self, source: Source) -> QueryLoss:
        return QueryLoss(GNN(self, source), self.rate, self.head_rate)


def graphs(vectors: Tensor, labels: Tensor, queries: Tensor, unknown: float) -> Tensor:
    """[episodes, queries, nodes, width + n_way]: the support with its labels, then one query."""
    support = torch.cat([vectors, labels], dim=-1)[:, None].expand(-1, queries.shape[1], -1, -1)
    last = functional.pad(queries, (0, labels.shape[-1]), value=unknown)
    return torch.cat([support, last[:, :, None]], dim=2)


def in_label_order(vectors: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """The support and its labels, relation by relation. Padding is zero in both."""
    both, real = grouped(torch.cat([vectors, labels], dim=-1), labels)
    both = (both * real[..., None]).flatten(1, 2)
    return both[..., : vectors.shape[-1]], both[..., vectors.shape[-1] :]


class GraphLayer(nn.Module):
    """Equations 2 and 3: an edge is an MLP of two nodes' absolute difference."""

    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.edge = nn.Sequential(nn.Linear(inputs, hidden), nn.LeakyReLU(), nn.Linear(hidden, 1))
        self.mix = nn.Linear(2 * inputs, outputs)

    def forward(self, nodes: Tensor, real: Tensor, last: int | None = None) -> Tensor:
        """The new features of all the nodes, or of the ``last`` ones."""
        own = nodes[..., -last:, :] if last else nodes
        others = ~torch.eye(nodes.shape[-2], dtype=torch.bool, device=nodes.device)
        scores = self.edge((own[..., None, :] - nodes[..., None, :, :]).abs())[..., 0]
        edges = masked_softmax(scores, real[..., None, :] & others[-own.shape[-2] :])
        mixed: Tensor = self.mix(torch.cat([own, edges @ nodes], dim=-1))
        return mixed


class GNN(Network):
    serves_extractors = False

    def __init__(self, config: GNNConfig, source: Source) -> None:
        super().__init__()
        self.encoder = config.pair_encoder(source)
        self.n_way = config.batch.ways
        first, hidden = self.encoder.width + self.n_way, config.hidden
        sizes = [first + hidden * n for n in range(config.layers + 1)]
        self.layers = nn.ModuleList(GraphLayer(size, hidden, hidden) for size in sizes[:-1])
        self.out = GraphLayer(sizes[-1], hidden, self.n_way)
        with torch.no_grad():
            # The output starts as a vote of the neighbours' labels. From a random start, the edges
            # and the vote each wait for the other to be learned.
            at = sizes[-1] + self.encoder.width
            self.out.mix.weight.zero_()[:, at : at + self.n_way] = 8 * torch.eye(self.n_way)

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        vectors, labels = in_label_order(vectors, labels)
        real = functional.pad(labels.any(-1), (0, 1), value=True)[:, None]

        def classify(queries: Tensor) -> Tensor:
            nodes = graphs(vectors, labels, queries, 1 / labels.shape[-1])
            for layer in self.layers:
                nodes = torch.cat([nodes, functional.leaky_relu(layer(nodes, real))], dim=-1)
            logits: Tensor = self.out(nodes, real, last=1)[:, :, 0]
            return logits

        return classify
