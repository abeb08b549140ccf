"""A command's inputs, its outputs, and the records that it sets aside."""

import io
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from relshot import writing
from relshot.batch.items import Rejected
from relshot.cli.console import count, say, table
from relshot.documents import Document
from relshot.errors import OnError, RelshotError
from relshot.formats import files, jsonl, reading

TABLE = "table"


def documents(arguments: Namespace, on_error: OnError | None) -> Iterator[Document]:
    for path in arguments.inputs:
        yield from reading.read(
            path,
            arguments.format,
            column=arguments.column,
            encoding=arguments.encoding,
            on_error=on_error,
        )


def check_files(sources: Iterable[Path | None], targets: Iterable[Path | None]) -> None:
    """Before the work, so that a slip of the keyboard costs neither time nor annotations."""
    taken = []
    for path in (path for path in sources if path and str(path) != files.STANDARD_INPUT):
        if not path.exists():
            raise RelshotError("no such file", path)
        taken.append(path.resolve())
    for path in (path for path in targets if path and not path.is_char_device()):
        place = path.resolve()
        in_folder = files.suffix(path) in (".txt", ".ann") and path.exists()
        if any(place == other or (in_folder and other in place.parents) for other in taken):
            raise RelshotError(
                "is also an input or an output, and would be lost; name another", path
            )
        taken.append(place)


@contextmanager
def rejects(path: Path | None) -> Iterator[OnError | None]:
    """Without a file to set them aside in, a bad record stops the command."""
    if path is None:
        yield None
        return
    first, total = "", 0
    with files.writer(path) as file:

        def on_error(error: RelshotError, record: object) -> None:
            nonlocal first, total
            file.write(
                (record if isinstance(record, Rejected) else Rejected.of(error, record)).line()
            )
            first, total = first or str(error), total + 1

        yield on_error
    if total:
        say(f"Set {count(total, 'bad record')} aside in {path}. The first: {first}")


class Outputs:
    """``--to`` is the format of the one output, or of those whose names do not tell."""

    def __init__(self, arguments: Namespace) -> None:
        paths, to = arguments.output or [], arguments.to
        if paths and to == TABLE:
            raise RelshotError("a table goes to standard output; leave out -o or --to")
        self._files = [
            (path, (to if len(paths) == 1 else None) or writing.format_of(path) or to or "jsonl")
            for path in paths
        ]
        for path, format in self._files:
            writing.check_target(path, format)
        self._printed = None if paths else to or (TABLE if sys.stdout.isatty() else "jsonl")
        if self._printed not in (None, TABLE, *writing.TEXT_FORMATS):
            raise RelshotError(f"{to} cannot go to standard output; give -o")
        self._rows: list[tuple[str, ...]] = []

    @property
    def leave_the_terminal_free(self) -> bool:
        return self._printed in (None, TABLE) or not sys.stdout.isatty()

    @property
    def place(self) -> Path | None:
        """An output beside which work can be kept: not standard output, a pipe or a device."""
        paths = (path for path, _ in self._files)
        return next((p for p in paths if p.is_file() or p.is_dir() or not p.exists()), None)

    def copy(
        self, lines: Callable[[], Iterable[str]], documents: Callable[[], Iterable[Document]]
    ) -> None:
        """Write results that can be had again and again, as JSONL or as documents."""
        for path, format in self._files:
            if format == "jsonl":
                with files.writer(path) as file:
                    file.writelines(lines())
            else:
                writing.write(documents(), path, format)

    def write(self, documents: Iterable[Document]) -> None:
        if self._printed == TABLE:
            for document in documents:
                for head, edge, tail in document.edges():
                    score = "" if edge.score is None else f"{edge.score:.2f}"
                    names = document.mention(head), edge.label, document.mention(tail)
                    self._rows.append((str(document.id), *names, score))
        elif self._printed:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", newline="\n")
            sys.stdout.writelines(writing.TEXT_FORMATS[self._printed](documents))
        elif len(self._files) == 1:
            writing.write(documents, *self._files[0])
        else:
            with tempfile.TemporaryDirectory() as folder:
                writing.write(documents, spool := Path(folder, "results.jsonl"))
                for path, format in self._files:
                    writing.write(jsonl.read(spool), path, format)

    def finish(self) -> None:
        """Once the progress bars are gone."""
        if self._printed == TABLE:
            table(["document", "head", "relation", "tail", "score"], self._rows)
        sys.stdout.flush()
