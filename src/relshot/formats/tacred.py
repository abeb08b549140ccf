"""TACRED's JSON. Its token spans include their last token."""

from collections.abc import Iterable, Iterator

import msgspec

from relshot.documents import Document, Id
from relshot.formats import pairs, records
from relshot.formats.offsets import JoinedTokens

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES = {bracket: escape for escape, bracket in _BRACKETS.items()}


class _Record(msgspec.Struct, kw_only=True):
    id: Id | None = None
    relation: str | None = None
    token: list[str]
    subj_start: int
    subj_end: int
    obj_start: int
    obj_end: int
    subj_type: str | None = None
    obj_type: str | None = None


def parse(fields: records.Fields, where: str) -> Iterator[Document]:
    record = records.convert(fields, _Record, "a TACRED record", where)
    tokens = JoinedTokens([_BRACKETS.get(token, token) for token in record.token])
    head = tokens.span(record.subj_start, record.subj_end + 1, where)
    tail = tokens.span(record.obj_start, record.obj_end + 1, where)
    id = records.default_id(where) if record.id is None else record.id
    label = record.relation and records.label_or_none(record.relation)
    types = records.type_or_none(record.subj_type), records.type_or_none(record.obj_type)
    yield pairs.document(id, tokens.text, (head, tail), label, where, types)


def render(documents: Iterable[Document]) -> Iterator[str]:
    return records.json_list(record for document in documents for record in _records(document))


def _records(document: Document) -> Iterator[object]:
    for number, pair in enumerate(pairs.labelled(document, implied=True)):
        tokens, head, tail = pair.tokens(document.where)
        record = _Record(
            id=f"{document.id}-{number}",
            relation="no_relation" if pair.relation.is_none else pair.relation.label,
            token=[_ESCAPES.get(token, token) for token in tokens],
            subj_start=head[0],
            subj_end=head[1] - 1,
            obj_start=tail[0],
            obj_end=tail[1] - 1,
            subj_type=pair.head.type or records.UNTYPED,
            obj_type=pair.tail.type or records.UNTYPED,
        )
        yield msgspec.to_builtins(record)
