"""A trained model as users get it: a folder with a manifest, and files that it vouches for."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import numpy as np

from relshot.adaptation.interface import Floats, Method, Scorer, Support
from relshot.errors import RelshotError
from relshot.storage import atomic_file, dump_manifest
from relshot.text.passages import Passage
from relshot.text.windows import Ints, Tokenizer, Window

VERSION = 1
MANIFEST = "model.json"

Device = Literal["cpu", "cpu-float", "cuda"]
"""On the CPU, an ONNX model multiplies in eight bits unless it is told to use floats."""
FileName = Annotated[str, msgspec.Meta(pattern=r"\A\w[\w.-]*\Z")]


class Manifest(msgspec.Struct, frozen=True):
    runtime: Literal["onnx", "torch"]
    settings: dict[str, Any]
    """What that runtime needs beside the files."""
    sha256: dict[FileName, str]
    training: dict[str, Any]


class Pairs(NamedTuple):
    """Some of a window's pairs, encoded."""

    rows: Ints
    vectors: Floats
    links: Floats
    """[pairs, links]: attention between the two entities, if the model gives it."""


class Model(ABC):
    """A `Method` that can also read the windows of a long document."""

    tokenizer: Tokenizer
    describes: bool
    prompts = False
    serves_extractors = True

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder.resolve(), manifest
        for name, expected in manifest.sha256.items():
            if not (folder / name).is_file():
                raise RelshotError("is missing from the model's folder", folder / name)
            with (folder / name).open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                    cause = f"is damaged: its checksum is not the one in {MANIFEST}"
                    raise RelshotError(cause, folder / name)

    @cached_property
    def fingerprint(self) -> str:
        """Differs between any two models that could give different scores."""
        parts = self.manifest.settings, self.manifest.sha256
        return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()

    @abstractmethod
    def on(self, device: Device) -> "Model":
        """The same model, run there."""

    @abstractmethod
    def read(self, window: Window) -> Iterator[Pairs]:
        """A window's pairs in order, a bounded number at a time. No other text affects them."""

    @abstractmethod
    def describe(self, descriptions: Sequence[str]) -> Floats: ...

    @abstractmethod
    def adapt(self, support: Support) -> Scorer: ...

    def encode(self, passages: Sequence[Passage]) -> Floats:
        encoded = []
        for passage in passages:
            parts = [part for w in self.tokenizer.windows(passage) for part in self.read(w)]
            order = np.concatenate([part.rows for part in parts]).argsort()
            encoded.append(np.concatenate([part.vectors for part in parts])[order])
        return np.concatenate(encoded)

    def variant(self, name: str) -> Method:
        """The same vectors under another head."""
        raise RelshotError(f"this model has no variants, so no {name!r}")


def write_model(
    folder: Path,
    runtime: Literal["onnx", "torch"],
    settings: object,
    files: Mapping[str, bytes],
    training: dict[str, Any],
) -> None:
    """The manifest comes last: it is what makes the folder a model."""
    sums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    manifest = Manifest(runtime, msgspec.to_builtins(settings), sums, training)
    for name, data in {
        **files,
        MANIFEST: dump_manifest("model", VERSION, manifest).encode(),
    }.items():
        with atomic_file(folder / name) as draft:
            draft.write_bytes(data)
