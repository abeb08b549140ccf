"""The options of the commands that train and compare methods."""

from argparse import ArgumentParser
from pathlib import Path

_DEVICES = ["auto", "cpu", "cuda"]


def train(command: ArgumentParser) -> None:
    add = command.add_argument
    add("config", type=Path, metavar="CONFIG", help="a YAML training config")
    add("-o", "--output", type=Path, metavar="DIR", required=True, help="a run in it is resumed")
    _training(command)


def reproduce(command: ArgumentParser) -> None:
    add = command.add_argument
    add("configs", nargs="+", type=Path, metavar="CONFIG", help="configs with an `experiment`")
    add("-o", "--output", type=Path, default="results", metavar="DIR", help="default: results")
    add("--runs", type=Path, default="runs", metavar="DIR", help="for the models; default: runs")
    _training(command)


def _training(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--short", action="store_true", help="use the config's short schedule")
    add("--data", type=Path, default="data", metavar="DIR", help="the corpora; default: data")
    add("--device", choices=_DEVICES, default="auto")


def evaluate(command: ArgumentParser) -> None:
    add = command.add_argument
    add("data", type=Path, metavar="DATA", help="FewRel JSON or JSONL documents, gzipped or not")
    add("--ways", type=int, default=5, metavar="N", help="relations per episode; default: 5")
    add("--shots", type=int, default=1, metavar="K", help="examples of each; default: 1")
    add("--episodes", type=int, default=10_000, metavar="N", help="default: 10000")
    add("--none-rate", type=float, default=0, metavar="P", help="queries of other relations, 0-1")
    add("--seed", type=int, default=0, metavar="N", help="fixes the episodes; default: 0")
    add("--json", action="store_true", help="print JSON")
    _model(command)


def leaderboard(command: ArgumentParser) -> None:
    add = command.add_argument
    add("input", type=Path, metavar="INPUT", help="the leaderboard's episodes, gzipped or not")
    add("-o", "--output", type=Path, metavar="OUT", required=True, help="a JSON list of classes")
    add("--none", action="store_true", help="answer -1 for none of the above")
    _model(command)


def _model(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--model", type=Path, metavar="DIR", help="a trained model; default: the bundled one")
    add("--variant", metavar="NAME", help="of an ensemble, such as cosine+vote or gru+tuned")
    add("--descriptions", type=Path, metavar="FILE", help="default: pid2name.json beside the data")
    add("--device", choices=_DEVICES, default="auto", help="for models that PyTorch runs")


def download(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--data", type=Path, default="data", metavar="DIR", help="gets fewrel/; default: data")
    add("--url", metavar="URL", help="a mirror of the FewRel repository's data folder")


def report(command: ArgumentParser) -> None:
    add = command.add_argument
    add("results", type=Path, metavar="RESULTS", help="the folder that `reproduce` wrote")
    add("-o", "--output", type=Path, metavar="DIR", required=True, help="gets README.md and plots")
