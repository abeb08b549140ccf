"""HDN's two-step training (Zhang et al., 2023, sections 3.3 and 3.4), and its ablations."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from relshot.encoders.interface import Source
from relshot.errors import RelshotError
from relshot.methods.batches import EpisodeBatch, EpisodesConfig
from relshot.methods.hdn.aligner import Aligner, Average
from relshot.methods.hdn.model import HDN, ModelConfig
from relshot.methods.interface import Loss, Objective, cross_entropy, full_precision
from relshot.settings import Positive, Rate

_SHARED_ROWS = 1024


class HDNConfig(ModelConfig, frozen=True, tag="hdn", tag_field="name"):
    batch: EpisodesConfig = EpisodesConfig()
    two_step: bool = True
    beta: Rate = 0.1
    """At 0 there is no aligner."""
    average_rate: Rate = 0.01
    """At 1 the aligner's keys come from the encoder itself."""
    aligner_temperature: Positive = 0.1
    encoder_rate: Rate = 1e-5
    generator_rate: Rate = 1e-5
    aligner_rate: Rate = 4e-5

    def build(self, source: Source) -> "HDNLoss":
        return HDNLoss(self, source)


class HDNLoss(Objective[EpisodeBatch]):
    model: HDN

    def __init__(self, config: HDNConfig, source: Source) -> None:
        super().__init__()
        self.config = config
        self.model = HDN(config, source)
        width = self.model.encoder.width
        self.aligner = Aligner(width, config.aligner_temperature)
        averaged = config.beta and config.average_rate < 1
        self.average = Average(self.model.encoder, config.average_rate) if averaged else None
        # With no generator, one classifier over all training relations serves every episode.
        self.shared = nn.Parameter(
            torch.zeros(0 if self.model.describes else _SHARED_ROWS, width + 1)
        )

    def parameter_groups(self) -> dict[str, list[dict[str, Any]]]:
        config = self.config
        encoder = {"params": list(self.model.encoder.parameters()), "lr": config.encoder_rate}
        aligner = {"params": list(self.aligner.parameters()), "lr": config.aligner_rate}
        if self.model.describes:
            top = {"params": list(self.model.generator.parameters()), "lr": config.generator_rate}
        else:
            top = {"params": [self.shared], "lr": config.tuning.rate}
        if config.two_step:
            return {"aligner": [aligner], "model": [encoder, top]}
        return {"model": [encoder, top, aligner]}

    def losses(self, batch: EpisodeBatch) -> Iterator[Loss]:
        config, model = self.config, self.model
        vectors = model.encoder(batch.passages)
        rows = self._rows(batch)
        support, queries = batch.split(vectors)
        labels, answers = batch.labels()
        keys = self.average(batch.passages) if self.average else vectors.detach()
        support_keys, query_keys = batch.split(keys)
        same = labels @ answers.mT > 0

        if config.two_step and config.beta:  # step 1 (equations 4 and 5), the encoder frozen
            yield Loss("aligner", self._align(support.detach(), query_keys, same))
        with full_precision(vectors):
            if config.two_step:  # step 1's tuning, then step 2 (equation 3)
                loss = cross_entropy(model.classifier(support, labels, rows)(queries), answers)
            else:
                logits = model.inputs(torch.cat([support, queries], dim=1)) @ rows.mT
                loss = cross_entropy(logits, torch.cat([labels, answers], dim=1))
        if config.beta:  # equations 6 and 7
            loss = loss + config.beta * self._align(queries, support_keys, same.mT)
        yield Loss("model", loss)

    def after_step(self) -> None:
        if self.average:
            self.average.follow(self.model.encoder)

    def _rows(self, batch: EpisodeBatch) -> Tensor:
        """The classifiers before tuning: [episodes, n_way, width + 1]."""
        if self.model.describes:
            return self.model.generate(batch.descriptions)[batch.described]
        if batch.relations.max() >= _SHARED_ROWS:
            raise RelshotError(f"a shared classifier holds {_SHARED_ROWS} relations at most")
        return self.shared[batch.relations]

    def _align(self, anchors: Tensor, keys: Tensor, same: Tensor) -> Tensor:
        unit = [functional.normalize(vectors, dim=-1) for vectors in (anchors, keys)]
        loss: Tensor = self.aligner(*unit, same, torch.ones_like(same))
        return loss
