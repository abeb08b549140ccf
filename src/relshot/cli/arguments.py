"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import NoReturn

from relshot import writing
from relshot._version import __version__
from relshot.formats import reading

_EXAMPLES = "spreadsheets, YAML schemas, JSONL, or exports of annotation tools"
_FORMATS = "%(choices)s; default: recognised from the file"
_DEVICES = ["auto", "cpu", "cuda"]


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
        ("convert", "convert:convert", "write documents in another format", _documents),
        ("train", "train:train", "meta-train a model from a config", _train),
        ("evaluate", "evaluate:evaluate", "measure N-way K-shot accuracy", _evaluate),
        ("leaderboard", "evaluate:leaderboard", "answer FewRel leaderboard episodes", _leaderboard),
        ("download", "evaluate:download", "fetch and check FewRel", _download),
        ("reproduce", "train:reproduce", "train and test the papers' experiments", _reproduce),
        ("report", "report:report", "turn stored results into tables and plots", _report),
    ]:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=run)
        options(command)
    return root


def _extract(command: ArgumentParser) -> None:
    add = command.add_argument
    _documents(command)
    add("--examples", nargs="+", action="extend", type=Path, metavar="FILE", help=_EXAMPLES)
    add(
        "--model",
        type=Path,
        metavar="DIR",
        help="a saved extractor; or, with --examples, a trained model in place of the bundled one",
    )
    _fitting(command, "--examples-format")
    group = command.add_argument_group("entities")
    source = group.add_mutually_exclusive_group().add_argument
    source(
        "--entities",
        choices=["auto", "input", "examples"],
        default="auto",
        help="the input's, or a finder's learned from the examples; auto: the input's if any",
    )
    source("--terms", type=Path, metavar="FILE", help="from a list of names, types and keys")
    source("--ner", metavar="MODEL", help="from a Hugging Face token classifier")
    source("--spacy", metavar="PIPELINE", help="from a spaCy pipeline")
    group.add_argument(
        "--map-type",
        type=_renaming,
        action="append",
        default=[],
        metavar="FOUND=WANTED",
        help="rename an entity type; may be repeated",
    )


def _renaming(text: str) -> tuple[str, str]:
    found, _, wanted = text.partition("=")
    if not (found and wanted):
        raise ArgumentTypeError("write it as FOUND=WANTED, such as PER=Person")
    return found, wanted


def _fit(command: ArgumentParser) -> None:
    add = command.add_argument
    add("examples", nargs="+", type=Path, metavar="EXAMPLES", help=_EXAMPLES)
    add("-o", "--output", type=Path, metavar="DIR", required=True, help="where to save it")
    add("--model", type=Path, metavar="DIR", help="a trained model in place of the bundled one")
    _fitting(command, "--from")
    _reading(command)


def _documents(command: ArgumentParser) -> None:
    add = command.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="files, folders, or - for stdin")
    add("--from", dest="format", choices=reading.FORMATS, metavar="FORMAT", help=_FORMATS)
    add("--column", metavar="NAME", help="a spreadsheet's column of texts; default: text")
    add(
        "-o",
        "--output",
        type=Path,
        action="append",
        metavar="OUT",
        help="may be repeated; .csv, .tsv, .xlsx, .html, .graphml and .ttl set the format",
    )
    add(
        "--to",
        choices=[*writing.FORMATS, "table"],
        metavar="FORMAT",
        help="%(choices)s; default: a table on a terminal, else jsonl",
    )
    _reading(command)


def _reading(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--encoding", metavar="NAME", help="of files that are not UTF-8, UTF-16 or Windows-1252")
    add("--rejects", type=Path, metavar="FILE", help="set bad records aside there, and go on")


def _fitting(command: ArgumentParser, format_option: str) -> None:
    command.add_argument(
        format_option,
        dest="examples_format",
        choices=reading.FORMATS,
        metavar="FORMAT",
        help=_FORMATS,
    )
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
    add("gold", type=Path, metavar="GOLD", help="documents with the right relations")
    add("predicted", type=Path, metavar="PREDICTED", help="the output of `relshot extract`")
    add("--json", action="store_true", help="print JSON")


def _train(command: ArgumentParser) -> None:
    add = command.add_argument
    add("config", type=Path, metavar="CONFIG", help="a YAML training config")
    add("-o", "--output", type=Path, metavar="DIR", required=True, help="a run in it is resumed")
    _training(command)


def _reproduce(command: ArgumentParser) -> None:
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


def _evaluate(command: ArgumentParser) -> None:
    add = command.add_argument
    add("data", type=Path, metavar="DATA", help="FewRel JSON or JSONL documents, gzipped or not")
    add("--ways", type=int, default=5, metavar="N", help="relations per episode; default: 5")
    add("--shots", type=int, default=1, metavar="K", help="examples of each; default: 1")
    add("--episodes", type=int, default=10_000, metavar="N", help="default: 10000")
    add("--none-rate", type=float, default=0, metavar="P", help="queries of other relations, 0-1")
    add("--seed", type=int, default=0, metavar="N", help="fixes the episodes; default: 0")
    add("--json", action="store_true", help="print JSON")
    _model(command)


def _leaderboard(command: ArgumentParser) -> None:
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


def _download(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--data", type=Path, default="data", metavar="DIR", help="gets fewrel/; default: data")
    add("--url", metavar="URL", help="a mirror of the FewRel repository's data folder")


def _report(command: ArgumentParser) -> None:
    add = command.add_argument
    add("results", type=Path, metavar="RESULTS", help="the folder that `reproduce` wrote")
    add("-o", "--output", type=Path, metavar="DIR", required=True, help="gets README.md and plots")
