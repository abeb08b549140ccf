"""relshot's own format: one document per line."""

from collections.abc import Iterable, Iterator

import msgspec

from relshot.documents import Document, Entity, Id, Relation, Span
from relshot.formats import files, records
from relshot.formats.records import Fields
from relshot.storage import PathLike


class _Entity(msgspec.Struct, kw_only=True):
    id: Id
    start: int
    end: int
    type: str | None = None
    key: Id | None = None


class _Relation(msgspec.Struct):
    head: Id
    tail: Id
    label: str
    score: float | None = None
    evidence: Span | None = None
    symmetric: bool = False


class _Document(msgspec.Struct, kw_only=True):
    id: Id | None = None
    text: str
    entities: list[_Entity] | None = None
    relations: list[_Relation] | None = None
    complete: bool = True
    not_scored: dict[str, int] = {}


def read(path: PathLike) -> Iterator[Document]:
    """The documents of a file, lazily. Blank lines are passed over."""
    with files.opened(path) as file:
        for record in records.json_records(file, parse, by_line=True):
            yield from record.parse()


def parse(record: Fields, where: str) -> Iterator[Document]:
    known = records.convert(record, _Document, "a document", where)
    entities = [
        Entity(**_fields(entity, raw))
        for entity, raw in zip(known.entities or (), record.get("entities") or (), strict=True)
    ]
    relations = [
        Relation(**_fields(relation, raw))
        for relation, raw in zip(known.relations or (), record.get("relations") or (), strict=True)
    ]
    parts: Fields = {
        "id": records.default_id(where) if known.id is None else known.id,
        "entities": entities,
        "relations": None if known.relations is None else relations,
        "marked": known.entities is not None,
        "source": where,
    }
    yield Document(**_fields(known, record) | parts)


def render(documents: Iterable[Document]) -> Iterator[str]:
    return map(dumps, documents)


def dumps(document: Document) -> str:
    """One line, with its line end."""
    record: Fields = {"id": document.id, "text": document.text}
    if document.marked:
        record["entities"] = [_record(entity, _Entity) for entity in document.entities]
    if document.relations is not None:
        record["relations"] = [_record(relation, _Relation) for relation in document.relations]
    if not document.complete:
        record["complete"] = False
    if document.not_scored:
        record["not_scored"] = document.not_scored
    return records.line(record | _others(document.extra, _Document))


def _others(record: Fields, shape: type[msgspec.Struct]) -> Fields:
    return {key: value for key, value in record.items() if key not in shape.__struct_fields__}


def _fields(known: msgspec.Struct, record: Fields) -> Fields:
    return msgspec.structs.asdict(known) | {"extra": _others(record, type(known))}


def _record(item: Entity | Relation, shape: type[msgspec.Struct]) -> Fields:
    known = {name: getattr(item, name) for name in shape.__struct_fields__}
    given = {name: value for name, value in known.items() if not (value is None or value is False)}
    return given | _others(item.extra, shape)
