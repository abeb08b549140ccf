"""Which pairs of a document's entities can be read together, and from which windows."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from relshot import limits
from relshot.documents import Document, Span
from relshot.errors import RelshotError
from relshot.text.sentences import sentence_numbers, sentence_spans
from relshot.text.windows import Ints, Tokenizer, Window

OTHER_SENTENCES = "different sentences"
TOO_FAR = "too far apart"
UNREADABLE = "unreadable entity"
SAME_SPAN = "same span"

Keep = Callable[[Ints, Ints], NDArray[np.bool_]]
"""Given heads and tails, as indices into a document's entities, says which pairs are wanted."""


@dataclass(frozen=True)
class Scene:
    """A window, with the pairs that are read from it."""

    window: Window
    evidence: Span
    """The window's text in the document."""
    heads: Ints
    tails: Ints
    """[pairs] each: indices into the document's entities."""
    forward: NDArray[np.bool_]
    """[pairs]: the head comes first in the text."""
    sentences_apart: int
    entities: Ints
    """[n]: the indices of all entities that lie in the window."""
    entity_spans: Ints
    """[n, 2]: their positions in ``window.ids``."""
    places: Ints
    """[2, pairs]: the heads and the tails, as indices into ``entities``."""


class Candidates:
    """The ordered pairs of one document whose sentences are at most ``sentence_gap`` apart."""

    def __init__(self, document: Document, tokenizer: Tokenizer, split: bool = True) -> None:
        """Unless it is ``split``, the document is one sentence."""
        self._text, self._tokenizer = document.text, tokenizer
        spans = [entity.span for entity in document.entities]
        self._spans = np.array(spans, dtype=np.int64).reshape(-1, 2)
        sentences = sentence_spans(document.text, spans) if split else []
        self._sentences = sentences or [(0, len(document.text))]
        numbers = sentence_numbers(self._sentences, document.entities)
        self.sentence: Ints = np.array(list(numbers.values()), dtype=np.int64)
        """The sentence of each entity."""
        self.skipped: Counter[str] = Counter()
        """Pairs that cannot be read, by cause; complete once `scenes` is exhausted."""

    def scenes(self, sentence_gap: int, keep: Keep) -> Iterator[Scene]:
        """Each wanted pair that can be read, in exactly one scene."""
        order = np.argsort(self.sentence, kind="stable")
        numbers = self.sentence[order]
        occupied, counts = np.unique(numbers, return_counts=True)
        unseen = len(order) * (len(order) - 1)
        for i, first in enumerate(occupied):
            for j in range(i, occupied.searchsorted(first + sentence_gap, side="right")):
                total = int(counts[i] * (counts[i] - 1) if i == j else 2 * counts[i] * counts[j])
                unseen -= total
                if total:
                    low, high = numbers.searchsorted([first, occupied[j] + 1])
                    yield from self._read(
                        int(first), int(occupied[j]), order[low:high], total, keep
                    )
        self.skipped[OTHER_SENTENCES] += unseen
        self.skipped = +self.skipped

    def _read(
        self, first: int, last: int, members: Ints, total: int, keep: Keep
    ) -> Iterator[Scene]:
        """The ``total`` pairs with one entity in sentence ``first`` and the other in ``last``."""
        start, end = self._sentences[first][0], self._sentences[last][1]
        tokens = self._tokenizer(self._text[start:end])
        spans = tokens.locate(self._spans[members] - start)
        by_start = np.lexsort(self._spans[members].T[::-1])
        by_start = by_start[spans[by_start, 0] < spans[by_start, 1]]
        members, spans = members[by_start], spans[by_start]
        sentence = self.sentence[members]
        n_first, n_last = int((sentence == first).sum()), int((sentence == last).sum())
        readable = n_first * (n_first - 1) if first == last else 2 * n_first * n_last

        a, b = _within(spans, tokens.reach)
        spanning = (sentence[a] == first) & (sentence[b] == last)
        a, b = a[spanning], b[spanning]
        a, b = np.concatenate([a, b]), np.concatenate([b, a])
        distinct = (self._spans[members[a]] != self._spans[members[b]]).any(axis=1)
        self.skipped[UNREADABLE] += total - readable
        self.skipped[TOO_FAR] += readable - len(a)
        self.skipped[SAME_SPAN] += len(a) - int(distinct.sum())
        a, b = a[distinct], b[distinct]
        wanted = keep(members[a], members[b])
        a, b = a[wanted], b[wanted]

        for window in tokens.windows(np.hstack([spans[a], spans[b]])):
            low, high = window.start, window.start + len(window.ids) - 2
            near = np.arange(*spans[:, 0].searchsorted([low, high]))
            inside = near[spans[near, 1] <= high]
            yield Scene(
                window._replace(rows=np.arange(len(window.rows))),
                (start + int(tokens.offsets[low, 0]), start + int(tokens.offsets[high - 1, 1])),
                members[a[window.rows]],
                members[b[window.rows]],
                a[window.rows] < b[window.rows],
                last - first,
                members[inside],
                spans[inside] - low + 1,
                inside.searchsorted([a[window.rows], b[window.rows]]),
            )


def _within(spans: Ints, reach: int) -> tuple[Ints, Ints]:
    """The pairs ``a < b`` of spans sorted by start that cover at most ``reach`` tokens."""
    index = np.arange(len(spans))
    later = spans[:, 0].searchsorted(spans[:, 0] + reach) - index - 1
    if later.max(initial=0) >= limits.WINDOW_ENTITIES:
        raise RelshotError(f"more than {limits.WINDOW_ENTITIES:,} entities lie in one window")
    if 2 * later.sum() > limits.SENTENCE_PAIRS:
        raise RelshotError(f"one sentence has more than {limits.SENTENCE_PAIRS:,} pairs in reach")
    a = index.repeat(later)
    b = a + 1 + np.arange(len(a)) - (later.cumsum() - later).repeat(later)
    fits = np.maximum(spans[a, 1], spans[b, 1]) - spans[a, 0] <= reach
    return a[fits], b[fits]
