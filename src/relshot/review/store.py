"""A review's documents, relations and answers, in one SQLite file. A change is on disk when its
method returns. ``docs/formats.md`` describes the tables."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from relshot.documents import Document, Span
from relshot.errors import RelshotError
from relshot.formats import jsonl
from relshot.schema import RelationType

VERSION = 1
_APPLICATION = int.from_bytes(b"rlsh")
_TABLES = f"""
CREATE TABLE documents (line TEXT NOT NULL UNIQUE);
CREATE TABLE examples (line TEXT NOT NULL UNIQUE);
CREATE TABLE relations (name TEXT PRIMARY KEY, fields TEXT NOT NULL);
CREATE TABLE answers (
  id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL,
  head_start INTEGER NOT NULL, head_end INTEGER NOT NULL,
  tail_start INTEGER NOT NULL, tail_end INTEGER NOT NULL,
  label TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0);
PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {VERSION};
"""


class StorageError(RelshotError):
    """The file could not be read or written."""


class Answer(NamedTuple):
    id: int
    document: int
    """Its place among the documents, from zero."""
    head: Span
    tail: Span
    label: str


class Store:
    """One process at a time may have the file open. The caller keeps threads apart."""

    def __init__(self, path: Path | str) -> None:
        self._path = path
        with self._failures():
            self._database = sqlite3.connect(path, timeout=0, check_same_thread=False)
            self._database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            if not self._rows("SELECT 1 FROM sqlite_master"):
                self._database.executescript(f"BEGIN; {_TABLES} COMMIT")
            [(application,)], [(version,)] = (
                self._rows(f"PRAGMA {name}") for name in ("application_id", "user_version")
            )
        if (application, version) != (_APPLICATION, VERSION):
            self.close()
            later = (
                f"has format version {version}, and this release reads {VERSION}; upgrade relshot"
            )
            raise RelshotError(later if application == _APPLICATION else "is not a review", path)

    def close(self) -> None:
        self._database.close()

    def documents(self, table: str = "documents") -> list[Document]:
        lines = self._rows(f"SELECT line FROM {table} ORDER BY rowid")
        return [next(jsonl.parse(json.loads(line), "")) for (line,) in lines]

    def add_documents(self, documents: Iterable[Document], table: str = "documents") -> None:
        """One that is there already is passed over."""
        with self._failures(), self._database:
            rows = ((jsonl.dumps(document),) for document in documents)
            self._database.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?)", rows)

    def relations(self) -> list[RelationType]:
        rows = self._rows("SELECT fields FROM relations ORDER BY name")
        return [msgspec.json.decode(fields, type=RelationType) for (fields,) in rows]

    def add_relations(self, relations: Iterable[RelationType]) -> None:
        with self._failures(), self._database:
            rows = ((r.name, msgspec.json.encode(r).decode()) for r in relations)
            self._database.executemany("INSERT OR IGNORE INTO relations VALUES (?, ?)", rows)

    def answers(self) -> list[Answer]:
        """In order, without those that were undone."""
        rows = self._rows("SELECT * FROM answers WHERE NOT undone ORDER BY id")
        return [Answer(id, n, (a, b), (c, d), label) for id, n, a, b, c, d, label, _ in rows]

    def add_answer(self, document: int, head: Span, tail: Span, label: str) -> Answer:
        with self._failures(), self._database:
            row = document, *head, *tail, label
            added = self._database.execute("INSERT INTO answers VALUES (NULL,?,?,?,?,?,?,0)", row)
        return Answer(added.lastrowid or 0, document, head, tail, label)

    def undo(self, id: int) -> None:
        with self._failures(), self._database:
            self._database.execute("UPDATE answers SET undone = 1 WHERE id = ?", [id])

    def _rows(self, query: str) -> list[Any]:
        return self._database.execute(query).fetchall()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            raise StorageError(
                "another server has it open" if busy else str(error), self._path
            ) from None
