"""Opening the files that every format reads and writes."""

import gzip
import io
import json
import logging
import shutil
import sys
import tempfile
import warnings
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TextIO, TypeVar

import msgspec

from relshot import limits
from relshot.errors import RelshotError, RelshotWarning
from relshot.storage import PathLike, atomic_file

T = TypeVar("T")
STANDARD_INPUT = "-"

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # its failures are raised here


def suffix(path: PathLike) -> str:
    """In lower case, and without ``.gz``."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def gzipped_or_not(path: Path) -> Path:
    """The path, or its twin with or without ``.gz`` if only that one exists."""
    twin = path.with_suffix("") if path.suffix == ".gz" else path.with_name(f"{path.name}.gz")
    return twin if twin.exists() and not path.exists() else path


class Input:
    """An open file, gunzipped if it is gzipped. Each way of reading it starts from the top."""

    def __init__(self, file: IO[bytes], name: str, encoding: str | None) -> None:
        self._file, self.name, self._encoding = file, name, encoding

    def binary(self) -> IO[bytes]:
        self._file.seek(0)
        return self._file

    def head(self) -> str:
        """The start, decoded well enough to recognise a format."""
        data = self.binary().read(1 << 16)
        return data.decode(self._encoding or json.detect_encoding(data), "replace")

    def text(self, limit: int = limits.FILE_BYTES) -> str:
        """All of it, with its line ends as they are."""
        from bs4.dammit import UnicodeDammit

        data = self.binary().read(limit + 1)
        if len(data) > limit:
            raise RelshotError(f"is larger than {limit:,} bytes; split it", self.name)
        if self._encoding or not data:
            try:
                return data.decode(self._encoding or "utf-8").removeprefix("\ufeff")
            except UnicodeError:
                raise RelshotError(f"is not text in {self._encoding}", self.name) from None
        decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
        text = decoded.unicode_markup or ""
        if "\0" in text or decoded.contains_replacement_characters:
            raise RelshotError("is not text, or needs its --encoding named", self.name)
        if not (used := decoded.original_encoding or "utf-8").startswith("utf"):
            message = f"is read as {used}; --encoding names another"
            warnings.warn(f"{self.name}: {message}", RelshotWarning, stacklevel=2)
        return text

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, lazily. A byte that cannot be decoded is kept as a lone surrogate."""
        encoding = self._encoding or json.detect_encoding(self.binary().read(4))
        reader = io.TextIOWrapper(self.binary(), encoding, "surrogateescape")
        try:
            for number, line in enumerate(
                iter(lambda: reader.readline(limits.LINE_CHARACTERS), ""), 1
            ):
                if len(line) == limits.LINE_CHARACTERS:
                    cause = f"is longer than {limits.LINE_CHARACTERS:,} characters"
                    raise RelshotError(cause, f"{self.name}:{number}")
                yield number, line.removeprefix("\ufeff")
        finally:
            if not self._file.closed:
                reader.detach()


@contextmanager
def opened(path: PathLike, encoding: str | None = None) -> Iterator[Input]:
    """``-`` is standard input."""
    piped = str(path) == STANDARD_INPUT
    name = "stdin" if piped else str(path)
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise RelshotError(f"{encoding!r} is no known encoding") from None
    try:
        with ExitStack() as stack:
            file: Any = sys.stdin.buffer if piped else stack.enter_context(Path(path).open("rb"))
            if piped or not file.seekable():
                source, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(source, file)
                file.seek(0)
            packed = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            yield Input(gzip.GzipFile(fileobj=file) if packed else file, name, encoding)  # type: ignore[arg-type]
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise RelshotError(getattr(error, "strerror", None) or str(error), name) from None


def lines(path: PathLike) -> Iterator[tuple[int, str]]:
    with opened(path) as file:
        yield from file.lines()


def text(path: PathLike, encoding: str | None = None) -> str:
    with opened(path, encoding) as file:
        return file.text()


def load_json(path: PathLike, type: type[T], name: str) -> T:
    """A whole JSON file, checked against ``type``. ``name`` is what errors call the format."""
    data = text(path)
    try:
        return msgspec.json.decode(data, type=type)
    except (msgspec.DecodeError, RecursionError) as error:
        raise RelshotError(f"is not {name}: {error}", path) from None


@contextmanager
def writer(path: PathLike) -> Iterator[TextIO]:
    """A UTF-8 file that replaces ``path`` if the block ends well, gzipped if its name says so."""
    with atomic_file(path) as draft, draft.open("wb") as raw:
        zipped = Path(path).suffix.lower() == ".gz"
        packed = gzip.GzipFile("", "wb", fileobj=raw, mtime=0) if zipped else raw
        with io.TextIOWrapper(packed, encoding="utf-8", newline="\n") as file:
            yield file
