"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from relshot import writing
from relshot._version import __version__
from relshot.cli import research_arguments as research
from relshot.formats import reading

_EXAMPLES = "spreadsheets, YAML schemas, JSONL, or exports of annotation tools"
_FORMATS = "%(choices)s; default: recognised from the file"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"relshot: error: {message} (see `{self.prog} --help`)\n")


def parser() -> ArgumentParser:
    root = _Parser("relshot", description="A few examples in, relations out.")
    root.add_argument("--version", action="version", version=f"relshot {__version__}")
    commands = root.add_subparsers(required=True, metavar="COMMAND")
    for name, run, summary, options in [
        ("extract", "extraction:extract", "find relations in documents", _extract),
        ("fit", "fit:fit", "fit an extractor to examples, and save it", _fit),
        ("serve", "serve:serve", "review and correct in a browser, and serve an API", _serve),
        ("score", "score:score", "compare predictions with gold relations", _score),
        ("convert", "convert:convert", "write documents in another format", _documents),
        ("train", "train:train", "meta-train a model from a config", research.train),
        ("evaluate", "evaluate:evaluate", "measure N-way K-shot accuracy", research.evaluate),
        (
            "leaderboard",
            "evaluate:leaderboard",
            "answer FewRel leaderboard episodes",
            research.leaderboard,
        ),
        ("download", "evaluate:download", "fetch and check FewRel", research.download),
        (
            "reproduce",
            "train:reproduce",
            "train and test the papers' experiments",
            research.reproduce,
        ),
        ("report", "report:report", "turn stored results into tables and plots", research.report),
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
    add(
        "--nearest", type=_natural, default=0, metavar="N", help="name each edge's nearest examples"
    )
    add(
        "--workers", type=_count, metavar="N", help="threads, or Ray's workers; default: one a core"
    )
    add(
        "--ray",
        nargs="?",
        const="local",
        metavar="ADDRESS",
        help="run on a Ray cluster; without an address, start one here",
    )
    add("--device", choices=["cpu", "cpu-float", "cuda"], default="cpu")
    group = command.add_argument_group("entities")
    source = group.add_mutually_exclusive_group().add_argument
    source(
        "--entities",
        choices=["auto", "input", "examples"],
        default="auto",
        help="the input's, or a finder's learned from the examples; auto: the input's if any",
    )
    _finders(source)
    group.add_argument(
        "--map-type",
        type=_renaming,
        action="append",
        default=[],
        metavar="FOUND=WANTED",
        help="rename an entity type; may be repeated",
    )


def _finders(add: Callable[..., object]) -> None:
    add("--terms", type=Path, metavar="FILE", help="from a list of names, types and keys")
    add("--ner", metavar="MODEL", help="from a Hugging Face token classifier")
    add("--spacy", metavar="PIPELINE", help="from a spaCy pipeline")


def _serve(command: ArgumentParser) -> None:
    add = command.add_argument
    add("inputs", nargs="*", type=Path, metavar="INPUT", help="documents to review")
    add("--model", type=Path, metavar="DIR", help="a saved extractor or a trained model")
    add(
        "--project",
        type=Path,
        default="review.sqlite",
        metavar="FILE",
        help="keeps the work; default: review.sqlite",
    )
    add(
        "--port", type=_natural, default=8000, metavar="N", help="default: 8000; 0 takes a free one"
    )
    add("--host", default="127.0.0.1", help="any but loopback needs RELSHOT_TOKEN to be set")
    _finders(command.add_argument_group("entities").add_mutually_exclusive_group().add_argument)


def _natural(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _count(text: str) -> int:
    if not _natural(text):
        raise ArgumentTypeError("it must be 1 or more")
    return int(text)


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
        "--precision",
        type=float,
        metavar="P",
        help="choose the threshold so that about this share of the edges is right",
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
