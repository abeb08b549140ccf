"""What an extraction run saw and found."""

from collections import Counter
from dataclasses import dataclass, field

from relshot.documents import Document


@dataclass
class Summary:
    """Every ordered pair of a document's entities is either scored or skipped."""

    documents: int = 0
    entities: int = 0
    scored: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    """Pairs, by cause."""
    relations: Counter[str] = field(default_factory=Counter)
    """Relations found, by label."""

    def add(self, result: Document) -> None:
        """Count one of the documents that `Extractor.extract` yields."""
        entities = len(result.entities)
        self.documents += 1
        self.entities += entities
        self.scored += entities * (entities - 1) - sum(result.not_scored.values())
        self.skipped.update(result.not_scored)
        self.relations.update(relation.label for relation in result.relations or ())
