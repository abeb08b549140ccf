"""Saving a trained network as a model's folder, and running the ones that need PyTorch."""

import copy
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
import safetensors.torch
import torch
import transformers

from relshot.adaptation.calibration import Calibration, calibrated
from relshot.adaptation.interface import Floats, Scorer, Support
from relshot.encoders.interface import Source
from relshot.errors import RelshotError
from relshot.methods.catalogue import MethodConfig
from relshot.methods.interface import Network, to_numpy
from relshot.methods.one_pass import export
from relshot.methods.one_pass.model import OnePass
from relshot.runtime.model import Device, Manifest, Model, Pairs, write_model
from relshot.runtime.onnx_model import OnnxSettings
from relshot.text.passages import Passage
from relshot.text.windows import Window

_PAIRS_AT_ONCE = 256


class TorchSettings(msgspec.Struct):
    method: MethodConfig
    calibration: list[Calibration]


def choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and not torch.cuda.is_available():
        raise RelshotError("PyTorch finds no CUDA device; use --device cpu")
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    return torch.device(name)


def save(network: Network, settings: TorchSettings, folder: Path, training: dict[str, Any]) -> None:
    """A one-pass model becomes ONNX graphs, which need no calibration."""
    if isinstance(network, OnePass):
        onnx = OnnxSettings(network.config.encoder.window, network.config.tuning)
        write_model(folder, "onnx", onnx, export.files(network), training)
        return
    weights = {name: value.cpu().contiguous() for name, value in network.state_dict().items()}
    files = network.encoder.files() | {"weights.safetensors": safetensors.torch.save(weights)}
    write_model(folder, "torch", settings, files, training)


class TorchModel(Model):
    def __init__(self, folder: Path, manifest: Manifest, device: str) -> None:
        super().__init__(folder, manifest)
        settings = msgspec.convert(manifest.settings, TorchSettings)
        network: Network = settings.method.build(Source(saved=folder)).model
        network.load_state_dict(safetensors.torch.load_file(folder / "weights.safetensors"))
        self._network = network.to(choose_device(device)).eval()
        self._calibration = settings.calibration
        self.tokenizer, self.describes = network.encoder.tokenizer, network.describes
        self.prompts, self.serves_extractors = network.prompts, network.serves_extractors

    def on(self, device: Device) -> "TorchModel":
        return TorchModel(self.folder, self.manifest, device.removesuffix("-float"))

    def read(self, window: Window) -> Iterator[Pairs]:
        for at in range(0, len(window.rows), _PAIRS_AT_ONCE):
            part = window._replace(spans=window.spans[at : at + _PAIRS_AT_ONCE])
            with torch.no_grad():
                vectors = to_numpy(self._network.encoder.read([part]))
            yield Pairs(
                window.rows[at : at + _PAIRS_AT_ONCE], vectors, np.empty_like(vectors[:, :0])
            )

    def encode(self, passages: Sequence[Passage]) -> Floats:
        return self._network.encode(passages)

    def describe(self, descriptions: Sequence[str]) -> Floats:
        return self._network.describe(descriptions)

    def adapt(self, support: Support) -> Scorer:
        scorer = self._network.adapt(support)
        return calibrated(scorer, support, self._calibration) if self._calibration else scorer

    def variant(self, name: str) -> Self:
        other = copy.copy(self)
        other._network = self._network.variant(name)
        return other
