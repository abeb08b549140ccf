"""HDN's two-step training on whole sentences, most of whose pairs are unrelated."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from relshot.encoders.interface import Source
from relshot.methods.batches import SentenceBatch, SentencesConfig
from relshot.methods.hdn.aligner import Aligner, Average, masked_cross_entropy
from relshot.methods.interface import Loss, Objective
from relshot.methods.one_pass.model import ModelConfig, OnePass
from relshot.settings import Positive, Rate


class OnePassConfig(ModelConfig, frozen=True, tag="one-pass", tag_field="name"):
    batch: SentencesConfig = SentencesConfig()
    none_weight: Rate = 0.5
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


class OnePassLoss(Objective[SentenceBatch]):
    model: OnePass

    def __init__(self, config: OnePassConfig, source: Source) -> None:
        super().__init__()
        self.config = config
        self.model = OnePass(config, source)
        self.aligner = Aligner(self.model.encoder.width, config.aligner_temperature)
        self.average = Average(self.model.encoder, config.average_rate)

    def parameter_groups(self) -> dict[str, list[dict[str, Any]]]:
        model, config = self.model, self.config
        new = [*model.encoder.head.parameters(), *model.generator.parameters(), model.none]
        return {
            "aligner": [{"params": list(self.aligner.parameters()), "lr": config.aligner_rate}],
            "model": [
                {"params": list(model.encoder.backbone.parameters()), "lr": config.encoder_rate},
                {"params": new, "lr": config.head_rate},
            ],
        }

    def losses(self, batch: SentenceBatch) -> Iterator[Loss]:
        config, model = self.config, self.model
        vectors = model.encoder(batch.passages)
        generated = model.generate(batch.descriptions) * batch.described[..., None]
        related = batch.positive.any(-1)
        keys = self.average(batch.passages)[related]
        anchors, labels = vectors[related], batch.support[:, related].float()
        classes = batch.positive[related].float()
        same = classes @ classes.T > 0
        support_to_query = labels.any(-1)[:, :, None] & batch.query[:, related][:, None, :]

        # Step 1, the encoder frozen (equation 5): tune the classifiers and update the aligner.
        classify = model.classifier(anchors, labels, generated)
        yield Loss("aligner", self.aligner(anchors.detach(), keys, same, support_to_query))

        # Step 2 (equation 7): the queries reach the generator through the tuned classifiers.
        none = model.none_logits(vectors).expand(len(labels), -1, -1)
        loss = query_loss(torch.cat([classify(vectors), none], dim=-1), batch, config.none_weight)
        alignment = self.aligner(anchors, keys, same, support_to_query.mT)
        yield Loss("model", loss + config.beta * alignment)

    def after_step(self) -> None:
        self.average.follow(self.model.encoder)
