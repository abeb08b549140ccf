"""HDN's two-step training (Zhang et al., 2023, section 3.3)."""

import copy
from collections.abc import Iterator
from typing import Any, Self

import torch
from torch import Tensor

from relshot.adaptation.hdn import start, tune
from relshot.methods.hdn.aligner import Aligner, masked_cross_entropy, update_average
from relshot.methods.hdn.model import HDN, HDNConfig, to_numpy
from relshot.methods.interface import Batch, Loss, Objective


def query_loss(logits: Tensor, batch: Batch, none_weight: float) -> Tensor:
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


class TwoStep(Objective):
    def __init__(self, config: HDNConfig) -> None:
        super().__init__()
        self.config = config
        self.model = HDN(config)
        self.aligner = Aligner(self.model.encoder.width, config.aligner_temperature)
        shared = {id(self.model.encoder.tokenizer): self.model.encoder.tokenizer}
        self.average = copy.deepcopy(self.model.encoder, shared).requires_grad_(False)

    @property
    def method(self) -> HDN:
        return self.model

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.average.eval()
        return self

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

    def losses(self, batch: Batch) -> Iterator[Loss]:
        config = self.config
        vectors = self.model.encoder(batch.passages)
        generated = self.model.generate(batch.descriptions) * batch.described[..., None]
        related = batch.positive.any(-1)
        with torch.no_grad():
            keys = self.average(batch.passages)[related]
        anchors, labels = vectors[related], batch.support[:, related].float()
        classes = batch.positive[related].float()
        same = classes @ classes.T > 0
        support_to_query = labels.any(-1)[:, :, None] & batch.query[:, related][:, None, :]

        # Step 1, the encoder frozen (equation 5): tune the classifiers and update the aligner.
        initial = start(generated, anchors, labels, config.tuning)
        tuned = tune(to_numpy(initial), to_numpy(anchors), to_numpy(labels), config.tuning)
        yield Loss("aligner", self.aligner(anchors.detach(), keys, same, support_to_query))

        # Step 2 (equation 7): the queries reach the generator through the tuned classifiers.
        weights = initial + (torch.from_numpy(tuned).to(initial) - initial).detach()
        loss = query_loss(self.model.logits(weights, vectors), batch, config.none_weight)
        alignment = self.aligner(anchors, keys, same, support_to_query.mT)
        yield Loss("model", loss + config.beta * alignment)
        update_average(self.average, self.model.encoder, config.average_rate)
