"""Few-shot relation extraction: a few examples in, relations out."""

from relshot._version import __version__
from relshot.documents import Document, Entity, Relation
from relshot.errors import RelshotError, RelshotWarning
from relshot.extraction.extractor import Extractor
from relshot.extraction.scoring import Score, score
from relshot.extraction.summary import Summary
from relshot.finders import Mention, SpacyFinder, Term, TermFinder, TransformerFinder
from relshot.formats.reading import read, read_schema
from relshot.graph.model import Graph
from relshot.schema import RelationType, Schema
from relshot.writing import write

__all__ = [
    "Document",
    "Entity",
    "Extractor",
    "Graph",
    "Mention",
    "Relation",
    "RelationType",
    "RelshotError",
    "RelshotWarning",
    "Schema",
    "Score",
    "SpacyFinder",
    "Summary",
    "Term",
    "TermFinder",
    "TransformerFinder",
    "__version__",
    "read",
    "read_schema",
    "score",
    "write",
]
