"""The one-pass model, run by ONNX Runtime without PyTorch."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np
import safetensors.numpy

from relshot.adaptation.interface import Floats, Scorer, Support
from relshot.adaptation.one_pass import Head, Tuning
from relshot.runtime.model import Manifest, Model, Pairs
from relshot.text.windows import Ints, Tokenizer, Window

_PAIR_TOKENS_AT_ONCE = 16_384
"""Pairs times window length in one call, which bounds the pair graph's memory."""


class OnnxSettings(msgspec.Struct):
    window: int
    tuning: Tuning


class OnnxModel(Model):
    """Each window is run alone, in floating point, so no result depends on a batch."""

    describes = True

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        super().__init__(folder, manifest)
        settings = msgspec.convert(manifest.settings, OnnxSettings)
        self.tokenizer = Tokenizer((folder / "tokenizer.json").read_text("utf-8"), settings.window)
        none = safetensors.numpy.load_file(folder / "none.safetensors")["none"]
        self._last: tuple[bytes, list[Floats]] = b"", []
        self._head = Head(none, settings.tuning)
        self._encoder, self._pairs, self._generator = (
            _session(folder / f"{name}.onnx") for name in ("encoder", "pairs", "generator")
        )

    def states(self, ids: Ints) -> Floats:
        """[tokens, hidden]. Reading the same window next costs no second pass."""
        return np.asarray(self._pass(ids)[0][0])

    def _pass(self, ids: Ints) -> list[Floats]:
        last = self._last
        if last[0] != ids.tobytes():
            last = self._last = ids.tobytes(), self._encoder(None, {"ids": ids[None]})
        return last[1]

    def read(self, window: Window) -> Iterator[Pairs]:
        states, attention = self._pass(window.ids)
        size = max(1, _PAIR_TOKENS_AT_ONCE // len(window.ids))
        for at in range(0, len(window.rows), size):
            spans = window.spans[None, at : at + size]
            inputs = {"states": states, "attention": attention, "spans": spans}
            vectors, links = self._pairs(None, inputs)
            yield Pairs(window.rows[at : at + size], vectors[0], links[0])

    def describe(self, descriptions: Sequence[str]) -> Floats:
        """The generator's classifier row for each description."""
        rows = []
        for text in descriptions:
            (states,) = self._encoder(["states"], {"ids": self.tokenizer(text).wrapped()[None]})
            rows += self._generator(None, {"states": states})
        return np.concatenate(rows)

    def adapt(self, support: Support) -> Scorer:
        return self._head.adapt(support)


def _session(path: Path) -> Callable[..., list[Floats]]:
    # ONNX Runtime's builds report their use to Microsoft, unless this is set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Three sessions and NumPy take turns, and spinning threads would starve the others.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
    run: Callable[..., list[Floats]] = session.run
    return run
