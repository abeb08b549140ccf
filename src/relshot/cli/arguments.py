"""The commands and their options."""

from argparse import ArgumentParser
from pathlib import Path
from typing import NoReturn

from relshot._version import __version__


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"relshot: error: {message} (see `{self.prog} --help`)\n")


def parser() -> ArgumentParser:
    root = _Parser("relshot", description="A few examples in, relations out.")
    root.add_argument("--version", action="version", version=f"relshot {__version__}")
    commands = root.add_subparsers(required=True, metavar="COMMAND")
    for name, run, summary, options in [
        ("extract", "extraction:extract", "find relations in documents", _extract),
        ("fit", "extraction:fit", "fit an extractor to examples, and save it", _fit),
        ("score", "score:score", "compare predictions with gold relations", _score),
        ("train", "train:train", "meta-train a model from a config", _train),
        ("evaluate", "evaluate:evaluate", "measure N-way K-shot accuracy", _evaluate),
    ]:
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        command.set_defaults(run=run)
        options(command)
    return root


def _extract(command: ArgumentParser) -> None:
    add = command.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="JSONL documents with entities")
    add(
        "--examples",
        nargs="+",
        action="extend",
        type=Path,
        metavar="FILE",
        help="JSONL examples and YAML schemas to fit",
    )
    add(
        "--model",
        type=Path,
        metavar="DIR",
        help="a saved extractor; or, with --examples, a trained model in place of the bundled one",
    )
    add("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
    add("--to", choices=["jsonl", "table"], help="default: a table on a terminal, else jsonl")
    _decisions(command)


def _fit(command: ArgumentParser) -> None:
    add = command.add_argument
    add("examples", nargs="+", type=Path, metavar="EXAMPLES", help="JSONL examples, YAML schemas")
    add("-o", "--output", type=Path, metavar="DIR", required=True, help="where to save it")
    add("--model", type=Path, metavar="DIR", help="a trained model in place of the bundled one")
    _decisions(command)


def _decisions(command: ArgumentParser) -> None:
    command.add_argument(
        "--threshold",
        type=float,
        metavar="P",
        help="the lowest score to report, from 0 to 1; default: chosen from the examples",
    )
    command.add_argument(
        "--sentence-gap",
        type=int,
        metavar="N",
        help="how many sentences apart two entities may be; default: as in the examples",
    )


def _score(command: ArgumentParser) -> None:
    add = command.add_argument
    add("gold", type=Path, metavar="GOLD", help="JSONL documents with the right relations")
    add("predicted", type=Path, metavar="PREDICTED", help="the output of `relshot extract`")
    add("--json", action="store_true", help="print JSON")


def _train(command: ArgumentParser) -> None:
    add = command.add_argument
    add("config", type=Path, metavar="CONFIG", help="a YAML training config")
    add("-o", "--output", type=Path, metavar="DIR", required=True, help="a run in it is resumed")
    add("--data", type=Path, default=Path("data"), metavar="DIR", help="corpora; default: data")
    add("--device", choices=["auto", "cpu", "cuda"], default="auto")


def _evaluate(command: ArgumentParser) -> None:
    add = command.add_argument
    add("data", type=Path, metavar="DATA", help="FewRel JSON or JSONL documents, gzipped or not")
    add("--model", type=Path, metavar="DIR", help="a trained model; default: the bundled one")
    add("--ways", type=int, default=5, metavar="N", help="relations per episode; default: 5")
    add("--shots", type=int, default=1, metavar="K", help="examples of each; default: 1")
    add("--episodes", type=int, default=10_000, metavar="N", help="default: 10000")
    add("--seed", type=int, default=0, metavar="N", help="fixes the episodes; default: 0")
    add("--descriptions", type=Path, metavar="FILE", help="default: pid2name.json beside DATA")
    add("--json", action="store_true", help="print JSON")
