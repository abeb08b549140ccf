"""What the examples say of each pair, whichever records say it."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence

from relshot.documents import Document, Span
from relshot.errors import RelshotWarning
from relshot.schema import RelationType

Pair = tuple[str, Span, Span]
"""A text, a head and a tail."""


class Labels:
    """A sentence listed under two relations holds both. A symmetric relation holds both ways."""

    def __init__(self, examples: Iterable[Document], relations: Sequence[RelationType]) -> None:
        symmetric = {relation.name for relation in relations if relation.symmetric}
        self.held: dict[Pair, set[str]] = defaultdict(set)
        self.denied: dict[Pair, str] = {}
        """The counter-examples, each with its place."""
        self.places: dict[Pair, str] = {}
        """The related pairs as they were given, each with its place."""
        for example in examples:
            spans = {entity.id: entity.span for entity in example.entities}
            for relation in example.relations or ():
                pair = example.text, spans[relation.head], spans[relation.tail]
                if relation.is_none:
                    self.denied[pair] = example.where
                    continue
                self.held[pair].add(relation.label)
                self.places[pair] = example.where
                if relation.label in symmetric:
                    self.held[reverse(pair)].add(relation.label)
        self.held = dict(self.held)
        for pair in sorted(self.denied.keys() & self.held.keys()):
            other = self.places.get(pair) or self.places[reverse(pair)]
            clash = f"this pair is none here, but {min(self.held[pair])!r} at {other}, which wins"
            warnings.warn(f"{self.denied.pop(pair)}: {clash}", RelshotWarning, stacklevel=5)

    def mutual(self) -> set[str]:
        """The relations that some example holds both ways round."""
        return {
            label
            for pair, labels in self.held.items()
            for label in labels & self.held.get(reverse(pair), set())
        }


def reverse(pair: Pair) -> Pair:
    return pair[0], pair[2], pair[1]
