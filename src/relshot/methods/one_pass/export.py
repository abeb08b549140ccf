"""A trained one-pass model as the ONNX graphs that `relshot.runtime` runs."""

import io
import warnings

import onnx
import safetensors.numpy
import torch
from torch import Tensor, nn

from relshot.encoders.pairs import PairHead
from relshot.encoders.pretrained import pool_description
from relshot.methods.one_pass import packing
from relshot.methods.one_pass.model import Generator, OnePass

_PLACES = 1 << 20
"""More than any window has tokens."""


class _Pairs(nn.Module):
    def __init__(self, head: PairHead) -> None:
        super().__init__()
        self.head = head

    def forward(self, states: Tensor, attention: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        ends = spans.reshape(-1, 2)
        keys, pairs = torch.unique(ends[:, 0] * _PLACES + ends[:, 1], return_inverse=True)
        entities = torch.stack([keys // _PLACES, keys % _PLACES], dim=1)
        maps = attention.squeeze(0)
        pooled, links = self.head.pool(states.squeeze(0), maps, entities, pairs.reshape(-1, 2))
        return self.head(pooled, links)[None], links[None]


class _Row(nn.Module):
    def __init__(self, generator: Generator) -> None:
        super().__init__()
        self.generator = generator

    def forward(self, states: Tensor) -> Tensor:
        row: Tensor = self.generator(pool_description(states, torch.ones_like(states[..., 0])))
        return row


def files(model: OnePass) -> dict[str, bytes]:
    model = model.cpu().eval()
    encoder = model.encoder
    ids = torch.from_numpy(encoder.tokenizer("one two three four five").wrapped())[None]
    with torch.no_grad():
        states, attention = encoder.backbone(ids)
    spans = torch.tensor([[[1, 2, 3, 5], [3, 5, 1, 2], [2, 3, 1, 2]]])
    graphs = {
        "encoder": _graph(encoder.backbone, {"ids": ids}, ["states", "attention"]),
        "pairs": _graph(
            _Pairs(encoder.head),
            {"states": states, "attention": attention, "spans": spans},
            ["vectors", "links"],
        ),
        "generator": _graph(_Row(model.generator), {"states": states}, ["row"]),
    }
    found = encoder.files() | {
        "none.safetensors": safetensors.numpy.save({"none": model.head().none})
    }
    for name, graph in graphs.items():
        found |= packing.files(name, graph, model.config.embedding_bits)
    return found


_AXES = {
    "ids": {1: "tokens"},
    "states": {1: "tokens"},
    "attention": {2: "tokens", 3: "tokens"},
    "spans": {1: "pairs"},
    "vectors": {1: "pairs"},
    "links": {1: "pairs"},
    "row": {},
}


def _graph(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> onnx.ModelProto:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's; tests compare the graphs with the modules
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: _AXES[name] for name in [*inputs, *outputs]},
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())
