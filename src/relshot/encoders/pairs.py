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
        self, states: Tensor, attention: Tensor, mask: Tensor, spans: Tensor
    ) -> tuple[Tensor, Tensor]:
        """What the sentence says of each pair, before any learned layer.

        Takes states [batch, tokens, width], the attention maps of all layers and heads
        [batch, maps, tokens, tokens], mask [batch, tokens] and spans [batch, pairs, 4].

        Returns pooled states [batch, pairs, 8 * width] and links [batch, pairs, 3 * maps + 2].
        The links are each map's attention from head to tail, from tail to head, and from both to
        the same words; then the pair's order and distance.
        """
        at = torch.arange(states.shape[1], device=states.device)
        head_start, head_end, tail_start, tail_end = spans[..., None].unbind(2)
        head = ((at >= head_start) & (at < head_end)).float()
        tail = ((at >= tail_start) & (at < tail_end)).float()
        after, before = torch.minimum(head_end, tail_end), torch.maximum(head_start, tail_start)
        between = ((at >= after) & (at < before)).float()
        order = torch.sign((tail_start + tail_end - head_start - head_end).float())
        words = ((at > 0) & (at < mask.sum(1)[:, None, None] - 1)).float()

        from_head = (_average(head)[:, None] @ attention).float()  # [batch, maps, pairs, tokens]
        from_tail = (_average(tail)[:, None] @ attention).float()
        shared = from_head * from_tail * (words * (1 - head) * (1 - tail))[:, None]
        masses = [from_head * tail[:, None], from_tail * head[:, None], 10 * shared]
        mass = torch.cat([m.sum(-1) for m in masses], dim=1).transpose(1, 2)
        distance = torch.log(1 + between.sum(-1, keepdim=True)) - 2
        links = torch.cat([torch.log(mass + _FLOOR) / 2 + 2, order, distance], dim=-1)

        heads, tails = _average(head) @ states, _average(tail) @ states
        middle = _average(between) @ states
        pools = [
            heads,
            tails,
            heads * tails,
            (at == head_start).float() @ states,
            (at == tail_start).float() @ states,
            middle,
            order * middle,
            _average(shared.sum(1)) @ states,
        ]
        return torch.cat(pools, dim=-1), links

    def forward(self, pooled: Tensor, links: Tensor) -> Tensor:
        """Unit vectors [..., 2 * width]."""
        change = self.mlp(torch.cat([self.norm(pooled), links], dim=-1))
        return functional.normalize((pooled[..., : 2 * self.width] + change).float(), dim=-1)
