"""A whole training run: from a config and its data to a model that users can run."""

import os
import platform
from collections.abc import Callable
from pathlib import Path

import msgspec
import torch
import transformers

from relshot._version import __version__
from relshot.errors import RelshotError
from relshot.methods.hdn.objective import TwoStep
from relshot.progress import Progress, silent
from relshot.training import data
from relshot.training.batches import Sampler
from relshot.training.checkpoints import Record, State
from relshot.training.config import Config
from relshot.training.export import export
from relshot.training.trainer import BEST, LAST, Trainer


def train(
    config: Config,
    data_root: Path,
    folder: Path,
    device: str = "auto",
    progress: Progress = silent,
    report: Callable[[Record], None] = lambda record: None,
) -> State:
    """Train in ``folder``, or go on from its checkpoint, then export the model into it."""
    _check_folder(folder)
    chosen = _device(device)
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    torch.manual_seed(config.seed)
    objective = TwoStep(config.hdn)
    trainer = Trainer(objective, config, folder, chosen)
    corpora = data.load(config, data_root, objective.model.encoder.tokenizer)
    sampler = Sampler(corpora, config.batch, config.seed)
    state = trainer.run(sampler.batch, corpora.validation, progress, report)
    provenance = {
        "relshot": __version__,
        "hardware": _hardware(chosen),
        "relations": len(corpora.sentences),
        "sentences": state.sentences,
        "minutes": round(state.seconds / 60, 1),
        "exported_step": state.best.step,
        "config": msgspec.to_builtins(config),
        "history": msgspec.to_builtins(state.history),
    }
    export(objective.model, folder, provenance)
    return state


def _check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise RelshotError("is a file; name a folder", folder)
    names = {path.name for path in folder.glob("[!.]*")}
    if names and not names & {LAST, BEST}:
        raise RelshotError("is not empty, and holds no run to resume; choose a new folder", folder)


def _device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and not torch.cuda.is_available():
        raise RelshotError("PyTorch finds no CUDA device; use --device cpu")
    return torch.device(name)


def _hardware(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{os.cpu_count()} {platform.machine()} CPU cores"
