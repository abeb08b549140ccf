"""What the formats with one pair to a record share."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from relshot.documents import NONE, Document, Entity, Id, Relation, Span
from relshot.formats.offsets import SplitTokens
from relshot.text.sentences import sentence_numbers, sentence_spans


def document(
    id: Id,
    text: str,
    spans: tuple[Span, Span],
    label: str | None,
    where: str,
    types: tuple[str | None, str | None] = (None, None),
) -> Document:
    """Such a record says nothing of the text's other pairs."""
    entities = [Entity("head", *spans[0], types[0]), Entity("tail", *spans[1], types[1])]
    relations = None if label is None else [Relation("head", "tail", label)]
    return Document(id, text, entities, relations, complete=False, source=where)


class Pair(NamedTuple):
    """A labelled pair with the sentences that hold it. Its entities' offsets are into those."""

    text: str
    start: int
    """Where the text lies in its document."""
    head: Entity
    tail: Entity
    relation: Relation

    def mention(self, entity: Entity) -> str:
        return self.text[entity.start : entity.end]

    def tokens(self, where: str) -> tuple[list[str], tuple[int, int], tuple[int, int]]:
        split = SplitTokens(self.text, [self.head.span, self.tail.span])
        return split.words, split.locate(self.head.span, where), split.locate(self.tail.span, where)


def labelled(document: Document, implied: bool = False) -> Iterator[Pair]:
    """``implied`` adds, as none, the unlisted pairs within each sentence of a complete document."""
    if document.relations is None or not (document.relations or implied):
        return
    sentences = sentence_spans(document.text, [entity.span for entity in document.entities])
    sentences = sentences or [(0, len(document.text))]
    number = sentence_numbers(sentences, document.entities)
    by_id = {entity.id: entity for entity in document.entities}
    relations = list(document.relations)
    if implied and document.complete:
        listed = {(r.head, r.tail) for r in relations}
        listed |= {(r.tail, r.head) for r in relations if r.symmetric}
        members = defaultdict(list)
        for id, sentence in number.items():
            members[sentence].append(id)
        every = (pair for ids in members.values() for pair in permutations(ids, 2))
        relations += [Relation(*pair, NONE) for pair in every if pair not in listed]
    for relation in relations:
        head, tail = by_id[relation.head], by_id[relation.tail]
        first, last = sorted([number[head.id], number[tail.id]])
        low, high = relation.evidence or (sentences[first][0], sentences[last][1])
        low, high = max(0, min(low, head.start, tail.start)), max(high, head.end, tail.end)
        head, tail = (replace(e, start=e.start - low, end=e.end - low) for e in (head, tail))
        yield Pair(document.text[low:high], low, head, tail, relation)
