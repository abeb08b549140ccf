"""The one training loop. It knows an `Objective`, and nothing of any method."""

import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import torch

from relshot.errors import RelshotError
from relshot.evaluation.episodes import Split
from relshot.evaluation.evaluator import evaluate
from relshot.methods.interface import Batch, Objective
from relshot.progress import Progress, silent
from relshot.training import checkpoints
from relshot.training.checkpoints import Record, State
from relshot.training.config import Config

LAST = "checkpoint.safetensors"
BEST = "best.safetensors"


def rate_factor(step: int, steps: int, warm_up: float) -> float:
    """A linear rise over the warm-up, then a linear fall. Steps count from zero."""
    rising = max(1, round(warm_up * steps))
    return min((step + 1) / rising, (steps - step) / (steps - rising + 1))


def _precision(name: str, device: torch.device) -> torch.dtype:
    if name != "auto":
        chosen: torch.dtype = getattr(torch, name)
        return chosen
    if device.type != "cuda":
        native = torch.cpu.get_capabilities().get("avx512_bf16")  # emulating it is slower
        return torch.bfloat16 if native else torch.float32
    return torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float16


class Trainer:
    """Trains in ``folder``, going on from the checkpoint there if there is one."""

    def __init__(
        self, objective: Objective, config: Config, folder: Path, device: torch.device
    ) -> None:
        self.objective = objective.to(device)
        self.config, self.folder, self.device = config, folder, device
        self.dtype = _precision(config.precision, device)
        self.scaler = torch.GradScaler(device.type, enabled=self.dtype == torch.float16)
        self.optimisers: dict[str, torch.optim.Optimizer] = {
            name: torch.optim.AdamW(
                [{**group, "peak_lr": group["lr"]} for group in groups],
                weight_decay=config.weight_decay,
                fused=True,
            )
            for name, groups in objective.parameter_groups().items()
        }
        self.state = State(config)
        if (folder / LAST).exists():
            self.state = checkpoints.read_state(folder / LAST)
            if self.state.config != config:
                raise RelshotError("holds a run with another config; choose a new folder", folder)
            checkpoints.restore(folder / LAST, objective, self.optimisers)
            self.scaler.load_state_dict(self.state.scaler)

    def run(
        self,
        batches: Callable[[int], Batch],
        validation: Split | None,
        progress: Progress = silent,
        report: Callable[[Record], None] = lambda record: None,
    ) -> State:
        """Train to the last step, and leave the objective with its best checkpoint's weights."""
        state, config = self.state, self.config
        losses: dict[str, list[float]] = defaultdict(list)
        while state.step < config.steps:
            progress("Training", state.step, config.steps)
            began = time.monotonic()
            batch = batches(state.step)
            for name, loss in self._step(batch).items():
                losses[name].append(loss)
            state.step += 1
            state.sentences += len(batch.passages)
            state.seconds += time.monotonic() - began
            if state.step % config.checkpoint_every == 0 or state.step == config.steps:
                means = {name: fmean(values) for name, values in losses.items()}
                state.history.append(Record(state.step, means, self._validate(validation)))
                self._checkpoint()
                report(state.history[-1])
                losses.clear()
        progress("Training", state.step, config.steps)
        checkpoints.restore(self.folder / BEST, self.objective, {})
        self.objective.eval()
        return state

    def _step(self, batch: Batch) -> dict[str, float]:
        config, step = self.config, self.state.step
        torch.manual_seed(config.seed * 1_000_003 + step)  # dropout, too, survives a resume
        self.objective.train()
        factor = rate_factor(step, config.steps, config.warm_up)
        values = {}
        losses = self.objective.losses(batch.to(self.device))
        while True:
            with torch.autocast(self.device.type, self.dtype, self.dtype != torch.float32):
                loss = next(losses, None)
            if loss is None:
                break
            if not loss.value.isfinite():
                raise RelshotError(f"the loss is not finite at step {step}; lower the rates")
            optimiser = self.optimisers[loss.optimiser]
            for group in optimiser.param_groups:
                group["lr"] = factor * group["peak_lr"]
            optimiser.zero_grad()
            self.scaler.scale(loss.value).backward()  # type: ignore[no-untyped-call]
            self.scaler.unscale_(optimiser)
            parameters = [p for group in optimiser.param_groups for p in group["params"]]
            torch.nn.utils.clip_grad_norm_(parameters, config.clip_norm)
            self.scaler.step(optimiser)
            values[loss.optimiser] = loss.value.item()
        self.scaler.update()
        return values

    def _validate(self, split: Split | None) -> float | None:
        if split is None:
            return None
        self.objective.eval()
        plan = self.config.validation
        return evaluate(self.objective.method, split, plan.ways, plan.shots, plan.episodes).accuracy

    def _checkpoint(self) -> None:
        state = self.state
        state.scaler = self.scaler.state_dict()
        if state.best.step == state.step:
            checkpoints.save(self.folder / BEST, state, self.objective, {})
        checkpoints.save(self.folder / LAST, state, self.objective, self.optimisers)
