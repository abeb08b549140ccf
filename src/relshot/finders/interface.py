"""What an entity finder does, and how its types are matched with the examples'."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from relshot.documents import Document, Id
from relshot.text.decoys import overlap

_MOST_TEXTS = 200


class Mention(NamedTuple):
    start: int
    end: int
    type: str | None = None
    key: Id | None = None


Finder = Callable[[str], Iterable[Mention]]


def type_map(finder: Finder, examples: Sequence[Document]) -> dict[str, str]:
    """The examples' name for each of the finder's types, where they differ.

    The finder is run on the examples. Each of its types takes the type that most of the entities
    under its mentions have.
    """
    typed = defaultdict(set)
    for example in examples:
        for entity in (entity for entity in example.entities if entity.type):
            typed[example.text].add((entity.span, str(entity.type)))
    own = {type.casefold() for entities in typed.values() for _, type in entities}
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for text in sorted(typed)[:_MOST_TEXTS]:
        for mention in finder(text):
            if mention.type and mention.type.casefold() not in own:
                votes[mention.type].update(t for s, t in typed[text] if overlap(s, mention[:2]))
    return {
        found: type
        for found, counts in sorted(votes.items())
        for type, count in counts.items()
        if 2 * count > counts.total()
    }
