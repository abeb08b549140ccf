"""doccano's JSONL. Offsets are UTF-16 units."""

from collections.abc import Iterable, Iterator

import msgspec

from relshot.documents import Document, Entity, Id, Relation
from relshot.formats import records
from relshot.formats.offsets import Utf16


class _Entity(msgspec.Struct):
    id: Id
    start_offset: int
    end_offset: int
    label: str


class _Relation(msgspec.Struct):
    from_id: Id
    to_id: Id
    type: str


class _Record(msgspec.Struct, kw_only=True):
    id: Id | None = None
    text: str
    entities: list[_Entity] = []
    relations: list[_Relation] = []


def parse(fields: records.Fields, where: str) -> Iterator[Document]:
    """A record without relations is unlabelled: exports hold documents that nobody opened."""
    record = records.convert(fields, _Record, "a doccano record", where)
    point = Utf16(record.text).point
    entities = [
        Entity(e.id, point(e.start_offset), point(e.end_offset), records.type_or_none(e.label))
        for e in record.entities
    ]
    edges = [Relation(r.from_id, r.to_id, records.label_or_none(r.type)) for r in record.relations]
    id = records.default_id(where) if record.id is None else record.id
    yield Document(id, record.text, entities, edges or None, source=where)


def render(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        units = Utf16(document.text).units
        ids = {entity.id: number for number, entity in enumerate(document.entities)}
        entities = [
            _Entity(ids[e.id], units(e.start), units(e.end), e.type or records.UNTYPED)
            for e in document.entities
        ]
        edges = [_Relation(ids[r.head], ids[r.tail], r.label) for r in document.relations or ()]
        record = _Record(id=document.id, text=document.text, entities=entities, relations=edges)
        yield records.line(msgspec.to_builtins(record))
