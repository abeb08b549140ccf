"""A run as one ordered stream, in which a bad record takes its turn like a document."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from relshot.documents import Document
from relshot.errors import RelshotError
from relshot.formats import jsonl, reading


@dataclass(frozen=True)
class Rejected:
    where: str | None
    cause: str
    record: str
    """As JSON."""

    @classmethod
    def of(cls, error: RelshotError, record: object) -> "Rejected":
        raw = jsonl.dumps(record).rstrip() if isinstance(record, Document) else record
        try:
            return cls(error.where, error.cause, json.dumps(raw))
        except RecursionError:
            return cls(error.where, error.cause, "null")

    @property
    def error(self) -> RelshotError:
        return RelshotError(self.cause, self.where)

    def line(self) -> str:
        about = json.dumps({"where": self.where, "cause": self.cause})
        return f'{about[:-1]}, "record": {self.record}}}\n'

    @classmethod
    def parse(cls, line: str) -> "Rejected":
        fields = json.loads(line)
        return cls(fields["where"], fields["cause"], json.dumps(fields["record"]))


Item = Document | Rejected


class Outcome(NamedTuple):
    digest: bytes
    """Of the item that went in."""
    item: Item


def line(item: Item) -> str:
    return jsonl.dumps(item) if isinstance(item, Document) else item.line()


def digest(item: Item) -> bytes:
    return hashlib.blake2b(line(item).encode(), digest_size=12).digest()


def outcome(run: Callable[[Document], Document | RelshotError], item: Item) -> Outcome:
    result = run(item) if isinstance(item, Document) else item
    return Outcome(
        digest(item), Rejected.of(result, item) if isinstance(result, RelshotError) else result
    )


@dataclass(frozen=True)
class Shard:
    """An input, and how to read it. Its first ``done`` items are already in the journal."""

    path: Path
    format: str | None
    column: str | None
    encoding: str | None
    done: int = 0

    def items(self) -> Iterator[Item]:
        for number, item in enumerate(self._every()):
            if number >= self.done:
                yield item

    def _every(self) -> Iterator[Item]:
        bad: list[Rejected] = []
        for document in reading.read(
            self.path,
            self.format,
            column=self.column,
            encoding=self.encoding,
            on_error=lambda error, record: bad.append(Rejected.of(error, record)),
        ):
            yield from bad
            bad.clear()
            yield document
        yield from bad
