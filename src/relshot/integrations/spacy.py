"""The spaCy component: ``nlp.add_pipe("relshot", config={"model": "acquisitions"})``."""

import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from relshot.documents import Document, Entity
from relshot.errors import RelshotError, RelshotWarning
from relshot.extraction.checks import TypeCheck
from relshot.extraction.extractor import Extractor
from relshot.parallel import cores

_KEY = "relshot"


class SpanRelation(NamedTuple):
    head: Span
    label: str
    tail: Span
    score: float


def _relations(doc: Doc) -> list[SpanRelation]:
    """A `Doc` holds them as plain numbers and strings, so that it can be serialised."""
    return [
        SpanRelation(Span(doc, *head), label, Span(doc, *tail), score)
        for head, label, tail, score in doc.user_data.get(_KEY, ())
    ]


class Component:
    def __init__(
        self,
        model: str | None,
        threshold: float | None,
        sentence_gap: int | None,
        types: dict[str, str],
    ) -> None:
        self._model, self._threshold, self._gap, self._types = model, threshold, sentence_gap, types
        self._warned = False
        if not Doc.has_extension("relations"):
            Doc.set_extension("relations", getter=_relations)

    @cached_property
    def extractor(self) -> Extractor:
        """Loaded on first use, since a saved pipeline brings its own. It may also be assigned."""
        if self._model is None:
            raise RelshotError('the component needs a saved extractor: config={"model": DIR}')
        return Extractor.load(self._model)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc], batch_size=1))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        waiting: deque[Doc] = deque()

        def documents() -> Iterator[Document]:
            for number, doc in enumerate(docs):
                waiting.append(doc)
                found = [
                    Entity(n, e.start_char, e.end_char, e.label_) for n, e in enumerate(doc.ents)
                ]
                yield Document(number, doc.text, found, marked=True)

        for result in self.extractor.extract(
            documents(),
            types=self._types,
            threshold=self._threshold,
            sentence_gap=self._gap,
            check_types=False,
            workers=min(batch_size, cores()),
        ):
            doc = waiting.popleft()
            spans = [(span.start, span.end, span.label_) for span in doc.ents]
            doc.user_data[_KEY] = [
                (spans[int(edge.head)], edge.label, spans[int(edge.tail)], edge.score)
                for edge in result.relations or ()
            ]
            self._check(result)
            yield doc

    def _check(self, result: Document) -> None:
        """Warn once if the pipeline's labels are not the schema's types."""
        if self._warned or not result.not_scored:
            return
        check = TypeCheck(self.extractor.rules)
        check.add(result)
        try:
            with warnings.catch_warnings(action="ignore"):
                check.finish()
        except RelshotError as error:
            self._warned = True
            cause = error.cause.partition(";")[0]
            warnings.warn(f"{cause}; `types` in the config renames them", RelshotWarning, 2)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.extractor.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        self.extractor = Extractor.load(Path(path).absolute())
        return self


@Language.factory(
    "relshot",
    default_config={"model": None, "threshold": None, "sentence_gap": None, "types": {}},
    requires=["doc.ents"],
    assigns=["doc._.relations"],
)
def make(
    nlp: Language,
    name: str,
    model: str | None,
    threshold: float | None,
    sentence_gap: int | None,
    types: dict[str, str],
) -> Component:
    return Component(model, threshold, sentence_gap, types)
