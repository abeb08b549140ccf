"""Counter-examples made by rule from a sentence with one labelled pair."""

import re

from relshot.documents import Span

_NAME = re.compile(r"(?<!\w)(?:[A-Z][\w'’-]*|\d{4})(?: (?:of |the |de )?[A-Z][\w'’-]*)*")
_LIST_WORDS = frozenset({"and", "or", "the", "of", "in", "as", "well"})


def names(text: str) -> list[Span]:
    """Runs of capitalised words, and years."""
    return [match.span() for match in _NAME.finditer(text)]


def decoy_pairs(text: str, head: Span, tail: Span) -> list[tuple[Span, Span]]:
    """The pair with its head, or its tail, replaced by another name in the text.

    Such a pair seldom holds the same relation, unless the new name is listed with the one that
    it replaces ("A, B and C"). Those are left out.
    """
    pairs = []
    for name in names(text):
        opening_word = name[0] == 0 and " " not in text[: name[1]]  # capitalised, but maybe no name
        if opening_word or overlap(name, head) or overlap(name, tail):
            continue
        if not _listed(text, name, tail):
            pairs.append((head, name))
        if not _listed(text, name, head):
            pairs.append((name, tail))
    return pairs


def overlap(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def _listed(text: str, a: Span, b: Span) -> bool:
    between = re.findall(r"\w+", text[min(a[1], b[1]) : max(a[0], b[0])])
    return all(not word.islower() or word in _LIST_WORDS for word in between)
