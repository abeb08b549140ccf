"""Finding the entities of raw text."""

from relshot.finders.interface import Finder, Mention
from relshot.finders.pipelines import SpacyFinder, TransformerFinder
from relshot.finders.terms import Term, TermFinder

__all__ = ["Finder", "Mention", "SpacyFinder", "Term", "TermFinder", "TransformerFinder"]
