"""Pair vectors from one pass over a sentence: no markers, any number of pairs."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_FLOOR = 1e-4
_POOLS = 8


def residual_mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    """An MLP that starts at zero, so that a sum with it starts as the other term."""
    last = nn.Linear(hidden, outputs)
    nn.init.zeros_(last.weight)
    nn.init.zeros_(last.bias)
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), last)


def _average(weights: Tensor) -> Tensor:
    return weights / weights.sum(-1, keepdim=True).clamp(min=1e-9)


class PairHead(nn.Module):
    """A pair is its two mean-pooled spans, plus an MLP of how the sentence joins them."""

    def __init__(self, width: int, n_maps: int, hidden: int) -> None:
        super().__init__()
        self.width = width
        self.norm = nn.LayerNorm(_POOLS * width)
        self.mlp = residual_mlp(_POOLS * width + 3 * n_maps + 2, hidden, 2 * width)

    def pool(
        self, states: Tensor, attention: Tensor, entities: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor]:
        """What the sentence says of each pair, before any learned layer.

        Takes one text's states [tokens, width], the attention maps of all layers and heads
        [maps, tokens, tokens], entities' spans [entities, 2], and pairs of them
        [pairs, 2]. Whatever concerns one entity is worked out once, not once for each pair.

        Returns pooled states [pairs, 8 * width] and links [pairs, 3 * maps + 2]. The links are each
        map's attention from head to tail, from tail to head, and from both to the same words; then
        the pair's order and distance.
        """
        at = torch.arange(states.shape[0], device=states.device)
        starts, ends = entities[:, :1], entities[:, 1:]
        inside = ((at >= starts) & (at < ends)).float()
        words = ((at > 0) & (at < states.shape[0] - 1)).float()
        head, tail = pairs[:, 0], pairs[:, 1]
        forth, back = head * entities.shape[0] + tail, tail * entities.shape[0] + head
        after = torch.minimum(ends[head], ends[tail])
        between = ((at >= after) & (at < torch.maximum(starts[head], starts[tail]))).float()
        order = torch.sign(((starts + ends)[tail] - (starts + ends)[head]).float())

        looks = _average(inside) @ attention  # [maps, entities, tokens]
        outward = looks * (words * (1 - inside))
        direct = (looks @ inside.T).flatten(1).T.float()  # [entities * entities, maps]
        common = (outward @ outward.transpose(1, 2)).flatten(1).T.float()
        mass = torch.cat([direct[forth], direct[back], 10 * common[forth]], dim=1)
        distance = torch.log(1 + between.sum(-1, keepdim=True)) - 2
        links = torch.cat([torch.log(mass + _FLOOR) / 2 + 2, order, distance], dim=-1)

        by_token = outward.permute(2, 1, 0)
        shared = (
            (by_token @ by_token.transpose(1, 2)).flatten(1).T[forth].float()
        )  # [pairs, tokens]
        means, firsts = _average(inside) @ states, states[starts[:, 0]]
        heads, tails, middle = means[head], means[tail], _average(between) @ states
        pools = [heads, tails, heads * tails, firsts[head], firsts[tail], middle, order * middle]
        return torch.cat([*pools, _average(shared) @ states], dim=-1), links

    def forward(self, pooled: Tensor, links: Tensor) -> Tensor:
        """Unit vectors [..., 2 * width]."""
        change = self.mlp(torch.cat([self.norm(pooled), links], dim=-1))
        return functional.normalize((pooled[..., : 2 * self.width] + change).float(), dim=-1)
