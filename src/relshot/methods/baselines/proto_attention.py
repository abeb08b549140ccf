"""Proto_atten (Lin et al.): a prototypical network under the ensemble's feature attention."""

from torch import Tensor

from relshot.encoders.interface import Source
from relshot.methods.ensemble import metrics
from relshot.methods.episodic import AnyEncoderMethod, QueryLoss, prototypes
from relshot.methods.interface import Classify, Network
from relshot.settings import Positive


class ProtoAttentionConfig(AnyEncoderMethod, frozen=True, tag="proto-attention"):
    xi: Positive = 0.1

    def build(self, source: Source) -> QueryLoss:
        return QueryLoss(ProtoAttention(self, source), self.rate)


class ProtoAttention(Network):
    def __init__(self, config: ProtoAttentionConfig, source: Source) -> None:
        super().__init__()
        self.config = config
        self.encoder = config.pair_encoder(source)

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        weights = metrics.attention(metrics.spread(vectors, labels), self.config.xi)
        return metrics.euclidean(prototypes(vectors, labels), weights)
