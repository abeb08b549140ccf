"""The evidence about a pair: its vector, its types, its layout, and the words between.

The scales set how freely a classifier may use each part. They were chosen on development sets.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np

from relshot.adaptation.interface import Floats
from relshot.documents import Document
from relshot.extraction.ties import Ties
from relshot.runtime.model import Model, Pairs
from relshot.text.candidates import Scene
from relshot.text.windows import Ints

VECTOR, LINKS, LAYOUT, WORDS, EDGES, TYPES = 2.5, 0.12, 0.7, 1.0, 0.5, 0.8
_WORD, _FIRST_WORD, _LAST_WORD, _HEAD_TYPE, _TAIL_TYPE, _TYPE_PAIR = (k << 56 for k in range(6))
_USUAL_LINKS = 218
"""A model with more links has them scaled down, so that together they weigh the same."""
_TYPE_BITS = 28
NO_TYPE = 0


@lru_cache(4096)
def type_code(type: str | None) -> int:
    """A type as a number that is the same in every process. Letter case does not matter."""
    return 1 + zlib.crc32(type.casefold().encode()) % (2**_TYPE_BITS - 1) if type else NO_TYPE


def type_codes(document: Document) -> Ints:
    return np.array([type_code(entity.type) for entity in document.entities], dtype=np.int64)


@dataclass(frozen=True)
class Features:
    """One row per pair, but for the words."""

    vectors: Floats
    measures: Floats
    """The encoder's attention between the two entities, and their layout."""
    types: Ints
    """[pairs, 2]: the codes of the head's and the tail's type."""
    rivals: Floats
    """[pairs, 2]: an entity of the head's (or the tail's) type lies between the two."""
    apart: Floats
    """As in `Ties`."""
    edges: Ints
    """[pairs, 2]: the keys of the first and the last token between the two."""
    counts: Ints
    words: Ints
    """The keys of the distinct tokens between, pair after pair; ``counts`` of each pair's.

    A key has the kind of a feature in its high bits, and a token and an order below.
    """

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def units(self) -> Floats:
        """The vectors at unit length."""
        lengths = np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors)).clip(min=1e-9)
        return np.asarray(self.vectors / lengths[:, None])

    def take(self, rows: Any) -> "Features":
        counts, ends = self.counts[rows], self.counts.cumsum()[rows]
        words = self.words[(ends - counts.cumsum()).repeat(counts) + np.arange(counts.sum())]
        return Features(*(getattr(self, field.name)[rows] for field in fields(self)[:-1]), words)  # type: ignore[call-arg]

    @classmethod
    def join(cls, parts: Sequence["Features"]) -> "Features":
        return cls(
            *(np.concatenate([getattr(p, field.name) for p in parts]) for field in fields(cls))
        )

    def dense(self, typed: bool) -> Floats:
        """The vector comes first."""
        same = self.types[:, :1] == self.types[:, 1:]
        of_types = [LAYOUT * self.rivals, TYPES * same] if typed else []
        return np.hstack([VECTOR * self.units, self.measures, *of_types], dtype=np.float32)

    def keyed(self, typed: bool) -> tuple[Ints, Ints, Floats]:
        """The sparse features, as rows, keys and values. The words between have unit length."""
        head, tail = self.types.T
        types = [_HEAD_TYPE | head, _TAIL_TYPE | tail, _TYPE_PAIR | head << _TYPE_BITS | tail]
        single = [*self.edges.T, *(types if typed else ())]
        sizes = np.repeat([EDGES, EDGES, TYPES, TYPES, TYPES][: len(single)], len(self))
        every = np.arange(len(self))
        return (
            np.concatenate([every.repeat(self.counts), *[every] * len(single)]),
            np.concatenate([self.words, *single]),
            np.concatenate(
                [WORDS * self.counts.repeat(self.counts) ** -0.5, sizes], dtype=np.float32
            ),
        )


def read_scene(model: Model, scene: Scene, types: Ints, ties: Ties) -> Iterator[Features]:
    """The features of a scene's pairs, in order, a bounded number at a time."""
    for pairs in model.read(scene.window):
        yield _features(scene, pairs, types, ties.apart[pairs.rows])


def _features(scene: Scene, pairs: Pairs, types: Ints, apart: Floats) -> Features:
    spans, ids = scene.window.spans[pairs.rows], scene.window.ids
    forward = scene.forward[pairs.rows]
    start = np.minimum(spans[:, 1], spans[:, 3])[:, None]
    stop = np.maximum(np.maximum(spans[:, 0], spans[:, 2])[:, None], start)
    between = (scene.entity_spans[:, 0] >= start) & (scene.entity_spans[:, 1] <= stop)
    kinds = types[scene.entities]
    own = kinds[scene.places[:, pairs.rows].T]
    rivals = (between[:, None] & (own[..., None] == kinds)).any(axis=-1)

    links = pairs.links.shape[1]
    measures = np.empty((len(spans), links + 5), np.float32)
    measures[:, :links] = LINKS * min(1, _USUAL_LINKS / max(1, links)) ** 0.5 * pairs.links
    crossed = between.sum(axis=1)
    layout = forward, np.log1p(stop - start)[:, 0], np.log1p(crossed), crossed == 0
    measures.T[links:-1], measures[:, -1] = layout, np.log1p(scene.sentences_apart)
    measures[:, links:] *= LAYOUT

    # A token counts where it first stands between the two.
    at = np.arange(len(ids))
    before = np.where((ids[:, None] == ids) & (at[:, None] > at), at, -1).max(axis=1)
    counted = (at >= start) & (at < stop) & (before < start)
    words = (_WORD | ids << 1 | forward[:, None])[counted]
    # Entities that touch have the opening token in place of a first and a last word.
    ends = ids[np.hstack([start, stop - 1]) * (stop > start)]
    edges = ends << 1 | forward[:, None] | np.array([_FIRST_WORD, _LAST_WORD])
    return Features(
        pairs.vectors, measures, own, rivals.astype(np.float32), apart, edges, counted.sum(1), words
    )
