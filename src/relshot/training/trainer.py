"""The one training loop. It knows an `Objective`, and nothing of any method."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import msgspec
import torch
from accelerate import PartialState
from accelerate.utils import reduce
from torch import Tensor

from relshot.errors import RelshotError
from relshot.methods.batches import Batch
from relshot.methods.interface import Loss, Objective
from relshot.progress import Progress, silent
from relshot.training import checkpoints
from relshot.training.checkpoints import Record, State
from relshot.training.config import Config, OptimiserConfig

LAST = "checkpoint.safetensors"
BEST = "best.safetensors"


def rate_factor(step: int, steps: int, config: OptimiserConfig) -> float:
    """A linear rise over the warm-up, then a linear fall or a plateau. Steps count from zero."""
    rising = max(1, round(config.warm_up * steps))
    return min((step + 1) / rising, (steps - step) / (steps - rising + 1) if config.decay else 1)


def _precision(name: str, device: torch.device) -> torch.dtype:
    if name != "auto":
        chosen: torch.dtype = getattr(torch, name)
        return chosen
    if device.type != "cuda":
        native = torch.cpu.get_capabilities().get("avx512_bf16")  # emulating it is slower
        return torch.bfloat16 if native else torch.float32
    return torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float16


def _optimiser(groups: list[dict[str, Any]], config: OptimiserConfig) -> torch.optim.Optimizer:
    kind = torch.optim.AdamW if config.name == "adamw" else torch.optim.SGD
    peaked = [{**group, "peak_lr": group["lr"]} for group in groups]
    return kind(peaked, weight_decay=config.weight_decay, fused=True)


class Trainer:
    """Trains in ``folder``, going on from the checkpoint there if there is one.

    A step averages the gradients of its batches, which the processes share among them. So the
    number of processes changes how long a run takes, and not what it learns.
    """

    def __init__(
        self, objective: Objective[Any], config: Config, folder: Path, processes: PartialState
    ) -> None:
        self.processes, self.device = processes, processes.device
        self.batches = config.batches or processes.num_processes
        if self.batches % processes.num_processes:
            raise RelshotError(f"{processes.num_processes} processes cannot share `batches` evenly")
        self.objective = objective.to(self.device)
        self.config = config = msgspec.structs.replace(config, batches=self.batches)
        self.folder = folder
        self.dtype = _precision(config.precision, self.device)
        self.scaler = torch.GradScaler(self.device.type, enabled=self.dtype == torch.float16)
        self.optimisers = {
            name: _optimiser(groups, config.optimiser)
            for name, groups in objective.parameter_groups().items()
        }
        self.state = State(config)
        if (folder / LAST).exists():
            self.state = checkpoints.read_state(folder / LAST)
            if self.state.config != config:
                raise RelshotError("holds a run with another config; choose a new folder", folder)
            checkpoints.restore(folder / LAST, objective, self.optimisers)
            self.scaler.load_state_dict(self.state.scaler)
        steps = self._mean(torch.tensor([self.state.step], dtype=torch.float64, device=self.device))
        if steps.item() != self.state.step:
            raise RelshotError("must be one folder that all the processes can read", folder)

    def run(
        self,
        draw: Callable[[int], Batch],
        measure: Callable[[Record], None] = lambda record: None,
        progress: Progress = silent,
        report: Callable[[Record], None] = lambda record: None,
    ) -> State:
        """Train to the last step. The main process is left with its best checkpoint's weights.

        ``measure`` fills in the record of each checkpoint, the untrained start included.
        """
        state, config, processes = self.state, self.config, self.processes
        losses: dict[str, list[float]] = defaultdict(list)
        if not state.history:
            self._checkpoint(Record(0, {}), measure, report)
        while state.step < config.steps:
            progress("Training", state.step, config.steps)
            began = time.monotonic()
            first = state.step * self.batches
            numbers = range(first + processes.process_index, first + self.batches)
            batches = {number: draw(number) for number in numbers[:: processes.num_processes]}
            for name, loss in self._step(batches).items():
                losses[name].append(loss)
            state.step += 1
            state.sentences += processes.num_processes * sum(
                len(b.passages) for b in batches.values()
            )
            state.seconds += time.monotonic() - began
            if state.step % config.checkpoint_every == 0 or state.step == config.steps:
                means = {name: fmean(values) for name, values in losses.items()}
                self._checkpoint(Record(state.step, means), measure, report)
                losses.clear()
        progress("Training", state.step, config.steps)
        if processes.is_main_process:
            checkpoints.restore(self.folder / BEST, self.objective.model, {})
        self.objective.eval()
        return state

    def _step(self, batches: dict[int, Batch]) -> dict[str, float]:
        self.objective.train()
        values = {}
        for losses in zip(*(self._losses(*item) for item in batches.items()), strict=True):
            values[losses[0].optimiser] = self._apply(losses)
        self.scaler.update()
        self.objective.after_step()
        return values

    def _losses(self, number: int, batch: Batch) -> Iterator[Loss]:
        torch.manual_seed(self.config.seed * 1_000_003 + number)  # dropout survives a resume too
        losses = self.objective.losses(batch.to(self.device))
        while True:
            with torch.autocast(self.device.type, self.dtype, self.dtype != torch.float32):
                loss = next(losses, None)
            if loss is None:
                return
            yield loss

    def _apply(self, losses: Sequence[Loss]) -> float:
        config, step = self.config, self.state.step
        value = torch.stack([loss.value for loss in losses]).mean()
        overall = self._mean(value.detach())
        if not overall.isfinite():
            raise RelshotError(f"the loss is not finite at step {step}; lower the rates")
        optimiser = self.optimisers[losses[0].optimiser]
        for group in optimiser.param_groups:
            group["lr"] = rate_factor(step, config.steps, config.optimiser) * group["peak_lr"]
        optimiser.zero_grad()
        self.scaler.scale(value).backward()  # type: ignore[no-untyped-call]
        parameters = [p for group in optimiser.param_groups for p in group["params"]]
        for parameter in parameters:
            if parameter.grad is not None:
                parameter.grad = self._mean(parameter.grad)
        self.scaler.unscale_(optimiser)
        torch.nn.utils.clip_grad_norm_(parameters, config.optimiser.clip_norm)
        self.scaler.step(optimiser)
        return overall.item()

    def _mean(self, tensor: Tensor) -> Tensor:
        """Over the processes."""
        mean: Tensor = reduce(tensor, "mean") if self.processes.num_processes > 1 else tensor
        return mean

    def _checkpoint(
        self, record: Record, measure: Callable[[Record], None], report: Callable[[Record], None]
    ) -> None:
        state = self.state
        state.history.append(record)
        if self.processes.is_main_process:
            self.objective.eval()
            measure(record)
            state.scaler = self.scaler.state_dict()
            if state.best is record:
                checkpoints.save(self.folder / BEST, state, self.objective.model, {})
            checkpoints.save(self.folder / LAST, state, self.objective, self.optimisers)
            report(record)
        self.processes.wait_for_everyone()
