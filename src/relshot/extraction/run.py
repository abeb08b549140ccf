"""One run's options, and the ways in which a document gets its entities."""

import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from relshot.documents import Document, Entity
from relshot.errors import RelshotWarning
from relshot.extraction.task import Task
from relshot.finders.interface import Finder, Mention
from relshot.finders.learned import SMALL_WORDS, LearnedFinder
from relshot.runtime.loading import load_model
from relshot.runtime.model import Model
from relshot.runtime.onnx_model import OnnxModel
from relshot.text.decoys import names
from relshot.text.sentences import sentence_spans

_ADVERBS = "also both however last later meanwhile now since so then today yesterday yet"
_OPENERS = frozenset(word.title() for word in (*SMALL_WORDS, *_ADVERBS.split()))


def default_finder(model: Model, examples: Sequence[Document]) -> Finder:
    reader = model if isinstance(model, OnnxModel) else load_model()
    if isinstance(reader, OnnxModel) and any(example.entities for example in examples):
        return LearnedFinder(reader, examples)
    message = (
        "there is no example to learn entities from, so capitalised names are taken; "
        "--terms, --ner or --spacy find them better"
    )
    warnings.warn(message, RelshotWarning, stacklevel=2)
    return capitalised


def capitalised(text: str) -> Iterator[Mention]:
    for start, end in names(text):
        first, _, rest = text[start:end].partition(" ")
        if first not in _OPENERS or rest:
            yield Mention(end - len(rest) if first in _OPENERS else start, end)


class Run:
    def __init__(
        self, task: Task, types: Mapping[str, str], lowest: float | None, gap: int | None
    ) -> None:
        self._task, self._lowest, self._gap = task, lowest, gap
        self._lock = threading.Lock()
        self._types = {found.casefold(): wanted for found, wanted in types.items()}

    def as_marked(self, document: Document) -> Document:
        if self._types:
            entities = [
                replace(entity, type=self._type(entity.type)) for entity in document.entities
            ]
            document = replace(document, entities=entities)
        return self._task.apply(document, self._lowest, self._gap)

    def with_finder(self, document: Document, finder: Finder) -> Document:
        """The finder's entities take the place of any that the document had."""
        if isinstance(finder, LearnedFinder):
            return self._by_sentence(document, finder)
        with self._lock:  # other libraries' models may not be made for threads
            entities = self._entities(finder(document.text), 0)
        marked = replace(document, entities=entities, relations=None, marked=True)
        return self._task.apply(marked, self._lowest, self._gap)

    def _by_sentence(self, document: Document, finder: LearnedFinder) -> Document:
        """A sentence's pairs are decided while its encoding, made to find them, is at hand."""
        entities: list[Entity] = []
        decided = []
        for start, end in sentence_spans(document.text):
            text = document.text[start:end]
            found = self._entities(finder.in_sentence(text), len(entities))
            entities += [replace(e, start=start + e.start, end=start + e.end) for e in found]
            if len(found) > 1:
                sentence = Document(document.id, text, found, source=document.source)
                for edge in (
                    self._task.apply(sentence, self._lowest, 0, split=False).relations or ()
                ):
                    low, high = edge.evidence or (0, len(text))
                    decided.append(replace(edge, evidence=(start + low, start + high)))
        marked = replace(document, entities=entities, relations=None, marked=True)
        return self._task.apply(marked, self._lowest, self._gap, decided=decided)

    def _entities(self, mentions: Iterable[Mention], first: int) -> list[Entity]:
        return [
            Entity(f"e{number}", int(m.start), int(m.end), self._type(m.type), m.key)
            for number, m in enumerate(sorted(mentions, key=lambda m: m[:2]), first)
        ]

    def _type(self, type: str | None) -> str | None:
        return type and self._types.get(type.casefold(), type)
