"""Relation pre-training: MTB (Soares et al., 2019) and CP (Peng et al., 2020).

Both draw two sentences together, with their entities mostly blanked, beside masked-language
modelling. For MTB the two share their entities; for CP, their relation. The result is a
prototypical network, whose encoder another run can start from.
"""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from relshot.encoders.interface import Source
from relshot.encoders.markers import MarkerEncoder, at_markers, mark
from relshot.methods.baselines.proto import Proto, ProtoConfig
from relshot.methods.batches import EntityPairsConfig, EpisodeBatch, EpisodesConfig
from relshot.methods.episodic import QueryLoss, TransformerMethod
from relshot.methods.interface import Loss, cross_entropy, full_precision
from relshot.settings import Positive, Rate
from relshot.text.windows import Ints


class _Pretraining(TransformerMethod, frozen=True):
    blank_rate: Rate = 0.7
    mask_rate: Rate = 0.15
    language_weight: Rate = 1.0
    temperature: Positive = 0.05


class CPConfig(_Pretraining, frozen=True, tag="cp"):
    batch: EpisodesConfig = EpisodesConfig(1, 32)

    def build(self, source: Source) -> "PretrainingLoss":
        return PretrainingLoss(self, source)


class MTBConfig(_Pretraining, frozen=True, tag="mtb"):
    batch: EntityPairsConfig = EntityPairsConfig(1, 32)

    def build(self, source: Source) -> "MTBLoss":
        return MTBLoss(self, source)


def blank(ids: Ints, spans: Ints, hidden: list[bool], mask_id: int) -> tuple[Ints, Ints]:
    """Each hidden entity becomes one mask token. Entities that overlap stay."""
    if spans[0] < spans[3] and spans[2] < spans[1]:
        return ids, spans
    for at in (0, 2):
        start, end = spans[at : at + 2]
        if hidden[at // 2]:
            ids = np.concatenate([ids[:start], [mask_id], ids[end:]])
            spans = np.where(spans >= end, spans - (end - start - 1), spans)
    return ids, spans


class PretrainingLoss(QueryLoss):
    def __init__(self, config: _Pretraining, source: Source) -> None:
        super().__init__(Proto(ProtoConfig(config.encoder), source), config.rate, config.head_rate)
        self.config = config
        hidden = self.model.encoder.width // 2
        # Sentence encoders come without their language-model head, so one is learned here.
        self.words = nn.Sequential(nn.Linear(hidden, hidden), nn.GELU(), nn.LayerNorm(hidden))

    def losses(self, batch: EpisodeBatch) -> Iterator[Loss]:
        config, encoder = self.config, self.model.encoder
        assert isinstance(encoder, MarkerEncoder)
        texts, targets = [], []
        for window in encoder.windows(batch.passages)[0]:
            hidden = (torch.rand(2) < config.blank_rate).tolist()
            ids = mark(*blank(window.ids, window.spans[0], hidden, encoder.mask_id))
            chosen = (torch.rand(len(ids)).numpy() < config.mask_rate) & (ids >= 0)
            chosen &= ~np.isin(ids, [ids[0], ids[-1], encoder.mask_id])
            texts.append(np.where(chosen, encoder.mask_id, ids))
            targets.append(torch.from_numpy(np.where(chosen, ids, -1)))
        states = encoder.tokens(texts)
        wanted = nn.utils.rnn.pad_sequence(targets, True, -1).to(states.device)
        logits = (
            self.words(states[wanted >= 0]) @ encoder.transformer.get_input_embeddings().weight.T
        )
        total = functional.cross_entropy(logits.float(), wanted[wanted >= 0], reduction="sum")
        with full_precision(states):
            first, second = batch.split(functional.normalize(at_markers(states, texts), dim=-1))
            labels, answers = batch.labels()
            match = self.match(second @ first.mT / config.temperature, answers @ labels.mT)
        yield Loss("model", match + config.language_weight * total / max(1, len(logits)))

    def match(self, logits: Tensor, same: Tensor) -> Tensor:
        """CP: a sentence picks the one with its relation from among the others."""
        return cross_entropy(logits, same / same.sum(-1, keepdim=True))


class MTBLoss(PretrainingLoss):
    def match(self, logits: Tensor, same: Tensor) -> Tensor:
        """Do two sentences name the same pair? The yeses weigh as much as the noes."""
        weights = same / same.sum() + (1 - same) / (1 - same).sum()
        centred = logits - (weights * logits).sum() / 2
        return functional.binary_cross_entropy_with_logits(centred, same, weights, reduction="sum")
