"""Other tools' ways to count: UTF-16 units and tokens."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise

from relshot.documents import Span
from relshot.errors import RelshotError


class Utf16:
    """Between code points and UTF-16 units, in which an emoji counts twice."""

    def __init__(self, text: str) -> None:
        self._points = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", text)]
        self._units = [point + number for number, point in enumerate(self._points)]

    def units(self, point: int) -> int:
        return point + bisect_left(self._points, point)

    def point(self, units: int) -> int:
        return units - bisect_left(self._units, units)


class JoinedTokens:
    """Tokens joined by spaces."""

    def __init__(self, tokens: list[str]) -> None:
        self.text = " ".join(tokens)
        self._starts = [0]
        for token in tokens:
            self._starts.append(self._starts[-1] + len(token) + 1)

    def span(self, first: int, stop: int, where: str) -> Span:
        if not 0 <= first < stop < len(self._starts):
            raise RelshotError(f"tokens [{first},{stop}) lie outside the sentence", where)
        return self._starts[first], self._starts[stop] - 1


class SplitTokens:
    """Words and punctuation, cut so that each entity is whole tokens."""

    def __init__(self, text: str, entities: Iterable[Span], within: Span | None = None) -> None:
        low, high = within or (0, len(text))
        cuts = sorted({low, high, *(at for span in entities for at in span if low < at < high)})
        pattern = re.compile(r"\w+|[^\w\s]")
        self.spans = [m.span() for a, b in pairwise(cuts) for m in pattern.finditer(text, a, b)]
        self.words = [text[start:end] for start, end in self.spans]

    def locate(self, span: Span, where: str) -> tuple[int, int]:
        """The first token, and the one after the last."""
        first, stop = (bisect_left(self.spans, (at,)) for at in span)
        if first == stop:
            raise RelshotError(f"the entity at [{span[0]},{span[1]}) is only white space", where)
        return first, stop
