"""``relshot train`` and ``relshot reproduce``."""

from argparse import Namespace

from relshot.cli.console import count, progress, say
from relshot.experiments.reproduce import Folders, Job
from relshot.training import run
from relshot.training.checkpoints import Record
from relshot.training.config_file import ConfigFile


def train(arguments: Namespace) -> None:
    config = ConfigFile(arguments.config, arguments.short).config()
    with progress() as update:
        state = run.train(
            config, arguments.data, arguments.output, arguments.device, update, _report
        )
    if state:
        say(
            f"Trained for {count(state.step, 'step')} on {count(state.sentences, 'sentence')} in "
            f"{state.seconds / 60:.1f} minutes. Step {state.best.step} is in {arguments.output}."
        )


def reproduce(arguments: Namespace) -> None:
    folders = Folders(arguments.data, arguments.runs, arguments.output)
    jobs = [Job(path, arguments.short) for path in arguments.configs]
    for job in sorted(jobs, key=lambda job: bool(job.config.start)):  # pre-training comes first
        say(f"{job.name}: {job.experiment.title}")
        with progress() as update:
            found = job.run(folders, arguments.device, update, _report)
        for test, variants in found.results.items() if found else ():
            for variant, results in variants.items():
                cells = [f"{r.plan.ways}-way {r.plan.shots}-shot {r.accuracy:.2f}" for r in results]
                print(f"{job.name}, {test}, {variant}: {', '.join(cells)}", flush=True)


def _report(record: Record) -> None:
    figures = [f"{name} loss {value:.3f}" for name, value in record.losses.items()]
    if record.accuracy is not None:
        figures.append(f"held-out accuracy {record.accuracy:.2f}%")
    if figures:
        say(f"Step {record.step}: {', '.join(figures)}")
