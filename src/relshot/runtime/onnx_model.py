"""The one-pass model, run by ONNX Runtime without PyTorch."""

import copy
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
import safetensors.numpy

from relshot.adaptation.interface import Floats, Scorer, Support
from relshot.adaptation.one_pass import ENTITIES, Head, Tuning
from relshot.errors import RelshotError
from relshot.runtime.model import Device, Manifest, Model, Pairs
from relshot.text.windows import Ints, Tokenizer, Window

_PAIR_TOKENS_AT_ONCE = 16_384
"""Pairs times window length in one call, which bounds the pair graph's memory."""


class OnnxSettings(msgspec.Struct):
    window: int
    tuning: Tuning


class OnnxModel(Model):
    """Each window is run alone, so no result depends on a batch. Each call uses one thread."""

    describes = True

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        super().__init__(folder, manifest)
        settings = msgspec.convert(manifest.settings, OnnxSettings)
        self.tokenizer = Tokenizer((folder / "tokenizer.json").read_text("utf-8"), settings.window)
        none = safetensors.numpy.load_file(folder / "none.safetensors")["none"]
        self._head = Head(none, settings.tuning)
        self._open("cpu")

    def on(self, device: Device) -> Self:
        other = copy.copy(self)
        other._open(device)
        return other

    def _open(self, device: Device) -> None:
        """Models exported with floating-point graphs alone have no ``-float`` files."""
        floats = device != "cpu" and "encoder-float.onnx" in self.manifest.sha256
        self._encoder, self._pairs, self._generator = (
            _session(self.folder / f"{name}{'-float' * floats}.onnx", device)
            for name in ("encoder", "pairs", "generator")
        )
        self._last = threading.local()

    def states(self, ids: Ints) -> Floats:
        """[tokens, hidden]. Reading the same window next costs no second pass."""
        return np.asarray(self._pass(ids)[0][0])

    def _pass(self, ids: Ints) -> list[Floats]:
        last = vars(self._last)
        if last.get("ids") != ids.tobytes():
            last.update(outputs=self._encoder(None, {"ids": ids[None]}), ids=ids.tobytes())
        outputs: list[Floats] = last["outputs"]
        return outputs

    def read(self, window: Window) -> Iterator[Pairs]:
        states, attention = self._pass(window.ids)
        size = max(1, _PAIR_TOKENS_AT_ONCE // len(window.ids))
        for at in range(0, len(window.rows), size):
            spans = window.spans[None, at : at + size]
            inputs = {"states": states, "attention": attention, "spans": spans}
            vectors, links = self._pairs(None, inputs)
            places, ends = np.arange(len(window.ids)), spans.reshape(-1, 2)
            sums = ((places >= ends[:, :1]) & (places < ends[:, 1:])).astype(np.float32) @ states[0]
            sums *= ENTITIES / np.sqrt(2 * np.einsum("ij,ij->i", sums, sums) + 1e-12)[:, None]
            rows = np.hstack([vectors[0], sums.reshape(len(vectors[0]), -1)])
            yield Pairs(window.rows[at : at + size], rows, links[0])

    def describe(self, descriptions: Sequence[str]) -> Floats:
        """The generator's classifier row for each description."""
        rows = []
        for text in descriptions:
            (states,) = self._encoder(["states"], {"ids": self.tokenizer(text).wrapped()[None]})
            rows += self._generator(None, {"states": states})
        return np.concatenate(rows)

    def adapt(self, support: Support) -> Scorer:
        return self._head.adapt(support)


def _session(path: Path, device: Device) -> Callable[..., list[Floats]]:
    # ONNX Runtime's builds report their use to Microsoft, unless this is set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a window is too small to share; whole documents are shared
    provider = "CUDAExecutionProvider" if device == "cuda" else "CPUExecutionProvider"
    if provider not in onnxruntime.get_available_providers():
        raise RelshotError("CUDA needs onnxruntime-gpu in place of onnxruntime")
    session = onnxruntime.InferenceSession(str(path), options, [provider])
    if provider not in session.get_providers():
        raise RelshotError("ONNX Runtime could not start CUDA; use --device cpu")
    run: Callable[..., list[Floats]] = session.run
    return run
