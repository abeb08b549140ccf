"""The unit that is read or set aside whole, and what the JSON formats share."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeVar

import msgspec

from relshot import limits
from relshot.documents import NONE, Document
from relshot.errors import RelshotError
from relshot.formats.files import Input

T = TypeVar("T")
Fields = dict[str, Any]
Parser = Callable[[Fields, str], Iterable[Document]]
"""From a JSON object and its place."""
Lines = list[tuple[int, str]]
"""Lines that are not empty, with their numbers."""

UNTYPED = "ENTITY"
"""The type written for tools that demand one. It is read back as no type."""
_NONE = re.compile(r"none|no[ _-]?rel(ation)?|n/?a", re.IGNORECASE)


class Record(NamedTuple):
    where: str
    raw: object
    """As the file has it, for setting aside."""
    parse: Callable[[], Iterable[Document]]


def json_records(file: Input, parser: Parser, by_line: bool | None) -> Iterator[Record]:
    """The objects of JSON Lines, of one JSON list, or of a file that is one object."""
    head = file.head().lstrip()
    if by_line is None:
        by_line = not re.match(r"\[|\{\s*[\r\n]", head)
    if by_line:
        for number, line in file.lines():
            if line.strip():
                where = f"{file.name}:{number}"
                yield Record(where, line.rstrip("\n"), partial(parse_line, parser, line, where))
        return
    try:
        whole = _loads(file.text(), file.name)
    except json.JSONDecodeError as error:
        raise RelshotError(f"is not JSON: {error.msg}", f"{file.name}:{error.lineno}") from None
    for number, fields in enumerate(whole if isinstance(whole, list) else [whole], 1):
        where = f"{file.name}: record {number}"
        yield Record(where, fields, partial(parse_object, parser, fields, where))


def block_records(
    file: Input, opening: re.Pattern[str], parser: Callable[[Lines, str], Iterable[Document]]
) -> Iterator[Record]:
    """Each record runs from one opening line to the next. ``parser`` also gets the file's name."""
    blocks: list[Lines] = []
    for number, text in enumerate(re.split(r"\r\n?|\n", file.text()), 1):
        if opening.match(text) or (text.strip() and not blocks):
            blocks.append([])
        if text.strip():
            blocks[-1].append((number, text))
    for lines in blocks:
        raw = "\n".join(text for _, text in lines)
        yield Record(f"{file.name}:{lines[0][0]}", raw, partial(parser, lines, file.name))


def _loads(text: str, where: str) -> Any:
    """NaN, which data frames write for a missing value, is null."""
    try:
        return json.loads(text, parse_constant=lambda _: None)
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise RelshotError(f"is nested more than {limits.NESTING} deep", where) from None
    except ValueError:
        raise RelshotError("holds a number with too many digits", where) from None


def parse_line(parser: Parser, line: str, where: str) -> Iterable[Document]:
    try:
        return parse_object(parser, _loads(line, where), where)
    except json.JSONDecodeError as error:
        cause = f"is not one JSON object on one line: {error.msg}, at character {error.colno}"
        raise RelshotError(cause, where) from None


def parse_object(parser: Parser, fields: object, where: str) -> Iterable[Document]:
    if not isinstance(fields, dict):
        raise RelshotError("is not a JSON object", where)
    level: list[Any] = [fields]
    for _ in range(limits.NESTING):
        inner = (v for item in level for v in (item.values() if isinstance(item, dict) else item))
        if not (level := [value for value in inner if isinstance(value, dict | list)]):
            break
    else:
        raise RelshotError(f"is nested more than {limits.NESTING} deep", where)
    try:
        msgspec.json.encode(fields)
    except UnicodeError:
        cause = "is not UTF-8, or holds half of a surrogate pair; --encoding names another encoding"
        raise RelshotError(cause, where) from None
    return parser(fields, where)


def convert(fields: object, type: type[T], name: str, where: str) -> T:
    """``name`` is what errors call the record."""
    try:
        return msgspec.convert(fields, type, strict=False)
    except msgspec.ValidationError as error:
        raise RelshotError(f"is not {name}: {error}", where) from None


def default_id(where: str) -> str:
    """The place without its folders, as in ``news.jsonl:3``."""
    return re.sub(r".*[/\\]", "", where).replace(": record ", ":")


def label_or_none(label: str) -> str:
    return NONE if _NONE.fullmatch(label.strip()) else label.strip()


def type_or_none(type: str | None) -> str | None:
    return None if type == UNTYPED else type or None


def is_gold(document: Document) -> bool:
    """Whether people chose its relations. An extractor's have scores."""
    relations = document.relations or ()
    return document.complete and bool(relations) and all(r.score is None for r in relations)


def line(fields: object) -> str:
    return json.dumps(fields, ensure_ascii=False) + "\n"


def json_list(items: Iterable[object]) -> Iterator[str]:
    """One JSON list, an item to a line."""
    opening = "["
    for item in items:
        yield f"{opening}\n{json.dumps(item, ensure_ascii=False)}"
        opening = ","
    yield "[]\n" if opening == "[" else "\n]\n"
