"""``relshot train``."""

from argparse import Namespace

from relshot.cli.console import count, progress, say
from relshot.training import run
from relshot.training.checkpoints import Record
from relshot.training.config import read_config


def train(arguments: Namespace) -> None:
    config = read_config(arguments.config)
    with progress() as update:
        state = run.train(
            config, arguments.data, arguments.output, arguments.device, update, _report
        )
    say(
        f"Trained for {count(state.step, 'step')} on {count(state.sentences, 'sentence')} "
        f"in {state.seconds / 60:.1f} minutes. Step {state.best.step} is in {arguments.output}."
    )


def _report(record: Record) -> None:
    figures = [f"{name} loss {value:.3f}" for name, value in record.losses.items()]
    if record.accuracy is not None:
        figures.append(f"held-out accuracy {record.accuracy:.2f}%")
    say(f"Step {record.step}: {', '.join(figures)}")
