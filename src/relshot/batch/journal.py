"""The results of an unfinished run, in a SQLite file beside its output."""

import glob
import json
import shutil
import sqlite3
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from relshot.batch import items
from relshot.batch.items import Item, Outcome, Rejected, Shard
from relshot.errors import RelshotError, RelshotWarning
from relshot.formats import jsonl

_SECONDS_BETWEEN_COMMITS = 1.0


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.worth_keeping = bool(len(self))
        """A run that stops within its first second leaves nothing behind."""

    def __len__(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM outcomes").fetchone()[0])

    def remaining(self, shards: list[Shard]) -> list[Shard]:
        """Compares the input with what was read before. From the first change on, all is redone."""
        with closing(self._database.execute("SELECT digest FROM outcomes ORDER BY rowid")) as rows:
            matched, left = _compare(shards, (digest for (digest,) in rows))
        if self._database.execute("DELETE FROM outcomes WHERE rowid > ?", [matched]).rowcount:
            message = f"the input has changed at record {matched + 1:,}, so the rest is done again"
            warnings.warn(message, RelshotWarning, stacklevel=2)
        return left

    def record(self, outcomes: Iterable[Outcome]) -> None:
        """What was finished is kept, even if ``outcomes`` fails."""
        saved = time.monotonic()
        try:
            for digest, item in outcomes:
                row = digest, isinstance(item, Rejected), items.line(item)
                self._database.execute("INSERT INTO outcomes VALUES (?, ?, ?)", row)
                if time.monotonic() - saved > _SECONDS_BETWEEN_COMMITS:
                    self._database.commit()
                    saved, self.worth_keeping = time.monotonic(), True
        finally:
            self._database.commit()

    def lines(self) -> Iterator[str]:
        """The results, as JSONL."""
        query = "SELECT line FROM outcomes WHERE NOT rejected ORDER BY rowid"
        return (line for (line,) in self._database.execute(query))

    def items(self) -> Iterator[Item]:
        for rejected, line in self._database.execute(
            "SELECT rejected, line FROM outcomes ORDER BY rowid"
        ):
            yield from [Rejected.parse(line)] if rejected else jsonl.parse(json.loads(line), "")


def _compare(shards: list[Shard], digests: Iterator[bytes]) -> tuple[int, list[Shard]]:
    """How many items at the start have these digests, and what is left to read after them."""
    matched, expected = 0, next(digests, None)
    for at, shard in enumerate(shards):
        if expected is None:
            return matched, shards[at:]
        for done, item in enumerate(shard.items()):
            if items.digest(item) != expected:
                return matched, [replace(shard, done=done), *shards[at + 1 :]]
            matched, expected = matched + 1, next(digests, None)
    return matched, []


@contextmanager
def journal(output: Path, fingerprint: str) -> Iterator[Journal]:
    """Each ``fingerprint`` of a model and its options has its own, so a run with a wrong option
    does not spoil another's. All are removed once the block ends well."""
    output = output.resolve()
    path = output.with_name(f".{output.name}.{fingerprint[:16]}.partial")
    pattern = f".{glob.escape(output.name)}.{'[0-9a-f]' * 16}.partial"
    others = [other for other in output.parent.glob(pattern) if other != path]
    if others and not path.exists():
        cause = (
            "an unfinished run had another extractor or other options, so this one starts afresh"
        )
        warnings.warn(f"{output.name}: {cause}", RelshotWarning, stacklevel=3)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    if output.is_file():
        shutil.copymode(output, path)
        path.chmod(path.stat().st_mode | 0o600)
    kept = None
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;"
                "CREATE TABLE IF NOT EXISTS outcomes (digest, rejected, line); COMMIT"
            )
            yield (kept := Journal(database))
    except sqlite3.DatabaseError as error:
        raise _failure(error, output, path) from None
    finally:
        if kept is not None and not kept.worth_keeping:
            path.unlink()
    drafts = output.parent.glob(f".{glob.escape(output.name)}.{'[0-9a-f]' * 8}.tmp")
    for leftover in (path, *others, *filter(Path.is_file, drafts)):
        leftover.unlink(missing_ok=True)
        leftover.with_name(f"{leftover.name}-journal").unlink(missing_ok=True)


def _failure(error: sqlite3.DatabaseError, output: Path, path: Path) -> RelshotError:
    if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
        return RelshotError("another run is writing it", output)
    if isinstance(error, sqlite3.OperationalError):
        return RelshotError(f"{error}; once there is room, the same command goes on", output)
    return RelshotError(f"is damaged ({error}); delete it to start afresh", path)
