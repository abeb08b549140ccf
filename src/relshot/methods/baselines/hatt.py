"""Proto-HATT (Gao et al., 2019): attention over the support instances, and over the features."""

from torch import Tensor, nn

from relshot.encoders.interface import Source
from relshot.methods.episodic import AnyEncoderMethod, QueryLoss, grouped
from relshot.methods.interface import Classify, Network


class HattConfig(AnyEncoderMethod, frozen=True, tag="proto-hatt"):
    def build(self, source: Source) -> QueryLoss:
        return QueryLoss(Hatt(self, source), self.rate, self.head_rate)


def instance_attention(support: Tensor, queries: Tensor) -> Tensor:
    """[episodes, queries, n_way, n_shot], from projected support and queries."""
    return (support[:, None] * queries[:, :, None, None]).tanh().sum(-1).softmax(-1)


class Hatt(Network):
    serves_extractors = False

    def __init__(self, config: HattConfig, source: Source) -> None:
        super().__init__()
        self.encoder = config.pair_encoder(source)
        self.n_shot = shots = config.batch.shots
        self.project = nn.Linear(self.encoder.width, self.encoder.width)
        keep_shots = nn.ZeroPad2d((0, 0, (shots - 1) // 2, shots // 2))
        last = nn.Conv2d(64, 1, (shots, 1))
        nn.init.ones_(last.get_parameter("bias"))  # so that no feature starts switched off
        self.features = nn.Sequential(
            keep_shots,
            nn.Conv2d(1, 32, (shots, 1)),
            nn.ReLU(),
            keep_shots,
            nn.Conv2d(32, 64, (shots, 1)),
            nn.ReLU(),
            last,
            nn.ReLU(),
        )

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        support, _ = grouped(vectors, labels)
        n_episodes, n_way, _, width = support.shape
        weights = self.features(support.flatten(0, 1)[:, None]).view(n_episodes, 1, n_way, width)

        def classify(queries: Tensor) -> Tensor:
            shares = instance_attention(self.project(support), self.project(queries))
            means = (shares.transpose(1, 2) @ support).transpose(1, 2)
            distances: Tensor = (weights * (means - queries[:, :, None]).square()).sum(-1)
            return -distances

        return classify
