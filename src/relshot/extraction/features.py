"""The evidence about a pair: its vector, its types, its layout, and the words between.

The scales set how freely a classifier may use each part. They were chosen on development sets.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from scipy import sparse

from relshot.adaptation.interface import Floats
from relshot.documents import Document
from relshot.runtime.model import Model, Pairs
from relshot.text.candidates import Scene
from relshot.text.windows import Ints

_VECTOR, _LINKS, _LAYOUT, _EDGES = 2.0, 0.12, 0.7, 0.5
_WORD, _FIRST_WORD, _LAST_WORD, _HEAD_TYPE, _TAIL_TYPE, _TYPE_PAIR = (k << 56 for k in range(6))
_KEYS = 1 << 62
_TYPE_BITS = 28
NO_TYPE = 0


def type_code(type: str | None) -> int:
    """A type as a number that is the same in every process. Letter case does not matter."""
    return 1 + zlib.crc32(type.casefold().encode()) % (2**_TYPE_BITS - 1) if type else NO_TYPE


def type_codes(document: Document) -> Ints:
    return np.array([type_code(entity.type) for entity in document.entities], dtype=np.int64)


@dataclass(frozen=True)
class Features:
    """One row per pair."""

    vectors: Floats
    measures: Floats
    """The encoder's attention between the two entities, and their layout."""
    words: sparse.csr_array
    """A column is a key: the kind of a feature in its high bits, a token and an order below."""
    types: Ints
    """[pairs, 2]: the codes of the head's and the tail's type."""
    rivals: Floats
    """[pairs, 2]: an entity of the head's (or the tail's) type lies between the two."""

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def lengths(self) -> Floats:
        """[pairs, 1]: of the vectors, and never zero."""
        return np.asarray(np.linalg.norm(self.vectors, axis=1, keepdims=True).clip(min=1e-9))

    def take(self, rows: Any) -> "Features":
        return Features(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def join(cls, parts: Sequence["Features"]) -> "Features":
        def stack(name: str) -> Any:
            blocks = [getattr(part, name) for part in parts]
            return sparse.vstack(blocks, "csr") if name == "words" else np.concatenate(blocks)

        return cls(*(stack(field.name) for field in fields(cls)))

    def dense(self, typed: bool) -> Floats:
        """The vector comes first."""
        same = self.types[:, :1] == self.types[:, 1:]
        of_types = [_LAYOUT * self.rivals, same] if typed else []
        return np.hstack(
            [_VECTOR * self.vectors / self.lengths, self.measures, *of_types], dtype=np.float32
        )

    def keyed(self, typed: bool) -> tuple[Ints, Ints, Floats]:
        """The sparse features, as rows, keys and values."""
        rows = np.arange(len(self)).repeat(np.diff(self.words.indptr))
        if not typed:
            return rows, self.words.indices, self.words.data
        head, tail = self.types.T
        keys = np.r_[_HEAD_TYPE | head, _TAIL_TYPE | tail, _TYPE_PAIR | head << _TYPE_BITS | tail]
        return (
            np.r_[rows, np.tile(np.arange(len(self)), 3)],
            np.r_[self.words.indices, keys],
            np.r_[self.words.data, np.ones(len(keys), np.float32)],
        )


def read_scene(model: Model, scene: Scene, types: Ints) -> Iterator[Features]:
    """The features of a scene's pairs, in order, a bounded number at a time."""
    for pairs in model.read(scene.window):
        yield _features(scene, pairs, types)


def _features(scene: Scene, pairs: Pairs, types: Ints) -> Features:
    spans = scene.window.spans[pairs.rows]
    forward = scene.forward[pairs.rows]
    start = np.minimum(spans[:, 1], spans[:, 3])
    stop = np.maximum(np.maximum(spans[:, 0], spans[:, 2]), start)
    starts, stops = scene.entity_spans.T
    between = (starts >= start[:, None]) & (stops <= stop[:, None])  # [pairs, entities]
    crossed = between.sum(axis=1)
    own = types[np.stack([scene.heads[pairs.rows], scene.tails[pairs.rows]], axis=1)]
    rivals = (between[:, None] & (own[..., None] == types[scene.entities])).any(axis=-1)
    apart = np.full(len(spans), np.log1p(scene.sentences_apart))
    layout = np.stack([forward, np.log1p(stop - start), np.log1p(crossed), crossed == 0, apart], 1)
    return Features(
        pairs.vectors,
        np.hstack([_LINKS * pairs.links, _LAYOUT * layout], dtype=np.float32),
        _words(scene.window.ids, start, stop, forward),
        own,
        rivals.astype(np.float32),
    )


def _words(ids: Ints, start: Ints, stop: Ints, forward: Any) -> sparse.csr_array:
    """The set of tokens between, at unit length, then the first and the last; each by order."""
    tokens, numbers = np.unique(ids, return_inverse=True)
    seen = np.zeros((len(ids) + 1, len(tokens)), dtype=np.int16)
    seen[1 + np.arange(len(ids)), numbers] = 1
    seen = seen.cumsum(axis=0, dtype=np.int16)
    rows, columns = np.nonzero(seen[stop] > seen[start])
    every = np.arange(len(start))
    # Entities that touch have the opening token in place of a first and a last word.
    first, last = (ids[np.where(stop > start, at, 0)] for at in (start, stop - 1))
    keys = np.r_[_WORD | tokens[columns] << 1, _FIRST_WORD | first << 1, _LAST_WORD | last << 1]
    values = np.r_[np.bincount(rows)[rows] ** -0.5, np.full(2 * len(every), _EDGES)]
    rows = np.r_[rows, every, every]
    entries = values.astype(np.float32), (rows, keys | forward[rows])
    return sparse.csr_array(entries, shape=(len(every), _KEYS))
