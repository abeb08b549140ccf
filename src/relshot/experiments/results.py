"""What an experiment asks for, and its stored results."""

from pathlib import Path
from typing import Any, Literal

import msgspec

from relshot.errors import RelshotError
from relshot.evaluation.evaluator import Result
from relshot.settings import Count, Natural, Rate, Settings, Several
from relshot.storage import atomic_file, dump_manifest, parse_manifest

VERSION = 1
WHOLE = "whole"
"""The variant that is the model as it was trained."""

Plot = Literal["separation", "beta", "relations", "convergence", "radar"]


class Test(Settings, frozen=True):
    files: list[str]
    settings: list[tuple[Count, Natural]]
    """Ways and shots."""
    relations: list[str] = []
    instances: Count | None = None
    episodes: Several = 10_000
    first: list[Several] = []
    """For a slow method: how many of the episodes it answers, in each setting."""
    none_rate: Rate = 0.0
    variants: tuple[str, ...] = (WHOLE,)


class Experiment(Settings, frozen=True):
    title: str
    tests: dict[str, Test]
    plots: list[Plot] = []
    published: dict[str, dict[str, list[float | None]]] = {}
    """The paper's figures by test and variant, in the order of the test's settings."""


class Results(msgspec.Struct):
    name: str
    group: str
    short: bool
    experiment: Experiment
    training: dict[str, Any]
    """As in the model's manifest."""
    results: dict[str, dict[str, list[Result]]]
    """By test and variant, in the order of the test's settings."""

    def find(self, test: str, variant: str, ways: int, shots: int) -> Result | None:
        found = self.results.get(test, {}).get(variant, [])
        return next((r for r in found if (r.plan.ways, r.plan.shots) == (ways, shots)), None)


def write(results: Results, path: Path) -> None:
    with atomic_file(path) as draft:
        text = dump_manifest("results", VERSION, results)
        draft.write_bytes(msgspec.json.format(text.encode(), indent=0) + b"\n")


def read(path: Path) -> Results:
    return parse_manifest(path.read_bytes(), "results", VERSION, Results, path)


def read_all(folder: Path) -> list[Results]:
    found = [read(path) for path in sorted(folder.glob("*.json"))]
    if not found:
        raise RelshotError("holds no results; `relshot reproduce` writes them", folder)
    return found
