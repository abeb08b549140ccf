"""What the accuracy benchmarks share."""

import argparse
import warnings
from pathlib import Path
from statistics import fmean

import machine

from relshot import Document, RelshotWarning, read
from relshot.runtime.loading import load_model


def parser(description: str) -> argparse.ArgumentParser:
    found = argparse.ArgumentParser(description=description)
    found.add_argument("tasks", type=Path, metavar="TASKS")
    found.add_argument("--split", choices=["dev", "test"], default="test")
    found.add_argument("--model", type=Path, help="a trained model; default: the bundled one")
    return found


def start(parser: argparse.ArgumentParser):
    """The arguments, the tasks' folders and the model."""
    arguments = parser.parse_args()
    tasks = sorted(path.parent for path in arguments.tasks.glob("*/examples-0.jsonl"))
    if not tasks:
        parser.error(f"{arguments.tasks} holds no folder with an examples-0.jsonl")
    warnings.simplefilter("ignore", RelshotWarning)
    print(f"On {arguments.split}.jsonl; {machine.describe()}\n")
    return arguments, tasks, remembering(load_model(arguments.model).on("cpu"))


def remembering(model):
    """The model, reading each window once however many extractors ask. No result changes."""
    read, memory = model.read, {}

    def remembered(window):
        key = window.ids.tobytes(), window.spans.tobytes()
        if key not in memory:
            memory[key] = list(read(window))
        return iter(memory[key])

    model.read = remembered
    return model


def example_files(task: Path) -> list[list[Document]]:
    return [list(read(file)) for file in sorted(task.glob("examples-*.jsonl"))]


def header(tasks: list[Path]) -> str:
    return f"| | {' | '.join(task.name for task in tasks)} | Mean |\n{'|---' * (len(tasks) + 2)}|"


def row(name: str, figures: list[float]) -> None:
    print(f"| {name} | {' | '.join(f'{x:.1f}' for x in [*figures, fmean(figures)])} |", flush=True)
