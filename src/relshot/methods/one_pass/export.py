"""A trained one-pass model as the ONNX graphs that `relshot.runtime` runs."""

import io
import warnings

import numpy as np
import onnx
import safetensors.numpy
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from relshot.encoders.pairs import PairHead
from relshot.encoders.pretrained import pool_description
from relshot.methods.one_pass.model import Generator, OnePass

_SMALLEST_PACKED = 4096


class _Pairs(nn.Module):
    def __init__(self, head: PairHead) -> None:
        super().__init__()
        self.head = head

    def forward(self, states: Tensor, attention: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        pooled, links = self.head.pool(states, attention, torch.ones_like(states[..., 0]), spans)
        return self.head(pooled, links), links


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
    return encoder.files() | {
        "encoder.onnx": _graph(encoder.backbone, {"ids": ids}, ["states", "attention"]),
        "pairs.onnx": _graph(
            _Pairs(encoder.head),
            {"states": states, "attention": attention, "spans": spans},
            ["vectors", "links"],
        ),
        "generator.onnx": _graph(_Row(model.generator), {"states": states}, ["row"]),
        "none.safetensors": safetensors.numpy.save({"none": model.head().none}),
    }


_AXES = {
    "ids": {1: "tokens"},
    "states": {1: "tokens"},
    "attention": {2: "tokens", 3: "tokens"},
    "spans": {1: "pairs"},
    "vectors": {1: "pairs"},
    "links": {1: "pairs"},
    "row": {},
}


def _graph(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> bytes:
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
    graph = onnx.load_from_string(buffer.getvalue())
    _pack(graph.graph)
    return bytes(graph.SerializeToString())


def _pack(graph: onnx.GraphProto) -> None:
    """Store each large matrix as int8 with a scale per row or column; compute in float.

    ONNX Runtime unpacks the matrices once, on loading. An embedding table stays packed, and only
    the rows looked up are unpacked.
    """
    for tensor in list(graph.initializer):
        weights = numpy_helper.to_array(tensor)
        if weights.ndim != 2 or weights.size < _SMALLEST_PACKED or weights.dtype != np.float32:
            continue
        name = tensor.name
        users = [(at, node) for at, node in enumerate(graph.node) if name in node.input]
        at, first = users[0]
        axis = 0 if first.op_type == "MatMul" else 1
        scale = np.maximum(np.abs(weights).max(axis, keepdims=True), 1e-12) / np.float32(127)
        packed, scales, output = f"{name}.int8", f"{name}.scale", name
        graph.initializer.remove(tensor)
        graph.initializer.append(
            numpy_helper.from_array(np.round(weights / scale).astype(np.int8), packed)
        )
        graph.initializer.append(numpy_helper.from_array(scale, scales))
        nodes = []
        if first.op_type == "Gather" and len(users) == 1:
            nodes = [
                helper.make_node("Gather", [table, first.input[1]], [f"{table}.rows"])
                for table in (packed, scales)
            ]
            packed, scales, output = f"{packed}.rows", f"{scales}.rows", first.output[0]
            graph.node.remove(first)
        nodes += [
            helper.make_node("Cast", [packed], [f"{name}.float"], to=onnx.TensorProto.FLOAT),
            helper.make_node("Mul", [f"{name}.float", scales], [output]),
        ]
        for node in reversed(nodes):
            graph.node.insert(at, node)
