"""Atomic writes, and the versioned manifest that every saved folder carries."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from relshot.errors import RelshotError

T = TypeVar("T")
PathLike = str | os.PathLike[str]


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def atomic_file(path: PathLike) -> Iterator[Path]:
    """Yield a path to write. It replaces ``path`` only if the block ends without an error."""
    target = Path(path)
    if target.is_dir():
        raise RelshotError("is a folder; name a file", path)
    if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
        yield target
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = _beside(target)
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        _flush(draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: PathLike) -> Iterator[Path]:
    """Yield a folder to fill. It replaces ``path`` only if the block ends without an error."""
    target = Path(path).resolve()
    draft, old = _beside(target), _beside(target)
    draft.mkdir(parents=True)
    try:
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        for file in draft.rglob("*"):
            if file.is_file():
                _flush(file)
        if target.exists():
            target.rename(old)
        try:
            draft.rename(target)
        except BaseException:
            if old.exists():
                old.rename(target)
            raise
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def dump_manifest(kind: str, version: int, body: object) -> str:
    """A manifest as JSON: what it is, its format version, then the fields of ``body``."""
    fields = {"format": f"relshot-{kind}", "version": version, **msgspec.to_builtins(body)}
    return json.dumps(fields, indent=1, ensure_ascii=False) + "\n"


def parse_manifest(data: str | bytes, kind: str, version: int, type: type[T], where: object) -> T:
    """The reverse of `dump_manifest`. Refuses other kinds, and versions from a later release."""
    try:
        fields = msgspec.json.decode(data, type=dict[str, Any])
        if fields.pop("format", None) != f"relshot-{kind}":
            raise RelshotError(f"is not a relshot {kind}", where)
        found = fields.pop("version", None)
        if found != version:
            cause = f"has format version {found}, and this release reads {version}; upgrade relshot"
            raise RelshotError(cause, where)
        return msgspec.convert(fields, type)
    except msgspec.DecodeError as error:
        raise RelshotError(f"is damaged: {error}", where) from None


def read_manifest(folder: Path, kind: str, version: int, type: type[T]) -> T:
    """Read ``<kind>.json`` from a saved folder."""
    path = folder / f"{kind}.json"
    if not path.is_file():
        cause = f"holds no {path.name}" if folder.is_dir() else "no such folder"
        raise RelshotError(f"{cause}, so it is not a saved {kind}", folder)
    return parse_manifest(path.read_bytes(), kind, version, type, path)
