"""Writing documents in any format. Nothing is replaced until all of it is written."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from relshot.documents import Document
from relshot.errors import RelshotError
from relshot.formats import (
    brat,
    doccano,
    docred,
    fewrel,
    files,
    jsonl,
    label_studio,
    opennre,
    prodigy,
    pubtator,
    semeval,
    spreadsheet,
    tables,
    tacred,
)
from relshot.graph import exports, report
from relshot.graph.model import Graph
from relshot.storage import PathLike, atomic_file, atomic_folder

Documents = Iterable[Document]

TEXT_FORMATS: dict[str, Callable[[Documents], Iterator[str]]] = {
    "jsonl": jsonl.render,
    "csv": spreadsheet.render,
    "tsv": partial(spreadsheet.render, separator="\t"),
    "html": lambda documents: report.render(Graph.of(documents)),
    "graphml": lambda documents: exports.graphml(Graph.of(documents)),
    "turtle": lambda documents: exports.turtle(Graph.of(documents)),
    "label-studio": label_studio.render,
    "doccano": doccano.render,
    "prodigy": prodigy.render,
    "tacred": tacred.render,
    "opennre": opennre.render,
    "semeval": semeval.render,
    "fewrel": fewrel.render,
    "docred": docred.render,
    "pubtator": pubtator.render,
}
FORMATS = (*TEXT_FORMATS, "xlsx", "brat", "neo4j")
_BY_SUFFIX = {f".{name}": name for name in ("jsonl", "csv", "tsv", "xlsx", "html", "graphml")}
_BY_SUFFIX |= {".ttl": "turtle", ".htm": "html"}
_REPLACEABLE = {"brat": (), "neo4j": exports.NEO4J_FILES}
"""What a folder may already hold. A brat folder may hold somebody's corrections."""


def format_of(path: PathLike) -> str | None:
    return _BY_SUFFIX.get(files.suffix(path))


def check_target(path: PathLike, format: str) -> None:
    target = Path(path)
    if format not in FORMATS:
        raise RelshotError(f"{format!r} is not a format; choose from {', '.join(FORMATS)}")
    if format not in _REPLACEABLE:
        if target.is_dir():
            raise RelshotError("is a folder; name a file", path)
    elif target.exists() and not target.is_dir():
        raise RelshotError(f"is a file, and {format} needs a folder", path)
    elif any(entry.name not in _REPLACEABLE[format] for entry in target.glob("*")):
        raise RelshotError("is not empty; choose a new folder", path)


def write(documents: Documents, path: PathLike, format: str | None = None) -> None:
    """Without a ``format``, the file's name tells; if it does not, the format is JSONL."""
    format = format or format_of(path) or "jsonl"
    check_target(path, format)
    if format == "xlsx":
        with atomic_file(path) as draft:
            tables.write_workbook(spreadsheet.rows(documents), draft)
    elif format == "brat":
        with atomic_folder(path) as folder:
            brat.write(documents, folder)
    elif format == "neo4j":
        with atomic_folder(path) as folder:
            exports.neo4j(Graph.of(documents), folder)
    else:
        with files.writer(path) as file:
            file.write("\ufeff" * (format in ("csv", "tsv")))  # how Excel knows UTF-8
            file.writelines(TEXT_FORMATS[format](documents))
