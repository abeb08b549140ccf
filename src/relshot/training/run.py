"""A whole training run: from a config and its data to a model that users can run."""

import platform
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import torch
from accelerate import PartialState
from safetensors.torch import load_file

from relshot._version import __version__
from relshot.encoders.deferred import Deferred
from relshot.encoders.interface import Source
from relshot.errors import RelshotError
from relshot.methods import saved
from relshot.methods.interface import Network, Objective
from relshot.progress import Progress, silent
from relshot.training import batches, data, measures
from relshot.training.checkpoints import Record, State
from relshot.training.config import Config
from relshot.training.trainer import BEST, LAST, Trainer


def train(
    config: Config,
    data_root: Path,
    folder: Path,
    device: str = "auto",
    progress: Progress = silent,
    report: Callable[[Record], None] = lambda record: None,
) -> State | None:
    """Train in ``folder``, or go on from its checkpoint, then save the model into it.

    Of several processes, the main one reports and saves; the others return nothing.
    """
    _check_folder(folder)
    processes = PartialState(cpu=saved.choose_device(device).type == "cpu")
    torch.manual_seed(config.seed)
    objective: Objective[Any] = config.method.build(Source(data_root))
    network = objective.model
    if config.start and not (folder / LAST).exists():
        _start_from(folder.parent / config.start, network)
    trainer = Trainer(objective, config, folder, processes)
    corpora = data.load(config, data_root, network.encoder.tokenizer)
    state = trainer.run(
        batches.sampler(corpora, config.method.batch, config.seed),
        partial(measures.measure, network, corpora, config),
        progress if processes.is_main_process else silent,
        report,
    )
    if not processes.is_main_process:
        return None
    provenance = {
        "relshot": __version__,
        "hardware": _hardware(processes),
        "precision": str(trainer.dtype).removeprefix("torch."),
        "relations": len(corpora.sentences),
        "sentences": state.sentences,
        "minutes": round(state.seconds / 60, 1),
        "exported_step": state.best.step,
        "config": msgspec.to_builtins(state.config),
        "history": msgspec.to_builtins(state.history),
    }
    calibration = measures.calibrate(network, corpora)
    saved.save(network, saved.TorchSettings(config.method, calibration), folder, provenance)
    return state


def _start_from(folder: Path, network: Network) -> None:
    if not (folder / "weights.safetensors").is_file():
        raise RelshotError("holds no trained model to start from; train it first", folder)
    weights = load_file(folder / "weights.safetensors")
    encoder = network.encoder.inner if isinstance(network.encoder, Deferred) else network.encoder
    try:
        encoder.load_state_dict({name: weights[f"encoder.{name}"] for name in encoder.state_dict()})
    except (KeyError, RuntimeError):
        raise RelshotError("holds another kind of encoder than this config's", folder) from None


def _check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise RelshotError("is a file; name a folder", folder)
    names = {path.name for path in folder.glob("[!.]*")}
    if names and not names & {LAST, BEST}:
        raise RelshotError("is not empty, and holds no run to resume; choose a new folder", folder)


def _hardware(processes: PartialState) -> str:
    if processes.device.type == "cuda":
        return f"{processes.num_processes} × {torch.cuda.get_device_name(processes.device)}"
    cores = processes.num_processes * torch.get_num_threads()
    return f"{cores} {platform.machine()} CPU core{'s' * (cores > 1)}"
