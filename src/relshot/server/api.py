"""The JSON API: ``extract`` and ``fit``. Documents have the fields of the JSONL format."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException
from fastapi.responses import Response
from pydantic import BaseModel, ConfigDict, Field

from relshot import limits
from relshot.documents import Document
from relshot.extraction.extractor import Extractor
from relshot.formats import jsonl, records
from relshot.parallel import cores
from relshot.runtime.model import Model
from relshot.schema import RelationType

KEPT_EXTRACTORS = 32
Probability = Annotated[float, Field(ge=0, le=1)]
Gap = Annotated[int, Field(ge=0, le=limits.SENTENCE_GAP)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Record(BaseModel):
    model_config = ConfigDict(extra="allow")


class EntityRecord(_Record):
    id: str | int
    start: int
    end: int
    type: str | None = None
    key: str | int | None = None


class RelationRecord(_Record):
    head: str | int
    tail: str | int
    label: str
    score: float | None = None
    evidence: tuple[int, int] | None = None
    symmetric: bool = False


class DocumentRecord(_Record):
    """Offsets are code points into the text, end exclusive."""

    id: str | int | None = None
    text: str
    entities: list[EntityRecord] | None = None
    relations: list[RelationRecord] | None = None
    complete: bool = True
    not_scored: dict[str, int] = {}


class RelationSpec(Body):
    name: Annotated[str, Field(max_length=200)]
    description: Annotated[str, Field(max_length=2000)] | None = None
    head: tuple[str, ...] = ()
    tail: tuple[str, ...] = ()
    symmetric: bool = False
    threshold: Probability | None = None

    def relation(self) -> RelationType:
        return RelationType(**self.model_dump())


class FitRequest(Body):
    examples: Annotated[list[DocumentRecord], Field(max_length=limits.REQUEST_EXAMPLES)] = []
    relations: Annotated[list[RelationSpec], Field(max_length=limits.REQUEST_EXAMPLES)] = []
    threshold: Probability | None = None
    precision: Probability | None = None
    sentence_gap: Gap | None = None


class Fitted(BaseModel):
    extractor: str = Field(description="Name this in `extract`. It lasts until the server stops.")
    relations: list[str]
    threshold: float
    sentence_gap: int


class ExtractRequest(Body):
    documents: list[DocumentRecord | str]
    extractor: str | None = Field(None, description="From `fit`; default: the server's --model")
    entities: Literal["auto", "input", "examples"] = "auto"
    types: dict[str, str] = {}
    threshold: Probability | None = None
    sentence_gap: Gap | None = None
    nearest: Annotated[int, Field(ge=0, le=20)] = 0


class Extracted(BaseModel):
    documents: list[DocumentRecord]


def _documents(given: list[Any], name: str) -> Iterator[Document]:
    for number, record in enumerate(given):
        fields = (
            {"text": record} if isinstance(record, str) else record.model_dump(exclude_unset=True)
        )
        yield from records.parse_object(jsonl.parse, {"id": number} | fields, f"{name}[{number}]")


def router(model: Model, served: Extractor | None) -> APIRouter:
    api = APIRouter(prefix="/api")
    fitted: OrderedDict[str, Extractor] = OrderedDict()
    lock, turns = threading.Lock(), threading.Semaphore(cores())

    @api.post("/fit")
    def fit(request: FitRequest) -> Fitted:
        """Fit an extractor to examples, to described relations, or to both."""
        with turns:
            extractor = Extractor.fit(
                _documents(request.examples, "examples"),
                [spec.relation() for spec in request.relations],
                model=model,
                **request.model_dump(include={"threshold", "precision", "sentence_gap"}),
            )
        id = extractor.fingerprint[:32]
        with lock:
            fitted[id] = extractor
            fitted.move_to_end(id)
            if len(fitted) > KEPT_EXTRACTORS:
                fitted.popitem(last=False)
        return Fitted(
            extractor=id,
            relations=[relation.name for relation in extractor.relations],
            threshold=extractor.threshold,
            sentence_gap=extractor.sentence_gap,
        )

    @api.post("/extract", response_model=Extracted)
    def extract(request: ExtractRequest) -> Response:
        """Each document, or text, with the relations found in it."""
        with lock:
            extractor = served if request.extractor is None else fitted.get(request.extractor)
            if request.extractor in fitted:
                fitted.move_to_end(str(request.extractor))
        if extractor is None:
            raise HTTPException(404, "no such extractor; call /api/fit, or serve a --model")
        options = request.model_dump(exclude={"documents", "extractor"})
        with turns:
            found = extractor.extract(_documents(request.documents, "documents"), **options)
            lines = ",".join(map(jsonl.dumps, found))
        return Response(f'{{"documents": [{lines}]}}', media_type="application/json")

    return api
