"""Prodigy's JSONL for the relations interface."""

from collections.abc import Iterable, Iterator

import msgspec

from relshot.documents import Document, Entity, Relation, Span
from relshot.formats import records
from relshot.formats.offsets import SplitTokens


class _Span(msgspec.Struct):
    start: int
    end: int
    label: str | None = None


class _Relation(msgspec.Struct):
    head_span: _Span
    child_span: _Span
    label: str


class _Record(msgspec.Struct):
    text: str
    spans: list[_Span] = []
    relations: list[_Relation] | None = None
    answer: str | None = None
    meta: records.Fields = {}


def parse(fields: records.Fields, where: str) -> Iterator[Document]:
    """Only an accepted record is labelled. A relation may join tokens that are no span."""
    record = records.convert(fields, _Record, "a Prodigy record", where)
    accepted = record.relations if record.answer == "accept" else None
    ends = [span for r in accepted or () for span in (r.head_span, r.child_span)]
    entities: dict[Span, Entity] = {}
    for s in record.spans + ends:
        entity = Entity(f"e{len(entities)}", s.start, s.end, records.type_or_none(s.label))
        entities.setdefault(entity.span, entity)
    relations = [
        Relation(
            entities[r.head_span.start, r.head_span.end].id,
            entities[r.child_span.start, r.child_span.end].id,
            records.label_or_none(r.label),
        )
        for r in accepted or ()
    ]
    id = record.meta.get("id")
    yield Document(
        id if isinstance(id, str | int) else records.default_id(where),
        record.text,
        list(entities.values()),
        None if accepted is None else relations,
        source=where,
    )


def render(documents: Iterable[Document]) -> Iterator[str]:
    """Predictions have no ``answer``, so they are not read back as labels until accepted."""
    for document in documents:
        tokens = SplitTokens(document.text, [entity.span for entity in document.entities])
        spans: dict[object, records.Fields] = {}
        for entity in document.entities:
            first, stop = tokens.locate(entity.span, document.where)
            spans[entity.id] = {
                "start": tokens.spans[first][0],
                "end": tokens.spans[stop - 1][1],
                "token_start": first,
                "token_end": stop - 1,
                "label": entity.type or records.UNTYPED,
            }
        text = document.text
        record = {
            "text": text,
            "tokens": [
                {"text": text[a:b], "start": a, "end": b, "id": n, "ws": text[b : b + 1].isspace()}
                for n, (a, b) in enumerate(tokens.spans)
            ],
            "spans": list(spans.values()),
            "relations": [
                {
                    "head": spans[r.head]["token_end"],
                    "child": spans[r.tail]["token_end"],
                    "head_span": spans[r.head],
                    "child_span": spans[r.tail],
                    "label": r.label,
                }
                for r in document.relations or ()
            ],
            "meta": {"id": document.id},
        }
        yield records.line(record | ({"answer": "accept"} if records.is_gold(document) else {}))
