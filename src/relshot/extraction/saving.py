"""A saved extractor: a folder of JSON and safetensors. ``docs/formats.md`` describes it."""

import hashlib
import shutil
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import safetensors.numpy

from relshot import hub
from relshot.adaptation.interface import Floats
from relshot.documents import Document
from relshot.errors import RelshotError
from relshot.extraction.classifier import Classifier
from relshot.extraction.fitting import Options
from relshot.extraction.task import Rules, Task
from relshot.formats import jsonl
from relshot.runtime.loading import BUNDLED, load_model
from relshot.runtime.model import MANIFEST, Model
from relshot.storage import PathLike, atomic_folder, dump_manifest, read_manifest

VERSION = 1
RECIPE = 2
"""Raised whenever saved weights would be read differently, so that old ones are fitted again."""

_MANIFEST, _EXAMPLES, _WEIGHTS, _MODEL = NAMES = (
    "extractor.json",
    "examples.jsonl",
    "classifiers.safetensors",
    "model",
)


class _Manifest(msgspec.Struct):
    rules: Rules
    options: Options
    bundled: bool
    fingerprint: str


class Saved(NamedTuple):
    examples: list[Document]
    rules: Rules
    options: Options
    model: Model
    task: Task | None
    """Nothing if the weights are not those of this release, this model and these examples."""
    finder: Floats | None
    """The learned finder's weights, on the same condition."""


def check_target(path: PathLike) -> None:
    """Saving replaces the folder, so it must hold nothing but a saved extractor."""
    folder = Path(path)
    if folder.exists() and not folder.is_dir():
        raise RelshotError("is a file; name a folder", path)
    names = {entry.name for entry in folder.glob("*")} - {".DS_Store", "Thumbs.db"}
    others = sorted(names - set(NAMES) if _MANIFEST in names else names)
    if others:
        cause = f"holds {others[0]!r}, which is no part of a saved extractor; choose a new folder"
        raise RelshotError(cause, path)


def save(
    path: PathLike, task: Task, examples: list[Document], options: Options, finder: Floats | None
) -> None:
    check_target(path)
    arrays = _arrays(task) | ({} if finder is None else {"finder.weights": finder})
    bundled = task.model.folder == BUNDLED
    with atomic_folder(path) as folder:
        (folder / _EXAMPLES).write_bytes("".join(jsonl.render(examples)).encode())
        (folder / _WEIGHTS).write_bytes(safetensors.numpy.save(arrays))
        if not bundled:
            (folder / _MODEL).mkdir()
            for name in (*task.model.manifest.sha256, MANIFEST):
                shutil.copyfile(task.model.folder / name, folder / _MODEL / name)
        fingerprint = _fingerprint(folder, task.model, task.rules)
        manifest = _Manifest(task.rules, options, bundled, fingerprint)
        (folder / _MANIFEST).write_text(dump_manifest("extractor", VERSION, manifest), "utf-8")


def load(path: PathLike) -> Saved:
    folder = hub.locate(path)
    manifest = read_manifest(folder, "extractor", VERSION, _Manifest)
    model = load_model(None if manifest.bundled else (folder / _MODEL).absolute())
    examples = list(jsonl.read(folder / _EXAMPLES))
    task = finder = None
    if manifest.fingerprint == _fingerprint(folder, model, manifest.rules):
        parts: dict[str, dict[str, np.ndarray]] = {}
        for key, array in safetensors.numpy.load_file(folder / _WEIGHTS).items():
            name, field = key.split(".")
            parts.setdefault(name, {})[field] = array
        finder = parts.pop("finder", {}).get("weights")
        fitted = {
            name: Classifier(bool(arrays.pop("typed")), **arrays) for name, arrays in parts.items()
        }
        task = Task(model, manifest.rules, fitted["untyped"], fitted.get("typed"))
    return Saved(examples, manifest.rules, manifest.options, model, task, finder)


def _fingerprint(folder: Path, model: Model, rules: Rules) -> str:
    """Of the weights, and of all that they were fitted from."""
    described = [(r.name, r.description, r.symmetric) for r in rules.relations]
    digest = hashlib.sha256(msgspec.json.encode([RECIPE, model.fingerprint, described]))
    digest.update((folder / _EXAMPLES).read_bytes().replace(b"\r\n", b"\n"))
    if (folder / _WEIGHTS).is_file():
        digest.update((folder / _WEIGHTS).read_bytes())
    return digest.hexdigest()


def _arrays(task: Task) -> dict[str, np.ndarray]:
    return {
        f"{name}.{field.name}": np.array(getattr(fitted, field.name), order="C")
        for name, fitted in (("untyped", task.untyped), ("typed", task.typed))
        if fitted
        for field in fields(fitted)
    }


def identity(task: Task, examples: list[Document]) -> str:
    """Differs between any two extractors that could give different results."""
    digest = hashlib.sha256(msgspec.json.encode([RECIPE, task.model.fingerprint, task.rules]))
    digest.update("".join(jsonl.render(examples)).encode())
    for array in _arrays(task).values():
        digest.update(array.tobytes())
    return digest.hexdigest()
