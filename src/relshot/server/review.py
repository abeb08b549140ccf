"""The routes behind the review page."""

import shutil
import tempfile
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from relshot import writing
from relshot.documents import Document, Span
from relshot.errors import RelshotError
from relshot.extraction.threshold import UNTESTED
from relshot.formats import files, reading
from relshot.graph import layout
from relshot.graph.model import Graph
from relshot.review import ranking, views
from relshot.review.session import Session
from relshot.server.api import Body, Probability, RelationSpec

_PAGE = 40
_DRAWN = 80
_SUFFIXES = {".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".parquet", ".pdf", ".docx"}
_EXPORTS = {
    "extractor": "extractor.zip",
    "examples": "examples.jsonl",
    "graphml": "graph.graphml",
    "html": "report.html",
    "csv": "relations.csv",
}
Offset = Annotated[int, Query(ge=0)]


class AnswerRequest(Body):
    sentence: int
    head: Span
    tail: Span
    label: str
    seen: int | None = None


@dataclass
class _Relation:
    name: str
    description: str | None
    symmetric: bool
    examples: int


def _state(session: Session) -> dict[str, Any]:
    with session.lock:
        edges = [edge.label for example in session.examples() for _, edge, _ in example.edges()]
        return {
            "documents": len(session.documents),
            "sentences": len(session.sentences),
            "answers": len(session.answers),
            "relations": [
                _Relation(r.name, r.description, r.symmetric, edges.count(r.name))
                for r in session.store.relations()
            ],
            "queue": views.queue(session, 6),
            "curve": ranking.curve(views.likelihoods(session)),
            "threshold": session.task.rules.threshold if session.task else UNTESTED,
            "scoring": session.swept is not session.task,
        }


def _uploaded(data: bytes, name: str) -> list[Document]:
    """The name only tells the format and labels the documents. No path is made from it."""
    suffix = files.suffix(name) if files.suffix(name) in _SUFFIXES else ".txt"
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"upload{suffix}")).write_bytes(data)
        try:
            documents = list(reading.read(path))
        except RelshotError as error:
            raise RelshotError(error.cause, (error.where or "").replace(str(path), name)) from None
    return [
        replace(d, id=d.id.replace(path.name, name) if isinstance(d.id, str) else d.id, source=name)
        for d in documents
    ]


def _graph(graph: Graph) -> dict[str, Any]:
    edges = sorted(graph.edges, key=lambda edge: (-len(edge.evidence), -(edge.score or 1)))[:_DRAWN]
    ids = list(dict.fromkeys(id for edge in edges for id in (edge.head, edge.tail)))
    ends = [(ids.index(edge.head), ids.index(edge.tail)) for edge in edges]
    points = layout.positions(len(ids), ends).round().tolist() if ids else []
    return {
        "facts": len(graph.edges),
        "nodes": [
            {"name": graph.nodes[id].name, "at": at} for id, at in zip(ids, points, strict=True)
        ],
        "edges": [
            {"ends": both, "label": e.label, "symmetric": e.symmetric, "evidence": e.evidence[:20]}
            for both, e in zip(ends, edges, strict=True)
        ],
    }


def router(session: Session) -> APIRouter:
    api = APIRouter(prefix="/review", include_in_schema=False)

    @api.get("/state")
    def state() -> Any:
        return _state(session)

    @api.post("/documents")
    async def add_documents(request: Request, name: Annotated[str, Query(max_length=300)]) -> Any:
        data = await request.body()
        added = await run_in_threadpool(lambda: session.add_documents(_uploaded(data, name)))
        return {"added": added}

    @api.post("/relations")
    def add_relation(spec: RelationSpec) -> Any:
        session.add_relation(spec.relation())
        return _state(session)

    @api.post("/answers")
    def answer(given: AnswerRequest) -> Any:
        with session.lock:
            id = session.answer(given.sentence, given.head, given.tail, given.label, given.seen)
            return _state(session) | {"id": id}

    @api.delete("/answers/{id}")
    def undo(id: int) -> Any:
        with session.lock:
            session.undo(id)
            return _state(session)

    @api.get("/answers")
    def answers(start: Offset = 0) -> Any:
        with session.lock:
            return views.answered(session)[start : start + _PAGE]

    @api.get("/matches")
    def matches(threshold: Probability, start: Offset = 0) -> Any:
        with session.lock:
            items = islice(views.matches(session, threshold), start, start + _PAGE)
            return [views.with_nearest(session, item) for item in items]

    @api.get("/sentences")
    def sentences(search: str = "", start: Offset = 0) -> Any:
        with session.lock:
            found = (s for s in session.sentences if search.casefold() in s.found.text.casefold())
            answered = views.answered(session)
            return [
                {
                    "sentence": s.number,
                    "document": str(s.found.id),
                    "text": s.found.text,
                    "entities": [entity.span for entity in s.marked.entities],
                    "answers": [item for item in answered if item.sentence == s.number],
                }
                for s in islice(found, start, start + _PAGE)
            ]

    @api.get("/graph")
    def graph(threshold: Probability) -> Any:
        with session.lock:
            documents = views.results(session, threshold, 5000)
        return _graph(Graph.of(documents))

    @api.get("/export/{kind}")
    def export(
        kind: Literal["extractor", "examples", "graphml", "html", "csv"], threshold: Probability
    ) -> Response:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, _EXPORTS[kind])
            if kind == "extractor":
                session.extractor(threshold).save(Path(folder, kind))
                shutil.make_archive(str(path.with_suffix("")), "zip", folder, kind)
            else:
                session.settle()
                with session.lock:
                    found = (
                        session.examples()
                        if kind == "examples"
                        else views.results(session, threshold)
                    )
                writing.write(found, path)
            name = {"Content-Disposition": f'attachment; filename="{path.name}"'}
            return Response(path.read_bytes(), media_type="application/octet-stream", headers=name)

    return api
