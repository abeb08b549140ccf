"""Micro precision, recall and F1 over exact (head span, tail span, label)."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from relshot.documents import Document, Span
from relshot.errors import RelshotError

_Fact = tuple[Span, Span, str]


@dataclass(frozen=True)
class Counts:
    """Precision, recall and F1 lie between 0 and 1, and are 0 where they are undefined."""

    correct: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return self.correct / max(1, self.predicted)

    @property
    def recall(self) -> float:
        return self.correct / max(1, self.gold)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(1, self.predicted + self.gold)


@dataclass(frozen=True)
class Score(Counts):
    relations: dict[str, Counts]
    documents: int
    """Gold documents that are labelled."""
    missing: int
    """Those of them that the predictions lack. Their relations count as missed."""
    unjudged: int
    """Predicted relations on pairs that the gold leaves unlabelled. They count neither way."""


def score(gold: Iterable[Document], predicted: Iterable[Document]) -> Score:
    """Documents are matched by id and text.

    A label that either side marks as symmetric matches either way round.
    """
    gold, predicted = list(gold), list(predicted)
    symmetric = {r.label for d in gold + predicted for r in d.relations or () if r.symmetric}
    truths: dict[tuple[str, str], list[Document]] = {}
    for document in gold:
        truths.setdefault(_key(document), []).append(document)
    labelled = [d for same in truths.values() for d in same if d.relations is not None]
    if not labelled:
        raise RelshotError("no gold document has a `relations` list")
    expected = Counter(label for d in labelled for _, _, label in _facts(d, symmetric))
    correct: Counter[str] = Counter()
    found: Counter[str] = Counter()
    matched = unjudged = 0
    for document in predicted:
        truth = _take(truths, document)
        facts = _facts(document, symmetric)
        judged = _judged(facts, truth, symmetric)
        matched += truth.relations is not None
        unjudged += len(facts) - len(judged)
        found.update(label for _, _, label in judged)
        correct.update(label for _, _, label in judged & _facts(truth, symmetric))
    relations = {
        label: Counts(correct[label], found[label], expected[label])
        for label in sorted({*expected, *found})
    }
    totals = correct.total(), found.total(), expected.total()
    return Score(*totals, relations, len(labelled), len(labelled) - matched, unjudged)


def _key(document: Document) -> tuple[str, str]:
    return str(document.id), document.text


def _take(truths: dict[tuple[str, str], list[Document]], document: Document) -> Document:
    if waiting := truths.get(_key(document)):
        return waiting.pop(0)
    if waiting is not None:
        fault = "occurs more often than in the gold file"
    elif any(id == str(document.id) for id, _ in truths):
        fault = "has another text than in the gold file"
    else:
        fault = "is not in the gold file"
    raise RelshotError(f"document {document.id!r} {fault}", document.source)


def _facts(document: Document, symmetric: Collection[str]) -> set[_Fact]:
    return {
        (tail.span, head.span, relation.label)
        if relation.label in symmetric and tail.span < head.span
        else (head.span, tail.span, relation.label)
        for head, relation, tail in document.edges()
    }


def _judged(facts: set[_Fact], truth: Document, symmetric: Collection[str]) -> set[_Fact]:
    if truth.relations is not None and truth.complete:
        return facts
    spans = {entity.id: entity.span for entity in truth.entities}
    known = {(spans[r.head], spans[r.tail]) for r in truth.relations or ()}
    return {
        (head, tail, label)
        for head, tail, label in facts
        if (head, tail) in known or (label in symmetric and (tail, head) in known)
    }
