"""Labelled instances, and seeded episodes over them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from relshot.documents import Document
from relshot.errors import RelshotError
from relshot.formats import fewrel, jsonl
from relshot.storage import PathLike
from relshot.text.passages import Passage, description_text, pair_spans
from relshot.text.windows import Ints


@dataclass(frozen=True)
class Split:
    """The instances of each relation, each a passage with one pair, and its description."""

    instances: dict[str, list[Passage]]
    descriptions: dict[str, str]
    described: int = 0
    """How many relations have more of a description than their label."""

    @classmethod
    def of(cls, documents: Iterable[Document], names: Mapping[str, tuple[str, str]]) -> "Split":
        """A relation missing from ``names`` is described by the words of its label."""
        found: dict[str, list[Passage]] = {}
        for document in documents:
            for head, relation, tail in document.edges():
                passage = Passage(document.text, [pair_spans(head.span, tail.span)], document.where)
                found.setdefault(relation.label, []).append(passage)
        return cls(
            dict(sorted(found.items())),
            {label: description_text(*names.get(label, (label, ""))) for label in sorted(found)},
            len(found.keys() & names.keys()),
        )


def read_split(path: PathLike, descriptions: PathLike | None = None) -> Split:
    """FewRel JSON, or JSONL documents. Descriptions default to ``pid2name.json`` beside it."""
    beside = Path(path).with_name("pid2name.json")
    descriptions = descriptions or (beside if beside.is_file() else None)
    format = jsonl if ".jsonl" in Path(path).name.lower() else fewrel
    return Split.of(
        format.read(path), fewrel.read_descriptions(descriptions) if descriptions else {}
    )


class Episodes(NamedTuple):
    """Relations are numbered in the split's order, and instances through all its relations."""

    relations: Ints
    """[episodes, n_way]."""
    support: Ints
    """[episodes, n_way, n_shot]."""
    queries: Ints
    """[episodes, n_way]: one for each relation."""


def sample(split: Split, n_way: int, n_shot: int, n_episodes: int, seed: int) -> Episodes:
    """The episodes depend on the split's sizes and the seed alone, so all methods share them."""
    sizes = np.array([len(instances) for instances in split.instances.values()], dtype=np.int64)
    if n_way < 2 or n_shot < 0 or n_episodes < 2 or seed < 0:
        raise RelshotError("ways and episodes must be 2 or more; shots and the seed, 0 or more")
    if n_way > len(sizes):
        raise RelshotError(f"{n_way}-way episodes need {n_way} relations; there are {len(sizes)}")
    if sizes.min() <= n_shot:
        label = list(split.instances)[int(sizes.argmin())]
        raise RelshotError(
            f"{n_shot}-shot episodes need {n_shot + 1} instances of each relation; "
            f"{label!r} has {sizes.min()}"
        )
    random = np.random.default_rng(seed)
    firsts = sizes.cumsum() - sizes
    relations = random.random((n_episodes, len(sizes))).argsort(axis=1)[:, :n_way]
    drawn = np.array(
        [firsts[r] + random.choice(sizes[r], n_shot + 1, replace=False) for r in relations.flat]
    ).reshape(n_episodes, n_way, n_shot + 1)
    return Episodes(relations, drawn[..., 1:], drawn[..., 0])
