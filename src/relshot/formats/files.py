"""Opening the files that every format reads."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, TypeVar

import msgspec

from relshot.errors import RelshotError
from relshot.storage import PathLike, atomic_file

T = TypeVar("T")


def _gzipped(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".gz"


def gzipped_or_not(path: Path) -> Path:
    """The path, or its twin with or without ``.gz`` if only that one exists."""
    twin = path.with_suffix("") if _gzipped(path) else path.with_name(f"{path.name}.gz")
    return twin if twin.exists() and not path.exists() else path


def lines(path: PathLike) -> Iterator[tuple[int, str]]:
    """The numbered lines of a UTF-8 file, gunzipped if its name ends in ``.gz``."""
    opener = gzip.open if _gzipped(path) else open
    number = 0
    try:
        with opener(path, "rb") as file:
            for number, line in enumerate(file, 1):
                yield number, line.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise RelshotError("is not UTF-8; save the file as UTF-8", f"{path}:{number}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise RelshotError(getattr(error, "strerror", None) or str(error), path) from None


@contextmanager
def writer(path: PathLike) -> Iterator[TextIO]:
    """A UTF-8 file that replaces ``path`` if the block ends well, gzipped if its name says so."""
    with atomic_file(path) as draft, draft.open("wb") as raw:
        packed = gzip.GzipFile("", "wb", fileobj=raw, mtime=0) if _gzipped(path) else raw
        with io.TextIOWrapper(packed, encoding="utf-8", newline="\n") as file:
            yield file


def text(path: PathLike) -> str:
    return "".join(line for _, line in lines(path))


def load_json(path: PathLike, type: type[T], name: str) -> T:
    """A whole JSON file, checked against ``type``. ``name`` is what errors call the format."""
    data = text(path)
    try:
        return msgspec.json.decode(data, type=type)
    except msgspec.DecodeError as error:
        raise RelshotError(f"is not {name}: {error}", path) from None


def join_tokens(tokens: list[str]) -> tuple[str, list[int]]:
    """Tokens joined by spaces, and where each starts. Token ``i`` ends at ``starts[i + 1] - 1``."""
    starts = [0]
    for token in tokens:
        starts.append(starts[-1] + len(token) + 1)
    return " ".join(tokens), starts
