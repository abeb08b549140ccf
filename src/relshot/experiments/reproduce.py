"""One experiment from start to end: train, test, and store the results."""

from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from relshot.evaluation.episodes import Plan, read_split
from relshot.evaluation.evaluator import Result, SplitEvaluator
from relshot.experiments import results
from relshot.experiments.results import WHOLE, Experiment, Results, Test
from relshot.formats.files import gzipped_or_not
from relshot.progress import Progress
from relshot.runtime.loading import load_model
from relshot.runtime.model import Model
from relshot.training import run
from relshot.training.checkpoints import Record
from relshot.training.config_file import ConfigFile


class Folders(NamedTuple):
    data: Path
    runs: Path
    results: Path


class Job:
    """Reads its config at once, so that a mistake in the last of many shows before any trains."""

    def __init__(self, path: Path, short: bool) -> None:
        file = ConfigFile(path, short)
        self.config, self.experiment = file.config(), file.experiment(Experiment)
        self.group, self.short = path.resolve().parent.name, short
        self.name = f"{self.group}-{path.stem}" + "-short" * short

    def run(
        self, folders: Folders, device: str, progress: Progress, report: Callable[[Record], None]
    ) -> Results | None:
        """A finished run is not done again. Of several processes, the main one tests."""
        folder, stored = folders.runs / self.name, folders.results / f"{self.name}.json"
        if not run.train(self.config, folders.data, folder, device, progress, report):
            return None
        model = load_model(folder, device)
        training = model.manifest.training
        earlier = results.read(stored) if stored.exists() else None
        if earlier and (earlier.training, earlier.experiment) == (training, self.experiment):
            return earlier
        measured = {
            name: _measure(model, test, folders.data, progress)
            for name, test in self.experiment.tests.items()
        }
        found = Results(self.name, self.group, self.short, self.experiment, training, measured)
        results.write(found, stored)
        return found


def _measure(model: Model, test: Test, data: Path, progress: Progress) -> dict[str, list[Result]]:
    split = read_split([gzipped_or_not(data / name) for name in test.files])
    evaluator = SplitEvaluator(model, split.only(test.relations, test.instances), progress)
    plans = [Plan(ways, shots, test.episodes, test.none_rate) for ways, shots in test.settings]
    heads = {name: model if name == WHOLE else model.variant(name) for name in test.variants}
    return {
        name: [
            evaluator.run(plan, head, first)
            for plan, first in zip_longest(plans, test.first[: len(plans)])
        ]
        for name, head in heads.items()
    }
