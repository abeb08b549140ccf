"""Few-shot relation extraction: a few examples in, relations out."""

from relshot._version import __version__
from relshot.documents import Document, Entity, Relation
from relshot.errors import RelshotError, RelshotWarning
from relshot.extraction.extractor import Extractor
from relshot.extraction.scoring import Score, score
from relshot.extraction.summary import Summary
from relshot.formats import read, read_schema, write
from relshot.schema import RelationType, Schema

__all__ = [
    "Document",
    "Entity",
    "Extractor",
    "Relation",
    "RelationType",
    "RelshotError",
    "RelshotWarning",
    "Schema",
    "Score",
    "Summary",
    "__version__",
    "read",
    "read_schema",
    "score",
    "write",
]
