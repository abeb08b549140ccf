"""Recognising a file's format, and reading it."""

import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from relshot import limits
from relshot.documents import Document
from relshot.errors import OnError, RelshotError, RelshotWarning, set_aside
from relshot.formats import (
    brat,
    doccano,
    docred,
    fewrel,
    files,
    jsonl,
    label_studio,
    opennre,
    parquet,
    prodigy,
    pubtator,
    semeval,
    spreadsheet,
    tables,
    tacred,
    yaml_schema,
)
from relshot.formats.files import Input
from relshot.formats.records import Fields, Parser, Record, json_records
from relshot.schema import Schema
from relshot.storage import PathLike

_JSON: dict[str, Parser] = {
    "jsonl": jsonl.parse,
    "label-studio": label_studio.parse,
    "prodigy": prodigy.parse,
    "doccano": doccano.parse,
    "fewrel": fewrel.parse,
    "tacred": tacred.parse,
    "opennre": opennre.parse,
    "docred": docred.parse,
}
_TABLES = "csv", "tsv", "xlsx"
FORMATS = (*_JSON, *_TABLES, "parquet", "brat", "semeval", "pubtator", "text", "yaml")
_BY_SUFFIX = {".yaml": "yaml", ".yml": "yaml", ".ann": "brat", ".csv": "csv", ".tsv": "csv"}
_LINES = ".jsonl", ".ndjson"
_OTHER_KINDS = ".pdf", ".doc", ".docx", ".odt", ".rtf", ".xls", ".ods", ".html", ".htm", ".zip"


@dataclass(frozen=True)
class _Options:
    format: str | None
    column: str | None
    encoding: str | None

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise RelshotError(f"{self.format!r} is not a format; choose from {', '.join(FORMATS)}")


def read(
    path: PathLike,
    format: str | None = None,
    *,
    column: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """The documents of a file, a folder, or standard input (``-``), lazily.

    ``column`` names a spreadsheet's column of texts. A bad record raises an error, or is given to
    ``on_error`` and passed over.
    """

    def refuse(schema: Schema) -> None:
        raise RelshotError(
            "is a schema, not documents; pass it with --examples, or read_schema", path
        )

    return _documents(path, _Options(format, column, encoding), on_error, refuse)


def read_schema(
    *paths: PathLike,
    format: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
) -> Schema:
    """The relations and examples of some YAML schemas and example files, together."""
    parts: list[Schema] = []
    for path in paths:
        examples = list(_documents(path, _Options(format, None, encoding), on_error, parts.append))
        if examples and len(paths) > 1 and all(example.relations is None for example in examples):
            warnings.warn(f"{path}: holds no labelled pair", RelshotWarning, stacklevel=2)
        parts.append(Schema(examples=examples))
    return Schema.merge(parts)


def _documents(
    path: PathLike, options: _Options, on_error: OnError | None, on_schema: Callable[[Schema], None]
) -> Iterator[Document]:
    if Path(path).is_dir():
        found = _folder(Path(path), options, on_schema)
    else:
        found = _file(Path(path), Path(path).name, options, on_schema)
    for record in found:
        with set_aside(on_error, record.where, record.raw):
            documents = list(record.parse())
            yield from documents


def _folder(
    folder: Path, options: _Options, on_schema: Callable[[Schema], None]
) -> Iterator[Record]:
    """Its ``.txt`` files at any depth, each one record. Other files may be earlier outputs."""
    every = sorted(path for path in folder.rglob("*") if path.is_file())
    shown = [p for p in every if not any(part[0] == "." for part in p.relative_to(folder).parts)]
    texts = [path for path in shown if files.suffix(path) == ".txt"]
    others = [path for path in shown if files.suffix(path) not in (".txt", ".ann", ".conf")]
    if not texts:
        raise RelshotError("holds no .txt file; name other files one by one", folder)
    if others:
        passed = f"passed over {len(others)}, such as {others[0].name}"
        warnings.warn(f"{folder}: only .txt files are read; {passed}", RelshotWarning, stacklevel=2)

    def whole(path: Path) -> Iterator[Document]:
        for record in _file(path, path.relative_to(folder).as_posix(), options, on_schema):
            yield from record.parse()

    for path in texts:
        yield Record(str(path), str(path), partial(whole, path))


def _file(
    path: Path, id: str, options: _Options, on_schema: Callable[[Schema], None]
) -> Iterator[Record]:
    with files.opened(path, options.encoding) as file:
        format = options.format or _recognise(path, file)
        if format == "yaml":
            on_schema(yaml_schema.read(file))
        elif format in _TABLES:
            yield from spreadsheet.records(file, options.column)
        elif format in ("semeval", "pubtator"):
            yield from (semeval if format == "semeval" else pubtator).records(file)
        elif format == "parquet":
            yield from parquet.rows(file, _any_json, options.column)
        elif format == "brat":
            yield Record(file.name, file.name, partial(brat.parse, path, id, options.encoding))
        elif format == "text":
            yield Record(file.name, file.name, partial(_text, file, file.name if id == "-" else id))
        else:
            by_line = files.suffix(path) in _LINES and not file.head().lstrip().startswith("[")
            yield from json_records(file, _JSON.get(format, _any_json), by_line or None)


def _text(file: Input, id: str) -> Iterator[Document]:
    yield Document(id, file.text(4 * limits.DOCUMENT_CHARACTERS), source=file.name)


def _recognise(path: Path, file: Input) -> str:
    if files.suffix(path) == ".parquet":
        return "parquet"
    suffix, head = files.suffix(path), file.head().lstrip()
    if suffix in _OTHER_KINDS:
        raise RelshotError(
            f"{suffix} files are not read; save it as .txt, .csv or .xlsx", file.name
        )
    if suffix == ".txt" and path.with_suffix(".ann").is_file():
        return "brat"
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix in (".json", *_LINES) or re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:', head):
        return "json"
    if suffix == ".xlsx" or tables.is_workbook(file) or spreadsheet.looks_like_examples(head):
        return "csv"
    if pubtator.TITLE.match(head):
        return "pubtator"
    if (sentence := semeval.SENTENCE.match(head)) and "<e1>" in sentence[0]:
        return "semeval"
    return "yaml" if suffix != ".txt" and re.search(r"^relations:", head, re.MULTILINE) else "text"


def _any_json(fields: Fields, where: str) -> Iterator[Document]:
    yield from _JSON[_json_format(fields)](fields, where)


def _json_format(fields: Fields) -> str:
    """Each record is known by its own keys, since an export's first may be empty."""

    def first(key: str) -> Fields:
        items = fields.get(key)
        return items[0] if isinstance(items, list) and items and isinstance(items[0], dict) else {}

    if "start" in first("entities"):
        return "jsonl"
    if "start_offset" in first("entities") or {"entities", "Comments"} <= fields.keys():
        return "doccano"
    if ("data" in fields and "text" not in fields) or {
        "annotation_id",
        "annotator",
    } <= fields.keys():
        return "label-studio"
    for format, keys in (
        ("tacred", {"subj_start"}),
        ("opennre", {"h", "t"}),
        ("docred", {"sents"}),
    ):
        if keys <= fields.keys():
            return format
    if "text" in fields:
        by_prodigy = "_task_hash" in fields or "start" in first("spans") or "ws" in first("tokens")
        return "prodigy" if by_prodigy and "entities" not in fields else "jsonl"
    return "fewrel" if any("tokens" in first(key) for key in fields) else "jsonl"
