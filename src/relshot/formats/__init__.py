"""Reading and writing files: one module per format."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from relshot.documents import Document
from relshot.errors import RelshotError
from relshot.formats import files, jsonl, yaml_schema
from relshot.schema import Schema
from relshot.storage import PathLike


def _is_yaml(path: PathLike) -> bool:
    return Path(path).name.lower().removesuffix(".gz").endswith((".yaml", ".yml"))


def read(path: PathLike) -> Iterator[Document]:
    """The documents of a JSONL file, lazily."""
    if _is_yaml(path):
        cause = "is a schema, not documents; pass it with --examples, or use read_schema"
        raise RelshotError(cause, path)
    return jsonl.read(path)


def read_schema(*paths: PathLike) -> Schema:
    """The relations and examples of some YAML schemas and JSONL example files, together."""
    return Schema.merge(
        yaml_schema.read(path) if _is_yaml(path) else Schema(examples=list(jsonl.read(path)))
        for path in paths
    )


def write(documents: Iterable[Document], path: PathLike) -> None:
    """Write JSONL. The file is replaced only once every document is written."""
    with files.writer(path) as file:
        file.writelines(jsonl.dumps(document) for document in documents)
