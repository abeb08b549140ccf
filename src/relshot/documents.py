"""The one document model, in and out.

Offsets are code points into the untouched text, end exclusive.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from relshot import limits
from relshot.errors import RelshotError

Id = str | int
Span = tuple[int, int]

NONE = "none"
"""The label of a counter-example: a pair known to hold no relation."""

_SURROGATE = re.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Entity:
    """One mention. Mentions with the same ``key`` name the same thing."""

    id: Id
    start: int
    end: int
    type: str | None = None
    key: Id | None = None
    extra: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(frozen=True, slots=True)
class Relation:
    """A labelled edge between two entities, named by id.

    ``evidence`` is the span of text that the extractor read to decide it. A ``symmetric`` edge
    holds both ways round, and is listed once.
    """

    head: Id
    tail: Id
    label: str
    score: float | None = None
    evidence: Span | None = None
    symmetric: bool = False
    extra: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)

    @property
    def is_none(self) -> bool:
        return self.label.strip().casefold() == NONE


@dataclass(frozen=True, slots=True)
class Document:
    """A text, its entities, and what is known of their pairs.

    A pair that ``relations`` does not list is one of three things:

    - **none**, when there is a list and the document is ``complete``;
    - **unlabelled**, when ``relations`` is ``None`` or ``complete`` is false;
    - **not scored**, when the extractor passed over it. ``not_scored`` counts these by cause.

    A document is ``marked`` if it has entities, or is known to have none. Otherwise it is raw
    text, in which an extractor finds them. ``extra`` holds a file's other fields, which are
    written back unchanged. ``source`` is the ``file:line`` that messages name.
    """

    id: Id
    text: str
    entities: list[Entity] = field(default_factory=list)
    relations: list[Relation] | None = None
    complete: bool = True
    not_scored: dict[str, int] = field(default_factory=dict)
    marked: bool = False
    extra: dict[str, Any] = field(default_factory=dict, repr=False)
    source: str | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "marked", self.marked or bool(self.entities))
        if len(self.text) > limits.DOCUMENT_CHARACTERS:
            cause = f"has more than {limits.DOCUMENT_CHARACTERS:,} characters; split it"
            raise RelshotError(cause, self.where)
        if _SURROGATE.search(self.text):
            raise RelshotError("its text holds half of a surrogate pair", self.where)
        ids: set[Id] = set()
        for entity in self.entities:
            self._check_entity(entity)
            if entity.id in ids:
                raise RelshotError(f"two entities have the id {entity.id!r}", self.where)
            ids.add(entity.id)
        for relation in self.relations or ():
            self._check_relation(relation, ids)

    @property
    def where(self) -> str:
        """How a message names this document."""
        return self.source or f"document {self.id!r}"

    def mention(self, entity: Entity) -> str:
        """The text of an entity."""
        return self.text[entity.start : entity.end]

    def edges(self) -> list[tuple[Entity, Relation, Entity]]:
        """Each relation between its head and its tail, without the counter-examples."""
        by_id = {entity.id: entity for entity in self.entities}
        return [(by_id[r.head], r, by_id[r.tail]) for r in self.relations or () if not r.is_none]

    def triples(self) -> list[tuple[str, str, str]]:
        """Each relation as (head text, label, tail text)."""
        return [(self.mention(h), r.label, self.mention(t)) for h, r, t in self.edges()]

    def _check_entity(self, entity: Entity) -> None:
        if entity.start < 0 or entity.end > len(self.text):
            fault = f"lies outside its text of {len(self.text)} characters"
        elif entity.start >= entity.end:
            fault = "is empty: end must be greater than start"
        else:
            return
        cause = f"entity {entity.id!r} at [{entity.start},{entity.end}) {fault}"
        raise RelshotError(cause, self.where)

    def _check_relation(self, relation: Relation, ids: set[Id]) -> None:
        if not relation.label.strip():
            raise RelshotError("a relation has an empty label", self.where)
        for role, entity in (("head", relation.head), ("tail", relation.tail)):
            if entity not in ids:
                cause = f"the {role} of relation {relation.label!r}, {entity!r}, names no entity"
                raise RelshotError(cause, self.where)
        if relation.head == relation.tail:
            cause = f"relation {relation.label!r} joins entity {relation.head!r} to itself"
            raise RelshotError(cause, self.where)
