"""relshot's own format: one document per line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from relshot.documents import Document, Entity, Id, Relation, Span
from relshot.errors import RelshotError
from relshot.formats import files
from relshot.storage import PathLike

Record = dict[str, Any]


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
    for number, line in files.lines(path):
        if line.strip():
            yield loads(line, f"{Path(path).name}:{number}", f"{path}:{number}")


def loads(line: str, default_id: Id, where: str | None = None) -> Document:
    try:
        record = msgspec.json.decode(line)
        known = msgspec.convert(record, _Document)
    except msgspec.ValidationError as error:
        raise RelshotError(f"is not a document: {error}", where) from None
    except msgspec.DecodeError as error:
        raise RelshotError(f"is not one JSON object on one line: {error}", where) from None
    except RecursionError:
        raise RelshotError("is nested too deeply", where) from None
    entities = [
        Entity(**_fields(entity, raw))
        for entity, raw in zip(known.entities or (), record.get("entities") or (), strict=True)
    ]
    relations = [
        Relation(**_fields(relation, raw))
        for relation, raw in zip(known.relations or (), record.get("relations") or (), strict=True)
    ]
    parts: Record = {
        "id": default_id if known.id is None else known.id,
        "entities": entities,
        "relations": None if known.relations is None else relations,
        "source": where,
    }
    return Document(**_fields(known, record) | parts)


def dumps(document: Document) -> str:
    """One line, with its line end."""
    record: Record = {"id": document.id, "text": document.text}
    record["entities"] = [_record(entity, _Entity) for entity in document.entities]
    if document.relations is not None:
        record["relations"] = [_record(relation, _Relation) for relation in document.relations]
    if not document.complete:
        record["complete"] = False
    if document.not_scored:
        record["not_scored"] = document.not_scored
    return json.dumps(record | _others(document.extra, _Document), ensure_ascii=False) + "\n"


def _others(record: Record, shape: type[msgspec.Struct]) -> Record:
    return {key: value for key, value in record.items() if key not in shape.__struct_fields__}


def _fields(known: msgspec.Struct, record: Record) -> Record:
    return msgspec.structs.asdict(known) | {"extra": _others(record, type(known))}


def _record(item: Entity | Relation, shape: type[msgspec.Struct]) -> Record:
    known = {name: getattr(item, name) for name in shape.__struct_fields__}
    given = {name: value for name, value in known.items() if not (value is None or value is False)}
    return given | _others(item.extra, shape)
