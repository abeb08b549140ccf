"""A mention finder learned from the entities of the user's own examples.

Each word is classed as outside, or as of one of the examples' types, by logistic regression on the
encoder's state and the word's shape.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from relshot.adaptation.interface import Floats
from relshot.adaptation.one_pass import log_sum_exp
from relshot.adaptation.solver import minimise
from relshot.documents import Document, Entity
from relshot.finders.interface import Mention
from relshot.runtime.onnx_model import OnnxModel
from relshot.text.decoys import overlap
from relshot.text.sentences import sentence_spans
from relshot.text.windows import Ints

SMALL_WORDS = frozenset(
    """a an the this that these those it its he she they we i you his her their our in on at of by
    for from with after before and but or if as when while there""".split()  # noqa: SIM905
)
"""No mention on their own, unless an example marks one. In capitals they may be acronyms."""

_WORD = re.compile(r"(?:[^\W_][\u0300-\u036f]*)+|\S")
_PIECE = re.compile(r".{1,10000}(?:\s|\Z)|.{10000}", re.DOTALL)
"""An endless sentence is read in pieces, which bounds the memory."""
_STATES = 3.0
_FREEDOM = 0.5
_INSIDE_WEIGHT = 2.0
_SWITCH = 6.0
"""What it costs, in log odds, for one mention to follow another with no word between."""
_LEAN = 1.0
_MOST_WORDS = 20_000


class _Words(NamedTuple):
    spans: Ints
    features: Floats
    capital: Any


class LearnedFinder:
    def __init__(
        self, model: OnnxModel, examples: Sequence[Document], weights: Floats | None = None
    ) -> None:
        """``weights`` are those that this model and these examples gave before."""
        self._model = model
        marked: dict[str, list[Entity]] = defaultdict(list)
        for example in examples:
            marked[example.text] += example.entities
        names = {e.type for entities in marked.values() for e in entities if e.type}
        self.types: list[str | None] = [*sorted(names)] or [None]
        shown = {e.mention(entity).lower() for e in examples for entity in e.entities}
        self._never = {form for word in SMALL_WORDS - shown for form in (word, word.title())}
        complete = {e.text for e in examples if e.complete and e.marked}
        self.weights = self._learn(marked, complete) if weights is None else weights

    def _learn(self, marked: dict[str, list[Entity]], complete: set[str]) -> Floats:
        rows: list[Floats] = []
        allowed = []
        for text in sorted(text for text, entities in marked.items() if entities):
            for start, end in sentence_spans(text, [entity.span for entity in marked[text]]):
                if sum(len(row) for row in rows) < _MOST_WORDS:
                    words = self._read(text[start:end])
                    rows.append(words.features)
                    near = [e for e in marked[text] if overlap(e.span, (start, end))]
                    allowed.append(self._classes(words, start, near, text in complete))
        return _fit(np.concatenate(rows), np.concatenate(allowed))

    def __call__(self, text: str) -> Iterator[Mention]:
        for start, end in sentence_spans(text):
            for mention in self.in_sentence(text[start:end]):
                yield mention._replace(start=start + mention.start, end=start + mention.end)

    def in_sentence(self, sentence: str) -> list[Mention]:
        return [
            mention._replace(start=piece.start() + mention.start, end=piece.start() + mention.end)
            for piece in _PIECE.finditer(sentence)
            for mention in self._in_piece(piece[0])
            if piece[0][mention.start : mention.end] not in self._never
        ]

    def _in_piece(self, sentence: str) -> list[Mention]:
        words = self._read(sentence)
        classes = _best_path(words.features @ self.weights, words.capital)
        ends = np.flatnonzero(np.diff(classes, append=-1)) + 1
        mentions = []
        for first, stop in zip([0, *ends], ends, strict=False):
            spans = words.spans[first:stop].tolist()
            lettered = [span for span in spans if sentence[span[0]] not in ",;:!?\"'’“”()[]-"]
            if classes[first] and any(sentence[start].isalnum() for start, _ in lettered):
                mentions.append(
                    Mention(lettered[0][0], lettered[-1][1], self.types[classes[first] - 1])
                )
        return mentions

    def _classes(self, words: _Words, start: int, entities: list[Entity], complete: bool) -> Any:
        """[words, 1 + types]: the classes that each word may have.

        Where only one pair is marked, the sentence's other capitalised words may be entities too.
        """
        allowed = np.zeros((len(words.spans), 1 + len(self.types)), dtype=bool)
        for row, (low, high), capital in zip(
            allowed, words.spans + start, words.capital, strict=True
        ):
            types = {e.type for e in entities if overlap(e.span, (low, high))}
            if types:
                row[1:] = [type in types or types == {None} for type in self.types]
            else:
                row[0], row[1:] = True, capital and not complete
        return allowed

    def _read(self, sentence: str) -> _Words:
        tokens = self._model.tokenizer(sentence)
        spans = np.array([m.span() for m in _WORD.finditer(sentence)], np.int64).reshape(-1, 2)
        places = tokens.locate(spans)
        spans, places = (array[places[:, 0] < places[:, 1]] for array in (spans, places))
        starts = range(0, max(1, len(tokens.ids)), tokens.size)
        states = np.concatenate([self._model.states(tokens.wrapped(at))[1:-1] for at in starts])
        sums = np.pad(states.cumsum(axis=0, dtype=np.float64), ((1, 0), (0, 0)))
        means = sums[places[:, 1]] - sums[places[:, 0]]
        means /= np.linalg.norm(means, axis=1, keepdims=True).clip(min=1e-9)
        words = [sentence[start:end] for start, end in spans]
        lettered = np.array([word[0].isalnum() for word in words], dtype=bool)
        upper = np.array([word[0].isupper() for word in words], dtype=bool)
        opening = lettered & (lettered.cumsum() == 1)
        # A word that the vocabulary lacks or lists late is rare, and so more likely a name.
        pieces = places[:, 1] - places[:, 0]
        rare = np.where(pieces > 1, 1, np.log1p(tokens.ids[places[:, 0]] / 2000).clip(max=3) / 3)
        digits = np.array([any(map(str.isdigit, word)) for word in words], dtype=bool)
        shouted = np.array([len(word) > 1 and word.isupper() for word in words], dtype=bool)
        glued = np.diff(spans.ravel(), prepend=-1, append=-1).reshape(-1)[::2] == 0
        before, after = np.pad(upper, (1, 0))[:-1], np.pad(upper, (0, 1))[1:]
        shapes = [
            *(upper & ~opening, upper & opening, rare, rare * upper, rare * opening, digits),
            *(shouted, ~lettered, before, after, upper & after, before & after),
            *(glued[:-1] & glued[1:], glued[:-1] & before, np.full(len(words), 2)),
        ]
        features = np.hstack([_STATES * means, np.stack(shapes, axis=1)])
        return _Words(spans, features.astype(np.float32), upper & (~opening | (rare > 0.5)))


def _fit(features: Floats, allowed: Any) -> Floats:
    """Maximise the probability of each word's allowed classes."""
    informative = ~allowed.all(axis=1)
    features, allowed = features[informative], allowed[informative]
    cost = np.where(allowed[:, :1], 1, _INSIDE_WEIGHT).astype(np.float32)

    def loss(flat: Any) -> tuple[float, Any]:
        logits = features @ flat.reshape(features.shape[1], -1).astype(np.float32)
        kept = np.where(allowed, logits, -1e4)
        every, right = log_sum_exp(logits), log_sum_exp(kept)
        slope = features.T @ (cost * (np.exp(logits - every) - np.exp(kept - right)))
        value = float((cost * (every - right)).sum()) + flat @ flat / (2 * _FREEDOM)
        return value, slope.ravel() + flat / _FREEDOM

    found = minimise(loss, np.zeros(features.shape[1] * allowed.shape[1]), ftol=1e-5)
    return np.asarray(found.reshape(features.shape[1], -1), np.float32)


def _runs(flags: Any) -> Ints:
    """[runs, 2]: where each run of true flags starts and stops."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _best_path(logits: Floats, capital: Any) -> Ints:
    """Each word's class. Whether it is inside is decided first, with all types pooled.

    A run of capitalised words leans one way, so that "Tidewater Press" keeps its "Press".
    """
    odds = log_sum_exp(logits[:, 1:])[:, 0] - logits[:, 0]
    for first, stop in _runs(capital):
        odds[first:stop] += _LEAN * odds[first:stop].max()
    inside = odds > 0
    classes = np.zeros(len(logits), dtype=np.int64)
    switch = _SWITCH * (1 - np.eye(logits.shape[1] - 1))
    for first, stop in _runs(inside):
        score, back = logits[first, 1:], []
        for row in logits[first + 1 : stop, 1:]:
            back.append((score - switch).argmax(axis=1))
            score = (score - switch).max(axis=1) + row
        path = [score.argmax()]
        for choices in reversed(back):
            path.append(choices[path[-1]])
        classes[first:stop] = 1 + np.array(path[::-1])
    return classes
