"""Opening a model's folder with the runtime that it names."""

from functools import cache
from pathlib import Path

import msgspec

from relshot import hub
from relshot.errors import RelshotError
from relshot.runtime.model import MANIFEST, VERSION, Manifest, Model
from relshot.runtime.onnx_model import OnnxModel
from relshot.storage import PathLike, read_manifest

BUNDLED = Path(__file__).resolve().parent.parent / "bundled"


def load_model(source: Model | PathLike | None = None, device: str = "cpu") -> Model:
    """The model in a folder made by ``relshot train`` or on the Hub, or the bundled one.

    ``device`` is for the models that PyTorch runs.
    """
    if isinstance(source, Model):
        return source
    if source is None:
        return _bundled()
    folder = hub.locate(source)
    manifest = read_manifest(folder, "model", VERSION, Manifest)
    try:
        if manifest.runtime == "onnx":
            return OnnxModel(folder, manifest)
        from relshot.methods.saved import TorchModel  # needs the training extra

        return TorchModel(folder, manifest, device)
    except msgspec.ValidationError as error:
        raise RelshotError(f"is damaged: {error}", folder / MANIFEST) from None


@cache
def _bundled() -> Model:
    return load_model(BUNDLED)
