"""The relations to look for, and what the user says of each."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec

from relshot.documents import NONE, Document
from relshot.errors import RelshotError, RelshotWarning


class RelationType(msgspec.Struct, frozen=True, omit_defaults=True):
    """``head`` and ``tail`` list the entity types allowed in each role; empty allows any."""

    name: str
    description: str | None = None
    head: tuple[str, ...] = ()
    tail: tuple[str, ...] = ()
    symmetric: bool = False
    threshold: float | None = None

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise RelshotError("a relation needs a name")
        if self.name.strip().casefold() == NONE:
            raise RelshotError(f"{self.name!r} marks counter-examples, so it takes only examples")
        if not (isinstance(self.head, tuple) and isinstance(self.tail, tuple)):
            raise RelshotError(f"the head and tail of {self.name!r} must be tuples of types")
        if self.threshold is not None:
            check_threshold(self.threshold)

    def allows(self, head: str | None, tail: str | None) -> bool:
        """An entity without a type fits any role, and letter case does not matter."""
        if _fits(head, self.head) and _fits(tail, self.tail):
            return True
        return self.symmetric and _fits(tail, self.head) and _fits(head, self.tail)


@dataclass(frozen=True)
class Schema:
    """Relations, and examples of them. Labels that only examples use are relations too."""

    relations: list[RelationType] = field(default_factory=list)
    examples: list[Document] = field(default_factory=list)

    @classmethod
    def merge(cls, parts: Iterable["Schema"]) -> "Schema":
        parts = list(parts)
        return cls(
            [relation for part in parts for relation in part.relations],
            [example for part in parts for example in part.examples],
        )

    def resolved(self) -> list[RelationType]:
        """Every relation, by name, once it is checked against its examples."""
        found: dict[str, RelationType] = {}
        for relation in self.relations:
            plain = RelationType(relation.name)
            if len({relation, found.get(relation.name, plain), plain}) > 2:
                raise RelshotError(f"relation {relation.name!r} is defined twice, differently")
            if found.get(relation.name, plain) == plain:
                found[relation.name] = relation
        edges = [edge for example in self.examples for _, edge, _ in example.edges()]
        shown = {edge.label for edge in edges}
        found = {name: RelationType(name) for name in shown} | found
        for name in {edge.label for edge in edges if edge.symmetric}:
            found[name] = msgspec.structs.replace(found[name], symmetric=True)
        Schema(list(found.values()), self.examples).check_types()
        for name, relation in found.items():
            if name not in shown and not (relation.description or "").strip():
                raise RelshotError(f"relation {name!r} needs a description or an example")
        if not found:
            raise RelshotError("the examples hold no relation; give one example or description")
        spellings: dict[str, str] = {}
        for name in sorted(found):
            if (first := spellings.setdefault(label_key(name), name)) != name:
                message = f"{first!r} and {name!r} are two relations; spell them alike to make one"
                warnings.warn(message, RelshotWarning, stacklevel=3)
        return [found[name] for name in sorted(found)]

    def check_types(self) -> None:
        """Every example must join the types that its relation wants."""
        relations = {relation.name: relation for relation in self.relations}
        for example in self.examples:
            for head, edge, tail in example.edges():
                relation = relations[edge.label]
                if not relation.allows(head.type, tail.type):
                    raise RelshotError(
                        f"the schema wants {relation.name!r} from {_any_of(relation.head)} to "
                        f"{_any_of(relation.tail)}, but this example goes from "
                        f"{head.type or 'no type'} to {tail.type or 'no type'}",
                        example.where,
                    )


def label_key(label: str) -> str:
    """The same for labels that differ only as typing does."""
    return re.sub(r"[\s_.-]+", " ", unicodedata.normalize("NFKC", label).casefold()).strip()


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise RelshotError(f"a threshold lies between 0 and 1, not at {threshold}")


def _fits(type: str | None, allowed: tuple[str, ...]) -> bool:
    return not type or not allowed or type.casefold() in {name.casefold() for name in allowed}


def _any_of(types: tuple[str, ...]) -> str:
    return " or ".join(types) or "any type"
