"""What every encoder takes: a short text and the pairs to represent in it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from relshot.documents import Span

PairSpans = tuple[int, int, int, int]
"""Head start, head end, tail start, tail end."""


class Passage(NamedTuple):
    text: str
    pairs: Sequence[PairSpans]
    where: str | None = None


def pair_spans(head: Span, tail: Span) -> PairSpans:
    return head[0], head[1], tail[0], tail[1]


def label_words(label: str) -> str:
    """A label as plain words: ``OrgBased_In`` is "org based in"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", label)
    return " ".join(spaced.lower().split()) or label


def description_text(name: str, description: str | None = None) -> str:
    """The text from which the generator makes a relation's classifier."""
    return f"{label_words(name)}: {description}" if description else label_words(name)


def prompted(passage: Passage, description: str) -> Passage:
    """The passage, read after a description of its relation."""
    prompt = f"{description}: "
    at = len(prompt)
    pairs = [(a + at, b + at, c + at, d + at) for a, b, c, d in passage.pairs]
    return Passage(prompt + passage.text, pairs, passage.where)
