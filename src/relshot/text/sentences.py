"""Where a text's sentences are."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import sentencex

from relshot.documents import Entity, Id, Span

_BREAKS = re.compile(r"[\r\n]\s*")


def _plain_break(match: re.Match[str]) -> str:
    """Of the same length: an empty line however it was saved, or else spaces."""
    return ("\n\n" if len(f"{match[0]}.".splitlines()) > 2 else "").ljust(len(match[0]))


def sentence_spans(text: str, entities: Iterable[Span] = ()) -> list[Span]:
    """The sentences, in order, without the white space around them. No entity is ever cut."""
    inside = np.zeros(len(text) + 1, dtype=bool)
    for start, end in entities:
        inside[start + 1 : end] = True
    found = sentencex.get_sentence_boundaries("en", _BREAKS.sub(_plain_break, text))
    cuts = sorted({0, len(text), *(s["end_index"] for s in found if not inside[s["end_index"]])})
    spans = []
    for start, end in pairwise(cuts):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def sentence_numbers(sentences: Sequence[Span], entities: Iterable[Entity]) -> dict[Id, int]:
    """The sentence that each entity ends in."""
    starts = [start for start, _ in sentences]
    return {entity.id: max(0, bisect_left(starts, entity.end) - 1) for entity in entities}
