"""Making an ONNX graph small and fast.

Its large matrices go into one file as small integers, which two graphs share. ``NAME.onnx``
multiplies in eight bits, on a CPU. ``NAME-float.onnx`` multiplies in floating point, anywhere.
"""

import copy

import numpy as np
import onnx
from onnx import helper, numpy_helper

_SMALLEST = 4096
_INLINE = 1024
_ALIGNMENT = 64
_GROUP = 32
"""Four-bit numbers share a scale in groups of this many."""


def files(name: str, model: onnx.ModelProto, embedding_bits: int) -> dict[str, bytes]:
    weights, found = _Weights(f"{name}.weights"), {}
    for suffix, integers in (("", True), ("-float", False)):
        packed = copy.deepcopy(model)
        packed.opset_import.append(helper.make_opsetid("com.microsoft", 1))
        _Packer(packed.graph, weights, integers, embedding_bits).pack()
        found[f"{name}{suffix}.onnx"] = bytes(packed.SerializeToString())
    return found | {weights.file: bytes(weights.data)}


def rounded(values: np.ndarray, axis: int, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers from ``-largest`` to ``largest``, and their scales along ``axis``."""
    scales = np.maximum(np.abs(values).max(axis, keepdims=True), 1e-12) / np.float32(largest)
    return np.round(values / scales).astype(np.int8), scales


class _Weights:
    def __init__(self, file: str) -> None:
        self.file, self.data = file, bytearray()
        self._offsets: dict[str, int] = {}

    def tensor(self, name: str, array: np.ndarray) -> onnx.TensorProto:
        tensor = numpy_helper.from_array(array, name)
        if name not in self._offsets:
            self.data += bytes(-len(self.data) % _ALIGNMENT)
            self._offsets[name] = len(self.data)
            self.data += tensor.raw_data
        onnx.external_data_helper.set_external_data(
            tensor, self.file, self._offsets[name], array.nbytes
        )
        tensor.ClearField("raw_data")
        return tensor


class _Packer:
    def __init__(
        self, graph: onnx.GraphProto, weights: _Weights, integers: bool, bits: int
    ) -> None:
        self.graph, self.weights, self.integers, self.bits = graph, weights, integers, bits
        self.nodes: list[onnx.NodeProto] = []

    def pack(self) -> None:
        graph = self.graph
        arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        large = {name for name, a in arrays.items() if a.ndim == 2 and a.size >= _SMALLEST}
        for node in graph.node:
            source, *others = node.input or [""]
            if node.op_type == "Gather" and source in large:
                self._lookup(source, arrays[source], others[0], node.output[0])
            elif node.op_type == "MatMul" and others[0] in large:
                self._product(source, others[0], arrays[others[0]], node.output[0])
            elif node.op_type == "Gemm" and others[0] in large:  # a linear layer over a matrix
                self._product(source, others[0], arrays[others[0]].T, f"{node.output[0]}.plain")
                self._node("Add", [f"{node.output[0]}.plain", others[1]], node.output[0])
            else:
                self.nodes.append(copy.deepcopy(node))
        used = {name for node in self.nodes for name in node.input}
        kept = [
            self.weights.tensor(t.name, arrays[t.name])
            if len(t.raw_data) > _INLINE
            else copy.deepcopy(t)
            for t in graph.initializer
            if t.name in used
        ]
        del graph.node[:], graph.initializer[:]
        graph.node.extend(self.nodes)
        graph.initializer.extend(kept)

    def _product(self, source: str, name: str, matrix: np.ndarray, output: str) -> None:
        """The eight-bit product scales its input by that one call's range, so callers pass one
        window at a time."""
        whole, scales = rounded(matrix, 0, 127)
        stored = [self._store(f"{name}.int8", whole), self._store(f"{name}.scale", scales[0])]
        if self.integers:
            self._node("DynamicQuantizeMatMul", [source, *stored], output, domain="com.microsoft")
        else:
            self._node(
                "MatMul", [source, self._scaled(stored[0], stored[1], f"{name}.float")], output
            )

    def _lookup(self, name: str, table: np.ndarray, ids: str, output: str) -> None:
        """A table stays packed, and only the rows looked up are unpacked."""

        def rows(suffix: str, array: np.ndarray) -> str:
            return self._node("Gather", [self._store(name + suffix, array), ids], output + suffix)

        if self.bits == 8 or len(table) < _SMALLEST or table.shape[1] % _GROUP:
            whole, scales = rounded(table, 1, 127)
            self._scaled(rows(".int8", whole), rows(".scale", scales), output)
            return
        whole, scales = rounded(table.reshape(len(table), -1, _GROUP), 2, 7)
        nibbles = (whole + 8).astype(np.uint8)
        pairs = rows(".int4", nibbles[..., 0::2] << 4 | nibbles[..., 1::2])
        every = np.arange(256)
        values = np.stack([every >> 4, every & 15], axis=1).astype(np.float32) - 8
        index = self._node("Cast", [pairs], f"{output}.index", to=onnx.TensorProto.INT64)
        numbers = self._node(
            "Gather", [self._store(f"{name}.values", values), index], f"{output}.4"
        )
        sizes = rows(".scale", scales[..., None].astype(np.float16))
        groups = self._scaled(sizes, numbers, f"{output}.groups")
        self.graph.initializer.append(
            numpy_helper.from_array(np.array([0, 0, -1]), f"{name}.shape")
        )
        self._node("Reshape", [groups, f"{name}.shape"], output)

    def _scaled(self, packed: str, factors: str, output: str) -> str:
        plain = self._node("Cast", [packed], f"{output}.cast", to=onnx.TensorProto.FLOAT)
        return self._node("Mul", [plain, factors], output)

    def _store(self, name: str, array: np.ndarray) -> str:
        self.graph.initializer.append(self.weights.tensor(name, np.ascontiguousarray(array)))
        return name

    def _node(self, kind: str, inputs: list[str], output: str, **options: object) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [output], **options))  # type: ignore[arg-type]
        return output
