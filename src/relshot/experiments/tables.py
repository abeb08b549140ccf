"""Stored results as Markdown tables."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from relshot.evaluation.evaluator import Result
from relshot.experiments.results import WHOLE, Results


def ordered(runs: Iterable[Results]) -> list[Results]:
    """Full schedules first, then the runs that the paper reports, best first."""

    def key(run: Results) -> tuple[bool, float, str]:
        firsts = [row[0] or 0 for t in run.experiment.published.values() for row in t.values()]
        return run.short, -max(firsts, default=0), run.experiment.title

    return sorted(runs, key=key)


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '&#124;') for c in line)} |" for line in lines)


def accuracies(runs: Sequence[Results], test: str) -> str:
    """A row for each run and variant, and a column for each setting."""
    runs = [run for run in runs if test in run.results]
    settings = sorted({s for run in runs for s in run.experiment.tests[test].settings})
    rows = []
    for run in runs:
        own = run.experiment.tests[test].settings
        for variant in run.results[test]:
            published = dict(
                zip(own, run.experiment.published.get(test, {}).get(variant, []), strict=False)
            )
            cells = [_cell(run.find(test, variant, *s), published.get(s)) for s in settings]
            title = run.experiment.title + ("" if variant == WHOLE else f": {variant}")
            rows.append([title, "short" if run.short else "full", *cells])
    columns = [f"{ways}-way {shots}-shot" for ways, shots in settings]
    sizes = "; ".join(dict.fromkeys(_sizes(runs, test)))
    for run in runs:
        if first := run.experiment.tests[test].first:
            counts = ", ".join(f"{count:,}" for count in first)
            sizes += (
                f". {run.experiment.title} is slow, and answers only the first {counts} of them"
            )
    return f"{sizes}.\n\n{_table(['Model', 'Schedule', *columns], rows)}"


def _cell(result: Result | None, published: float | None) -> str:
    if result is None:
        return ""
    return f"{result.accuracy:.1f} ± {result.interval:.1f}" + (
        f" *({published:.2f})*" if published else ""
    )


def _sizes(runs: Sequence[Results], name: str) -> Iterator[str]:
    for test in (run.experiment.tests[name] for run in runs):
        instances = f"the first {test.instances}" if test.instances else "all"
        none = f", {test.none_rate:.0%} none of the above" if test.none_rate else ""
        yield f"{test.episodes:,} episodes over {instances} instances of each relation{none}"


def budgets(runs: Sequence[Results]) -> str:
    rows = []
    for run in runs:
        training = run.training
        method = training["config"]["method"]
        words = method.get("words") or {}
        encoder = words.get("glove") or words.get("transformer") or method["encoder"]["name"]
        rows.append(
            [
                f"`{run.name}`",
                run.experiment.title,
                encoder.rpartition("/")[2],
                f"{training['config']['steps']:,}",
                f"{training['sentences']:,}",
                _held_out(training),
                f"{training['minutes']}",
                f"{training['hardware']}, {training['precision']}",
            ]
        )
    headers = ["Run", "Model", "Encoder", "Steps", "Sentences", "Held-out accuracy", "Minutes"]
    return _table([*headers, "Hardware"], rows)


def _held_out(training: dict[str, Any]) -> str:
    """At the start, and at the checkpoint that was chosen."""
    found = {record["step"]: record["accuracy"] for record in training["history"]}
    return "" if found[0] is None else f"{found[0]:.1f} → {found[training['exported_step']]:.1f}"
