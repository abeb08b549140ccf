"""Counter-examples made by rule, for people who show only what a relation is, not what it isn't."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from string import Formatter

from relshot.documents import NONE, Document, Entity, Relation, Span
from relshot.text.decoys import decoy_pairs, overlap

_DECOYS = 8
_DECOY_WEIGHT = 0.3
_FRAME_WEIGHT = 0.4
_FRAMES = (
    (
        "{a} and {b} were both mentioned in the report.",
        "The article discusses {a}, {b} and several others.",
        "Neither {a} nor {b} appeared in the notes.",
        "{a} and {b} had a quiet week.",
        "Both {a} and {b} are often in the news.",
        "{a}, {b} and the rest were listed in order.",
    ),
    (
        "{a} came up again on Tuesday, and so did {b}.",
        "There was no news of {a}, while {b} drew some attention.",
        "After a short piece on {a}, the programme turned to {b}.",
        "{a} was left out of the list; {b} was not.",
        "Few people had heard of {a} before this week, although many knew {b} well.",
        "Asked about {a}, she said that {b} was a separate matter.",
        "{a} remains popular, but {b} is often overlooked.",
    ),
    (
        "{a} has nothing to do with {b}.",
        "{a} walked past {b}.",
        "{a} forgot about {b}.",
        "{a} had never heard of {b}.",
        "{a} joked about {b} yesterday.",
        "{a} asked a question about {b}.",
        "{a} looked at a picture of {b}.",
        "{a} did not mention {b}.",
        "{a} stayed away from {b}.",
    ),
)
"""In a list, in two clauses, and around an idle verb. Each example gets one of each kind."""


def make(example: Document) -> Iterator[tuple[Document, float]]:
    """Documents whose pairs are taken to be unrelated, each with how far that is trusted."""
    edges = sorted((head.span, tail.span) for head, _, tail in example.edges())
    yield _unrelated(example, [(tail, head) for head, tail in edges]), 1.0
    yield _unrelated(example, [pair for e in edges for pair in _decoys(example, *e)]), _DECOY_WEIGHT
    entities = {entity.span: entity for entity in example.entities}
    for head, tail in edges:
        for framed in _in_frames(example, entities[head], entities[tail]):
            yield framed, _FRAME_WEIGHT


def _decoys(example: Document, head: Span, tail: Span) -> list[tuple[Span, Span]]:
    """Entities that the user marked are no decoys: their unlabelled pairs stay unlabelled."""
    pairs = [
        (a, b)
        for a, b in decoy_pairs(example.text, head, tail)
        if not any(overlap(b if a == head else a, entity.span) for entity in example.entities)
    ]
    return sorted(pairs, key=lambda pair: (abs(pair[0][0] - pair[1][0]), pair))[:_DECOYS]


def _unrelated(example: Document, pairs: list[tuple[Span, Span]]) -> Document:
    types = {span: None for pair in pairs for span in pair} | {
        entity.span: entity.type for entity in example.entities
    }
    entities = [Entity(str(span), *span, types[span]) for span in sorted(types)]
    relations = [Relation(str(head), str(tail), NONE) for head, tail in pairs if head != tail]
    return replace(example, entities=entities, relations=relations, complete=False)


def _in_frames(example: Document, head: Entity, tail: Entity) -> Iterator[Document]:
    """The pair's own two mentions, in sentences that state no relation of them."""
    seed = zlib.crc32(f"{example.text}{head.span}{tail.span}".encode())
    for number, kind in enumerate(_FRAMES):
        frame = kind[seed // 3 % len(kind)]
        roles = {"a": head, "b": tail} if (seed + number) % 3 else {"a": tail, "b": head}
        text, entities = "", []
        for words, role, _, _ in Formatter().parse(frame):
            text += words
            if role:
                start, text = len(text), text + example.mention(roles[role])
                entities.append(Entity(role, start, len(text), roles[role].type))
        yield Document(example.id, text, entities, [], source=example.source)
