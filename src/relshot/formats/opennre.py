"""OpenNRE's lines. Spans count tokens where there is ``token``, and characters with ``text``."""

from collections.abc import Iterable, Iterator

import msgspec

from relshot.documents import NONE, Document, Span
from relshot.errors import RelshotError
from relshot.formats import pairs, records
from relshot.formats.offsets import JoinedTokens


class _Mention(msgspec.Struct):
    pos: Span
    type: str | None = None


class _Record(msgspec.Struct):
    h: _Mention
    t: _Mention
    token: list[str] | None = None
    text: str | None = None
    relation: str | None = None


def parse(fields: records.Fields, where: str) -> Iterator[Document]:
    record = records.convert(fields, _Record, "an OpenNRE record", where)
    if record.text is not None:
        text, spans = record.text, (record.h.pos, record.t.pos)
    elif record.token is not None:
        tokens = JoinedTokens(record.token)
        text = tokens.text
        spans = tokens.span(*record.h.pos, where), tokens.span(*record.t.pos, where)
    else:
        raise RelshotError("has neither `token` nor `text`", where)
    label = record.relation and records.label_or_none(record.relation)
    label, types = NONE if label == "Other" else label, (record.h.type, record.t.type)
    yield pairs.document(records.default_id(where), text, spans, label, where, types)


def render(documents: Iterable[Document]) -> Iterator[str]:
    for pair in (p for document in documents for p in pairs.labelled(document, implied=True)):
        h, t = (
            {"name": pair.mention(entity), "pos": entity.span, "type": entity.type}
            for entity in (pair.head, pair.tail)
        )
        label = "NA" if pair.relation.is_none else pair.relation.label
        yield records.line({"text": pair.text, "h": h, "t": t, "relation": label})
