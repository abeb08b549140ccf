"""Where a text's sentences are."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import sentencex

from relshot.documents import Span


def sentence_spans(text: str, entities: Iterable[Span] = ()) -> list[Span]:
    """The sentences, in order, without the white space around them. No entity is ever cut."""
    inside = np.zeros(len(text) + 1, dtype=bool)
    for start, end in entities:
        inside[start + 1 : end] = True
    found = sentencex.get_sentence_boundaries("en", text)
    cuts = sorted({0, len(text), *(s["end_index"] for s in found if not inside[s["end_index"]])})
    spans = []
    for start, end in pairwise(cuts):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans
