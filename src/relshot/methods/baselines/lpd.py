"""Label prompt dropout (Zhang and Lu, 2022): a support sentence is read after its description."""

from collections.abc import Iterator
from dataclasses import replace

import torch
from torch import Tensor

from relshot.encoders.interface import Source
from relshot.encoders.markers import MarkerEncoder
from relshot.methods.batches import EpisodeBatch
from relshot.methods.episodic import QueryLoss, TransformerMethod, prototypes
from relshot.methods.interface import Classify, Loss, Network
from relshot.settings import Rate
from relshot.text.passages import prompted


class LPDConfig(TransformerMethod, frozen=True, tag="lpd"):
    prompt_dropout: Rate = 0.4

    def build(self, source: Source) -> "PromptLoss":
        return PromptLoss(self, source)


class LPD(Network):
    prompts = True

    def __init__(self, config: LPDConfig, source: Source) -> None:
        super().__init__()
        self.encoder = MarkerEncoder(config.encoder, source)

    def classifier(self, vectors: Tensor, labels: Tensor, descriptions: Tensor) -> Classify:
        means = prototypes(vectors, labels)
        return lambda queries: queries @ means.mT


def with_prompts(batch: EpisodeBatch, dropout: float) -> EpisodeBatch:
    """No query gets a prompt, which would give its answer away."""
    each = len(batch.passages) // batch.described.numel()
    relations = batch.described.flatten().tolist()
    kept = (torch.rand(len(batch.passages)) >= dropout).tolist()
    passages = [
        prompted(passage, batch.descriptions[relations[at // each]])
        if at % each < batch.n_shot and kept[at]
        else passage
        for at, passage in enumerate(batch.passages)
    ]
    return replace(batch, passages=passages)


class PromptLoss(QueryLoss):
    def __init__(self, config: LPDConfig, source: Source) -> None:
        super().__init__(LPD(config, source), config.rate)
        self.dropout = config.prompt_dropout

    def losses(self, batch: EpisodeBatch) -> Iterator[Loss]:
        return super().losses(with_prompts(batch, self.dropout))
