"""Label Studio's JSON. Offsets are code points, or UTF-16 units in exports before late 2021."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Literal

import msgspec

from relshot.documents import Document, Entity, Id, Relation, Span
from relshot.errors import RelshotError, RelshotWarning
from relshot.formats import records
from relshot.formats.offsets import Utf16


class _Value(msgspec.Struct):
    start: int
    end: int
    text: str | None = None
    labels: list[str] = []


class _Region(msgspec.Struct):
    id: Id
    value: _Value


class _Link(msgspec.Struct):
    from_id: Id
    to_id: Id
    direction: Literal["right", "left", "bi"] = "right"
    labels: list[str] | None = None


class _Annotation(msgspec.Struct):
    result: list[records.Fields] = []
    was_cancelled: bool = False
    ground_truth: bool = False


class _Task(msgspec.Struct):
    data: records.Fields
    id: Id | None = None
    annotations: list[_Annotation] = []
    completions: list[_Annotation] = []


def parse(fields: records.Fields, where: str) -> Iterator[Document]:
    """The ground truth, or else the last annotation. Predictions are not labels."""
    if "data" not in fields:
        raise RelshotError("is a JSON-MIN export, which has no relations; export as JSON", where)
    task = records.convert(fields, _Task, "a Label Studio task", where)
    done = [a for a in task.annotations + task.completions if not a.was_cancelled]
    result = max(reversed(done), key=lambda a: a.ground_truth).result if done else []
    marks = [item for item in result if item.get("type") == "labels"]
    regions = records.convert(marks, list[_Region], "a list of labelled spans", where)
    arrows = [item for item in result if item.get("type") == "relation"]
    links = records.convert(arrows, list[_Link], "a list of relations", where)
    text, spans = _locate(task.data, [region.value for region in regions], where)
    entities = {
        region.id: Entity(
            region.id, *span, records.type_or_none(next(iter(region.value.labels), None))
        )
        for region, span in zip(regions, spans, strict=True)
    }
    relations = []
    for link in links:
        right, left = (link.from_id, link.to_id), (link.to_id, link.from_id)
        for pair in {"right": [right], "left": [left], "bi": [right, left]}[link.direction]:
            relations += [
                Relation(*pair, records.label_or_none(name)) for name in link.labels or ()
            ]
    named = all(link.labels for link in links)
    if not named:
        warnings.warn(f"{where}: a relation has no label, and is left out", RelshotWarning, 2)
    ids = task.data.get("document"), task.id, records.default_id(where)
    id = next(id for id in ids if isinstance(id, str | int) and id != text)
    known = relations if done else None
    yield Document(id, text, list(entities.values()), known, complete=named, source=where)


def _locate(data: records.Fields, values: list[_Value], where: str) -> tuple[str, list[Span]]:
    """The field of ``data`` and the unit that the spans fit best.

    The mentions' own text decides; without it, how many of their ends fall at a word's end.
    """
    best: tuple[Any, str, list[Span]] | None = None
    for key, text in data.items():
        if not isinstance(text, str):
            continue
        for point in (int, Utf16(text).point):
            spans = [(point(value.start), point(value.end)) for value in values]
            if all(
                end <= len(text) and (not v.text or _same(v.text, text[start:end]))
                for v, (start, end) in zip(values, spans, strict=True)
            ):
                fit = key == "text", sum(_whole(text, *span) for span in spans), len(text)
                if best is None or fit > best[0]:
                    best = fit, text, spans
    if best is None:
        raise RelshotError("no text under `data` holds the labelled spans where they say", where)
    return best[1], best[2]


def _same(stored: str, mention: str) -> bool:
    """Label Studio stores a line break in a mention as a backslash and an n."""
    return stored.replace("\\n", " ").split() == mention.replace("\\n", " ").split()


def _whole(text: str, start: int, end: int) -> int:
    starts = text[start : start + 1].isalnum() and not text[max(0, start - 1) : start].isalnum()
    return starts + (text[end - 1 : end].isalnum() and not text[end : end + 1].isalnum())


def render(documents: Iterable[Document]) -> Iterator[str]:
    return records.json_list(map(_task, documents))


def _task(document: Document) -> records.Fields:
    """Label Studio keeps one relation for each ordered pair, so that one has all the labels."""
    ids = {entity.id: f"e{number}" for number, entity in enumerate(document.entities)}
    result: list[records.Fields] = [
        {
            "id": ids[e.id],
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {
                "start": e.start,
                "end": e.end,
                "text": document.mention(e),
                "labels": [e.type or records.UNTYPED],
            },
        }
        for e in document.entities
    ]
    by_pair = defaultdict(list)
    for relation in document.relations or ():
        by_pair[ids[relation.head], ids[relation.tail]].append(relation)
    for (head, tail), relations in by_pair.items():
        both = all(relation.symmetric for relation in relations)
        link = _Link(head, tail, "bi" if both else "right", [r.label for r in relations])
        result.append({"type": "relation", **msgspec.to_builtins(link)})
    task: records.Fields = {"data": {"text": document.text, "document": document.id}}
    if records.is_gold(document):
        return task | {"annotations": [{"result": result}]}
    return task | {"predictions": [{"model_version": "relshot", "result": result}]}
