"""What the methods that train on FewRel's episodes share."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from relshot.encoders.interface import PairEncoder, Source
from relshot.encoders.markers import MarkerEncoder
from relshot.encoders.pretrained import PretrainedConfig
from relshot.encoders.sentences import SentenceEncoders
from relshot.encoders.words import WordsConfig
from relshot.methods.batches import EpisodeBatch, EpisodesConfig
from relshot.methods.interface import Loss, Network, Objective, cross_entropy, full_precision
from relshot.settings import Rate, Settings

_CNN_WIDTH = 230


class TransformerMethod(Settings, frozen=True, tag_field="name"):
    encoder: PretrainedConfig = PretrainedConfig()
    batch: EpisodesConfig = EpisodesConfig()
    rate: Rate = 1e-5
    head_rate: Rate | None = None
    """For the weights outside the encoder. The default is ``rate``."""


class AnyEncoderMethod(TransformerMethod, frozen=True):
    words: WordsConfig | None = None
    """A CNN over these word vectors takes the transformer's place."""

    def pair_encoder(self, source: Source) -> PairEncoder:
        if self.words:
            return SentenceEncoders(["cnn"], _CNN_WIDTH, self.words, source)
        return MarkerEncoder(self.encoder, source)


def prototypes(vectors: Tensor, labels: Tensor) -> Tensor:
    """[..., n_way, width]: each relation's mean."""
    return labels.mT @ vectors / labels.sum(-2)[..., None].clamp(min=1e-9)


def grouped(vectors: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """Each relation's instances in order, [episodes, n_way, n_shot, width], and which are real."""
    member = (labels.mT > 0).float()
    real, rows = member.sort(dim=-1, descending=True, stable=True)
    n_shot = int(member.sum(-1).max())
    episodes = torch.arange(len(vectors), device=vectors.device)[:, None, None]
    return vectors[episodes, rows[..., :n_shot]], real[..., :n_shot] > 0


def masked_softmax(scores: Tensor, real: Tensor) -> Tensor:
    """Over the last axis. A row with nothing real is all zeros."""
    return scores.masked_fill(~real, -1e9).softmax(-1) * real


class QueryLoss(Objective[EpisodeBatch]):
    """One loss on the queries of each episode."""

    def __init__(self, model: Network, rate: float, head_rate: float | None = None) -> None:
        super().__init__()
        self.model, self.rate = model, rate
        self.head_rate = rate if head_rate is None else head_rate

    def parameter_groups(self) -> dict[str, list[dict[str, Any]]]:
        encoder = list(self.model.encoder.parameters())
        inside = set(map(id, encoder))
        head = [parameter for parameter in self.parameters() if id(parameter) not in inside]
        groups = [{"params": encoder, "lr": self.rate}, {"params": head, "lr": self.head_rate}]
        return {"model": [group for group in groups if group["params"]]}

    def losses(self, batch: EpisodeBatch) -> Iterator[Loss]:
        support, queries = batch.split(self.model.encoder(batch.passages))
        rows = self.model.generate(batch.descriptions).to(support.device)[batch.described]
        labels, answers = batch.labels()
        with full_precision(support):
            loss = self.loss(support, labels, rows.float(), queries, answers)
        yield Loss("model", loss)

    def loss(
        self, support: Tensor, labels: Tensor, rows: Tensor, queries: Tensor, answers: Tensor
    ) -> Tensor:
        return cross_entropy(self.model.classifier(support, labels, rows)(queries), answers)
