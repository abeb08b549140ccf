"""HDN's two-step training on whole sentences, most of whose pairs are unrelated."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from relshot.encoders.interface import Source
from relshot.methods.batches import SentenceBatch, SentencesConfig
from relshot.methods.hdn.aligner import Aligner, Average, masked_cross_entropy
from relshot.methods.interface import Loss, Objective, full_precision
from relshot.methods.one_pass.model import ModelConfig, OnePass
from relshot.settings import Positive, Rate

_RIDGE, _UNRELATED_WEIGHT = 0.5, 0.3
_SHARPNESS, _ENOUGH = 12.0, 0.2
"""A logit is the first times how far a prediction lies above the second."""


class OnePassConfig(ModelConfig, frozen=True, tag="one-pass", tag_field="name"):
    batch: SentencesConfig = SentencesConfig()
    none_weight: Rate = 0.5
    job_weight: Rate = 0.0
    """Of `job_loss`."""
    beta: Rate = 0.1
    average_rate: Rate = 0.01
    aligner_temperature: Positive = 0.1
    encoder_rate: Rate = 1.5e-4
    head_rate: Rate = 5e-4
    aligner_rate: Rate = 5e-4

    def build(self, source: Source) -> "OnePassLoss":
        return OnePassLoss(self, source)


def query_loss(logits: Tensor, batch: SentenceBatch, none_weight: float) -> Tensor:
    """Equation 3 with a "none" class, over logits [episodes, pairs, n_way + 1].

    None is the answer for unrelated pairs, and for related pairs once their own relations are
    taken out of the running. A relation that is not known of a pair takes no part in its softmax.
    """
    related = batch.positive.any(-1, keepdim=True)
    query = batch.query[..., None]
    own = torch.cat([batch.positive, torch.zeros_like(related)], dim=-1)
    known = torch.cat([batch.known, torch.ones_like(related)], dim=-1)
    none = torch.cat([torch.zeros_like(batch.positive), torch.ones_like(related)], dim=-1)
    unrelated = masked_cross_entropy(logits, none & ~related & query, known)
    unlisted = masked_cross_entropy(logits, none & related & query, known & ~own)
    return masked_cross_entropy(logits, own & query, known) + none_weight * (unrelated + unlisted)


def job_loss(vectors: Tensor, batch: SentenceBatch) -> Tensor:
    """An episode as users pose it: every pair of the support sentences is an example, the unrelated
    ones too. The classifier is ridge regression, so gradients pass through all of its fitting."""
    products, losses = vectors @ vectors.T, []
    for query in (query for query in batch.query if not query.all()):
        labels = batch.positive[~query].float()
        penalty = torch.diag(_RIDGE / torch.where(labels.any(-1), 1, _UNRELATED_WEIGHT))
        weights = torch.linalg.solve(products[~query][:, ~query] + penalty, labels)
        logits = pad(_SHARPNESS * (products[query][:, ~query] @ weights - _ENOUGH), (0, 1))
        own, known = pad(batch.positive[query], (0, 1)), pad(batch.known[query], (0, 1), value=True)
        none = pad(~own.any(-1, keepdim=True), (labels.shape[1], 0))
        losses.append(
            masked_cross_entropy(logits, own, known) + 2 * masked_cross_entropy(logits, none, known)
        )
    return torch.stack(losses).mean() if losses else products.new_zeros(())


class OnePassLoss(Objective[SentenceBatch]):
    """With a ``beta`` of zero there is no aligner, which saves a pass over the batch."""

    model: OnePass

    def __init__(self, config: OnePassConfig, source: Source) -> None:
        super().__init__()
        self.config = config
        self.model = OnePass(config, source)
        if config.beta:
            self.aligner = Aligner(self.model.encoder.width, config.aligner_temperature)
            self.average = Average(self.model.encoder, config.average_rate)

    def parameter_groups(self) -> dict[str, list[dict[str, Any]]]:
        model, config = self.model, self.config
        new = [*model.encoder.head.parameters(), *model.generator.parameters(), model.none]
        groups = {
            "model": [
                {"params": list(model.encoder.backbone.parameters()), "lr": config.encoder_rate},
                {"params": new, "lr": config.head_rate},
            ]
        }
        if config.beta:
            parameters = list(self.aligner.parameters())
            groups["aligner"] = [{"params": parameters, "lr": config.aligner_rate}]
        return groups

    def losses(self, batch: SentenceBatch) -> Iterator[Loss]:
        config, model = self.config, self.model
        vectors = model.encoder(batch.passages)[:, : model.encoder.width]
        generated = model.generate(batch.descriptions) * batch.described[..., None]
        related = batch.positive.any(-1)
        anchors, labels = vectors[related], batch.support[:, related].float()

        # Step 1, the encoder frozen (equation 5): tune the classifiers and update the aligner.
        classify = model.classifier(anchors, labels, generated)
        alignment = torch.zeros(())
        if config.beta:
            keys = self.average(batch.passages)[related, : model.encoder.width]
            classes = batch.positive[related].float()
            same = classes @ classes.T > 0
            support_to_query = labels.any(-1)[:, :, None] & batch.query[:, related][:, None, :]
            yield Loss("aligner", self.aligner(anchors.detach(), keys, same, support_to_query))
            alignment = self.aligner(anchors, keys, same, support_to_query.mT)

        # Step 2 (equation 7): the queries reach the generator through the tuned classifiers.
        none = model.none_logits(vectors).expand(len(labels), -1, -1)
        loss = query_loss(torch.cat([classify(vectors), none], dim=-1), batch, config.none_weight)
        if config.job_weight:
            with full_precision(vectors):
                loss = loss + config.job_weight * job_loss(vectors, batch)
        yield Loss("model", loss + config.beta * alignment)

    def after_step(self) -> None:
        if self.config.beta:
            self.average.follow(self.model.encoder)
