"""A trained model as users get it: a folder of ONNX graphs, run without PyTorch."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import onnxruntime
import safetensors.numpy

from relshot.adaptation.hdn import Head, Tuning
from relshot.adaptation.interface import Floats, Scorer, Support
from relshot.errors import RelshotError
from relshot.storage import PathLike, read_manifest
from relshot.text.passages import Passage
from relshot.text.windows import Ints, Tokenizer, Window

VERSION = 1
BUNDLED = Path(__file__).parent.parent / "bundled"
GRAPHS = ("encoder.onnx", "pairs.onnx", "generator.onnx")
FILES = (*GRAPHS, "tokenizer.json", "none.safetensors")

_PAIR_TOKENS_AT_ONCE = 16_384
"""Pairs times window length in one call, which bounds the pair graph's memory."""


class Manifest(msgspec.Struct, frozen=True):
    window: int
    tuning: Tuning
    sha256: dict[str, str]
    training: dict[str, Any]


class Pairs(NamedTuple):
    """Some of a window's pairs, encoded."""

    rows: Ints
    vectors: Floats
    """[pairs, width], at unit length."""
    links: Floats
    """[pairs, links]: attention between the two entities, their order and their distance."""


class Model:
    """Each window is run alone, in floating point, so no result depends on a batch."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).resolve()
        self.manifest = read_manifest(Path(folder), "model", VERSION, Manifest)
        self.tokenizer = Tokenizer(self._read("tokenizer.json").decode(), self.manifest.window)
        none = safetensors.numpy.load(self._read("none.safetensors"))["none"]
        self.head = Head(none, self.manifest.tuning)
        self._encoder, self._pairs, self._generator = (self._session(name) for name in GRAPHS)

    @cached_property
    def fingerprint(self) -> str:
        """Differs between any two models that could give different scores."""
        parts = self.manifest.window, self.manifest.tuning, self.manifest.sha256
        return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()

    def read(self, window: Window) -> Iterator[Pairs]:
        """Encode a window once, then its pairs, a bounded number at a time."""
        states, attention = self._encoder(None, {"ids": window.ids[None]})
        size = max(1, _PAIR_TOKENS_AT_ONCE // len(window.ids))
        for at in range(0, len(window.rows), size):
            spans = window.spans[None, at : at + size]
            inputs = {"states": states, "attention": attention, "spans": spans}
            vectors, links = self._pairs(None, inputs)
            yield Pairs(window.rows[at : at + size], vectors[0], links[0])

    def encode(self, passages: Sequence[Passage]) -> Floats:
        return np.concatenate([self.gather(self.tokenizer.windows(p)).vectors for p in passages])

    def gather(self, windows: Iterable[Window]) -> Pairs:
        """All pairs of some windows, in the order of their rows."""
        parts = [part for window in windows for part in self.read(window)]
        rows, vectors, links = (np.concatenate(field) for field in zip(*parts, strict=True))
        order = rows.argsort()
        return Pairs(rows[order], vectors[order], links[order])

    def describe(self, descriptions: Sequence[str]) -> Floats:
        """The generator's classifier row for each description."""
        rows = []
        for text in descriptions:
            (states,) = self._encoder(["states"], {"ids": self.tokenizer(text).wrapped()[None]})
            rows += self._generator(None, {"states": states})
        return np.concatenate(rows)

    def adapt(self, support: Support) -> Scorer:
        return self.head.adapt(support)

    def _read(self, name: str) -> bytes:
        path = self.folder / name
        if not path.is_file():
            raise RelshotError("is missing from the model's folder", path)
        data = path.read_bytes()
        if hashlib.sha256(data).hexdigest() != self.manifest.sha256.get(name):
            raise RelshotError("is damaged: its checksum is not the one in model.json", path)
        return data

    def _session(self, name: str) -> Callable[..., list[Floats]]:
        options = onnxruntime.SessionOptions()
        # Three sessions and NumPy take turns, and spinning threads would starve the others.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        session = onnxruntime.InferenceSession(self._read(name), options, ["CPUExecutionProvider"])
        run: Callable[..., list[Floats]] = session.run
        return run


@cache
def _bundled() -> Model:
    return Model(BUNDLED)


def load_model(source: Model | PathLike | None = None) -> Model:
    """The model in a folder made by ``relshot train``, or the bundled one."""
    if isinstance(source, Model):
        return source
    return _bundled() if source is None else Model(source)
