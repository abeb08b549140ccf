"""Reasons why a run found little or nothing, other than that the text holds little."""

import warnings
from collections.abc import Collection, Iterable

from relshot.documents import Document
from relshot.errors import RelshotError, RelshotWarning
from relshot.extraction.summary import Summary
from relshot.extraction.task import WRONG_TYPES, Rules

_MOST_TYPES = 1000
_MOST_NAMED = 12


class TypeCheck:
    """Notices documents whose entity types have other names than the schema's or the examples'."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._found: set[str] = set()
        self.summary = Summary()

    def add(self, result: Document) -> None:
        self.summary.add(result)
        if len(self._found) < _MOST_TYPES:
            self._found.update(entity.type for entity in result.entities if entity.type)

    def finish(self) -> None:
        """An error if the mismatch left no pair to score; otherwise a warning."""
        rules, found = self._rules, _folded(self._found)
        roles = [role for r in rules.relations for role in (r.head, r.tail) if role]
        wanted = {type for role in roles for type in role}
        if not found - _folded([*wanted, *rules.types]):
            return
        typed = f"but the entities are typed {_named(self._found)}"
        if self.summary.skipped[WRONG_TYPES] and any(found.isdisjoint(_folded(r)) for r in roles):
            mismatch = f"the schema wants the types {_named(wanted)}, {typed}"
            if not self.summary.scored:
                raise RelshotError(f"no pair was scored: {mismatch}; use --map-type FOUND=WANTED")
            warnings.warn(f"some relations match no pair: {mismatch}", RelshotWarning, stacklevel=3)
        elif 2 * len(found & _folded(rules.types)) <= len(found) and _folded(rules.types) - found:
            mismatch = f"the examples have the types {_named(rules.types)}, {typed}"
            warnings.warn(
                f"{mismatch}; --map-type FOUND=WANTED gives better results", RelshotWarning, 3
            )


def _folded(types: Iterable[str]) -> set[str]:
    return {type.casefold() for type in types}


def _named(types: Collection[str]) -> str:
    more = f" and {len(types) - _MOST_NAMED} more" if len(types) > _MOST_NAMED else ""
    return ", ".join(sorted(types)[:_MOST_NAMED]) + more
