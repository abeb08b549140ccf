"""Labelled instances, and seeded episodes over them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from relshot.documents import Document
from relshot.errors import RelshotError
from relshot.formats import fewrel, jsonl
from relshot.storage import PathLike
from relshot.text.passages import Passage, description_text, pair_spans
from relshot.text.windows import Ints

Names = Mapping[str, tuple[str, str]]
"""The name and the description of each label."""


@dataclass(frozen=True)
class Split:
    """The instances of each relation, each a passage with one pair."""

    instances: dict[str, list[Passage]]
    names: Names

    @classmethod
    def of(cls, documents: Iterable[Document], names: Names) -> "Split":
        found: dict[str, list[Passage]] = {}
        for document in documents:
            for head, relation, tail in document.edges():
                passage = Passage(document.text, [pair_spans(head.span, tail.span)], document.where)
                found.setdefault(relation.label, []).append(passage)
        return cls(dict(sorted(found.items())), names)

    def only(self, labels: Collection[str] = (), instances: int | None = None) -> "Split":
        """Some of the relations, or all if none is named, each with its first instances."""
        for label in sorted(set(labels) - set(self.instances)):
            raise RelshotError(f"the data has no relation {label!r}")
        kept = sorted(labels) or self.instances
        return replace(self, instances={label: self.instances[label][:instances] for label in kept})

    @property
    def descriptions(self) -> list[str]:
        return [describe(label, self.names) for label in self.instances]


def describe(label: str, names: Names) -> str:
    """A relation that has no name is described by the words of its label."""
    return description_text(*names.get(label, (label, "")))


def read_names(data: PathLike, descriptions: PathLike | None) -> Names:
    """The descriptions default to ``pid2name.json`` beside the data."""
    beside = Path(data).with_name("pid2name.json")
    descriptions = descriptions or (beside if beside.is_file() else None)
    return fewrel.read_descriptions(descriptions) if descriptions else {}


def read_split(paths: Sequence[PathLike], descriptions: PathLike | None = None) -> Split:
    """From FewRel JSON, or JSONL documents."""
    documents = (
        document
        for path in paths
        for document in (jsonl if ".jsonl" in Path(path).name.lower() else fewrel).read(path)
    )
    return Split.of(documents, read_names(paths[0], descriptions))


@dataclass(frozen=True)
class Plan:
    ways: int
    shots: int
    episodes: int = 10_000
    none_rate: float = 0.0
    """The share of queries that come from relations outside their episode."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.ways < 1 or self.episodes < 2 or self.shots < 0 or self.seed < 0:
            raise RelshotError("ways start at 1, episodes at 2, and shots and seeds at 0")
        if not 0 <= self.none_rate <= 1:
            raise RelshotError(f"a none rate lies between 0 and 1, not at {self.none_rate}")


class Episodes(NamedTuple):
    """Relations are numbered in the split's order, and instances through all its relations."""

    relations: Ints
    """[episodes, n_way]."""
    support: Ints
    """[episodes, n_way, n_shot]."""
    queries: Ints
    """[episodes, queries]."""
    answers: Ints
    """[episodes, queries]: a place in the episode's relations, or ``n_way`` for none."""


def sample(split: Split, plan: Plan) -> Episodes:
    """One query for each relation; at the none rate, one from outside takes its place.

    The episodes depend on the split's sizes and the plan alone, so all methods share them.
    """
    sizes = np.array([len(instances) for instances in split.instances.values()], dtype=np.int64)
    needed = plan.ways + bool(plan.none_rate)
    if needed > len(sizes):
        raise RelshotError(f"these episodes need {needed} relations; the data has {len(sizes)}")
    if sizes.min() <= plan.shots:
        label = list(split.instances)[int(sizes.argmin())]
        raise RelshotError(
            f"{plan.shots}-shot episodes need {plan.shots + 1} instances of each relation; "
            f"{label!r} has {sizes.min()}"
        )
    random = np.random.default_rng(plan.seed)
    firsts = sizes.cumsum() - sizes
    order = random.random((plan.episodes, len(sizes))).argsort(axis=1)
    relations = order[:, : plan.ways]
    drawn = firsts[relations, None] + _distinct(random, sizes[relations], plan.shots + 1)
    queries, answers = drawn[..., 0], np.broadcast_to(np.arange(plan.ways), relations.shape)
    if plan.none_rate:
        outside = np.take_along_axis(
            order, random.integers(plan.ways, len(sizes), answers.shape), 1
        )
        none = random.random(answers.shape) < plan.none_rate
        queries = np.where(none, firsts[outside] + random.integers(sizes[outside]), queries)
        answers = np.where(none, plan.ways, answers)
    return Episodes(relations, drawn[..., 1:], queries, answers)


def _distinct(random: np.random.Generator, sizes: Ints, count: int) -> Ints:
    """[..., count]: for each size, numbers below it, drawn without replacement."""
    drawn = np.zeros((*sizes.shape, count), dtype=np.int64)
    for place in range(count):
        number = random.integers(sizes - place)
        for taken in np.moveaxis(np.sort(drawn[..., :place]), -1, 0):
            number += number >= taken
        drawn[..., place] = number
    return drawn
