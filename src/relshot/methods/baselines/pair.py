"""BERT-PAIR (Gao et al., 2019): a query joined with each support sentence, and judged as a pair."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import torch
from torch import Tensor, nn

from relshot.encoders.deferred import Deferred
from relshot.encoders.interface import Source
from relshot.encoders.markers import MarkerEncoder, mark
from relshot.errors import RelshotError
from relshot.methods.batches import EpisodeBatch
from relshot.methods.episodic import QueryLoss, TransformerMethod, prototypes
from relshot.methods.interface import Classify, Loss, Network, cross_entropy
from relshot.settings import Rate


class PairConfig(TransformerMethod, frozen=True, tag="bert-pair"):
    none_weight: Rate = 0.5

    def build(self, source: Source) -> "PairLoss":
        return PairLoss(self, source)


def pair_logits(scores: Tensor, labels: Tensor) -> Tensor:
    """From different and same scores [episodes, queries, instances, 2], with none last.

    A relation has its mean same-score. None has the least of the relations' different-scores.
    """
    different, same = prototypes(scores, labels[:, None]).unbind(-1)
    return torch.cat([same, different.amin(-1, keepdim=True)], dim=-1)


class Pair(Network):
    encoder: Deferred
    cached = serves_extractors = False
    knows_none = True

    def __init__(self, config: PairConfig, source: Source) -> None:
        super().__init__()
        inner = MarkerEncoder(config.encoder, source)
        if config.encoder.window > (most := inner.longest // 2 - 4):
            raise RelshotError(f"`window` can be {most} tokens at most, since two are joined")
        self.encoder, self._read = Deferred(inner), inner.openings
        hidden = inner.width // 2
        self.judge = nn.Sequential(nn.Linear(hidden, hidden), nn.Tanh(), nn.Linear(hidden, 2))

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        return lambda queries: pair_logits(self.scores(vectors, labels, queries), labels)

    def scores(self, rows: Tensor, labels: Tensor, queries: Tensor) -> Tensor:
        real = labels.any(-1)
        texts = []
        for support, kept, asked in zip(rows, real, queries, strict=True):
            sides = [self.encoder.windows_of(side) for side in (asked, support[kept])]
            marked = [[mark(w.ids, w.spans[0]) for w in side] for side in sides]
            texts += [np.concatenate([shown, query[1:]]) for query, shown in product(*marked)]
        found = self.judge(self._read(texts)).float()
        scores: Tensor = found.new_zeros(*queries.shape[:2], real.shape[1], 2)
        scores[real[:, None].expand(scores.shape[:3])] = found
        return scores


class PairLoss(QueryLoss):
    """Each query is also asked without its own relation, and its answer is then none."""

    model: Pair

    def __init__(self, config: PairConfig, source: Source) -> None:
        super().__init__(Pair(config, source), config.rate, config.head_rate)
        self.none_weight = config.none_weight

    def losses(self, batch: EpisodeBatch) -> Iterator[Loss]:
        support, queries = batch.split(self.model.encoder(batch.passages))
        labels, answers = batch.labels()
        scores = self.model.scores(support, labels, queries)
        loss = cross_entropy(
            pair_logits(scores, labels).float(), nn.functional.pad(answers, (0, 1))
        )
        different, same = prototypes(scores, labels[:, None]).float().unbind(-1)
        none = (different + 1e4 * answers).amin(-1, keepdim=True)
        unlisted = -torch.cat([same - 1e4 * answers, none], dim=-1).log_softmax(-1)[..., -1].mean()
        yield Loss("model", loss + self.none_weight * unlisted)
