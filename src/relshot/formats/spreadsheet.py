"""Spreadsheets: a column of texts, or one example a row as ``text, head, tail, relation``."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from relshot.documents import Document, Span
from relshot.errors import RelshotError
from relshot.formats import pairs, tables
from relshot.formats.files import Input
from relshot.formats.records import Record, default_id, label_or_none
from relshot.formats.tables import Row
from relshot.schema import label_key
from relshot.text.decoys import overlap

_ALIASES = {"sentence": "text", "subject": "head", "object": "tail", "label": "relation"}
_ROLES = "head", "tail"
_WHICH = re.compile(r"(.+?)\s*#([1-9]\d{0,5})", re.DOTALL)
_LIKE = {"'": "['’‘]", "’": "['’‘]", "‘": "['’‘]"}
HEADERS = (
    *("id", "text", "head", "relation", "tail", "score", "head_type", "tail_type"),
    *("text_start", "head_start", "head_end", "tail_start", "tail_end"),
)


def looks_like_examples(head: str) -> bool:
    """Of a file that is not named as a table, such as Excel's "Unicode Text"."""
    rows = (
        {tables.column_name(c) for c in re.split(r"[,;\t|]", line)}
        for line in head.splitlines()[:5]
    )
    return any({"text", *_ROLES} <= row for row in rows)


def records(file: Input, column: str | None) -> Iterator[Record]:
    needed = tables.column_name(column or "text")
    rows = tables.rows(file, needed, {} if column else _ALIASES)
    if rows is None:
        hint = "" if column else "; name the documents' column with --column"
        raise RelshotError(f"has no column headed {column or 'text'!r}{hint}", file.name)
    spellings: dict[str, str] = {}
    for row in rows:
        raw = (
            dict(zip(row.headers, row.cells, strict=False))
            if len(row.cells) <= len(row.headers)
            else row.cells
        )
        yield Record(row.where, raw, partial(_parse, row, needed, spellings))


def _parse(row: Row, column: str, spellings: dict[str, str]) -> Iterator[Document]:
    fields, where = row.fields(), row.where
    text, id = fields[column], fields.get("id", "").strip() or default_id(where)
    if not set(_ROLES) <= fields.keys():
        others = zip(row.headers, row.columns, strict=True)
        extra = {header: fields[name] for header, name in others if name not in ("", "id", column)}
        yield Document(id, text, extra=extra, source=where)
        return
    for name in (column, *_ROLES, "relation"):
        if not fields.get(name, "absent").strip():
            hint = "; write none for a counter-example" if name == "relation" else ""
            raise RelshotError(f"its {name} is empty{hint}", where)
    label = fields.get("relation")
    if label is not None:  # "Works for" and "works_for" are one relation, spelt as it first was
        label = spellings.setdefault(label_key(label), label_or_none(label.strip().rstrip(".")))
    heads, tails = (_places(text, role, fields, where) for role in _ROLES)
    spans = _only(heads, tails, "head", fields, where), _only(tails, heads, "tail", fields, where)
    if spans[0] == spans[1]:
        raise RelshotError("its head and its tail are the same mention", where)
    head_type, tail_type = (fields.get(f"{role}_type", "").strip() or None for role in _ROLES)
    yield pairs.document(id, text, spans, label, where, (head_type, tail_type))


def _places(text: str, role: str, fields: dict[str, str], where: str) -> list[Span]:
    """Where the role's name may be: at its offset, as the n-th of ``Name #n``, or anywhere."""
    name = fields[role].strip()
    start, base = fields.get(f"{role}_start", "").strip(), fields.get("text_start", "").strip()
    if start.isdecimal():
        at = int(start) - (int(base) if base.isdecimal() else 0)
        for exact in (fields[role], name):
            if at >= 0 and text.startswith(exact, at):
                return [(at, at + len(exact))]
    forms = name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)
    found = next(filter(None, (_search(text, form) for form in forms)), [])
    if not found and (which := _WHICH.fullmatch(name)):
        found = _search(text, which[1])[int(which[2]) - 1 :][:1]
    if not found:
        raise RelshotError(f"the {role}, {name!r}, is not in the text", where)
    return found


def _search(text: str, name: str) -> list[Span]:
    """As whole words if it can be, and in its own letter case if it can be."""
    pattern = r"\s+".join(
        "".join(_LIKE.get(c, re.escape(c)) for c in word) for word in name.split()
    )
    for bounded in (rf"(?<!\w){pattern}(?!\w)", rf"(?<![A-Za-z0-9]){pattern}(?![0-9])"):
        for flags in (re.NOFLAG, re.IGNORECASE):
            if found := [match.span() for match in re.finditer(bounded, text, flags)]:
                return found
    return []


def _only(
    own: list[Span], other: list[Span], role: str, fields: dict[str, str], where: str
) -> Span:
    """ "Oslo" inside "Oslo University" is not meant, if that is the pair's other name."""
    apart = [span for span in own if len(other) > 1 or not overlap(span, other[0])] or own
    if len(apart) > 1:
        name, times = fields[role].strip(), "twice" if len(own) == 2 else f"{len(own)} times"
        cause = f"the {role}, {name!r}, occurs {times} in the text; say which, as in '{name} #2'"
        raise RelshotError(cause, where)
    return apart[0]


def rows(documents: Iterable[Document]) -> Iterator[Sequence[object]]:
    """A row for each relation, with its sentence. Offsets are into the whole document."""
    yield HEADERS
    for document in documents:
        for pair in pairs.labelled(document):
            head, tail, relation = pair.head, pair.tail, pair.relation
            yield (
                *(document.id, pair.text, pair.mention(head), relation.label, pair.mention(tail)),
                *(relation.score, head.type, tail.type, pair.start),
                *(pair.start + at for at in (*head.span, *tail.span)),
            )


def render(documents: Iterable[Document], separator: str = ",") -> Iterator[str]:
    return tables.delimited(rows(documents), separator)
