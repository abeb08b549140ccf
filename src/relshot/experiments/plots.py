"""The papers' figures, drawn from stored results. Each takes the runs that ask for it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from relshot.errors import RelshotError
from relshot.evaluation.evaluator import Result
from relshot.experiments.results import WHOLE, Plot, Results


def _panels(count: int, size: tuple[float, float], **options: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(size[0] * count, size[1]), dpi=90, layout="constrained")
    return figure, figure.subplots(1, count, squeeze=False, **options)[0]


def _first_test(run: Results) -> str:
    return next(iter(run.results))


def _result(run: Results, variant: str, ways: int, shots: int) -> Result:
    found = run.find(_first_test(run), variant, ways, shots)
    if found is None:
        raise RelshotError(
            f"its plot needs a {ways}-way {shots}-shot result of {variant}", run.name
        )
    return found


def _name(variant: str) -> str:
    return "ensemble" if variant == WHOLE else variant


def separation(runs: Sequence[Results]) -> Figure:
    figure, panels = _panels(len(runs), (4.6, 3.6), sharey=True)
    for run, axes in zip(runs, panels, strict=True):
        history = run.training["history"]
        layers = np.array([record["separation"] for record in history]).T
        for number, values in enumerate(layers, 1):
            colour = colormaps["viridis_r"](number / len(layers))
            axes.plot([r["step"] for r in history], values, color=colour, label=f"layer {number}")
        axes.set(title=run.experiment.title, xlabel="training step")
    panels[0].set_ylabel("class separation of training relations")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", reverse=True)
    return figure


def beta(runs: Sequence[Results]) -> Figure:
    figure, (axes,) = _panels(1, (5, 3.4))
    by_beta = {run.training["config"]["method"]["beta"]: run for run in runs}
    results = [_result(by_beta[value], WHOLE, 10, 1) for value in sorted(by_beta)]
    axes.errorbar(
        [f"{value:g}" for value in sorted(by_beta)],
        [result.accuracy for result in results],
        [result.interval for result in results],
        marker="o",
        capsize=4,
    )
    axes.set(xlabel="β", ylabel=f"10-way 1-shot accuracy on {_first_test(runs[0])}, %")
    return figure


def relations(runs: Sequence[Results]) -> Figure:
    figure, panels = _panels(len(runs), (8.5, 5))
    for run, axes in zip(runs, panels, strict=True):
        variants = list(run.results[_first_test(run)])
        rows = [_result(run, variant, 5, 5).relations for variant in variants]
        values = np.array([list(row.values()) for row in rows])
        image = axes.imshow(values, cmap="Blues", aspect="auto")
        for (y, x), value in np.ndenumerate(values):
            colour = "white" if image.norm(value) > 0.55 else "black"
            axes.text(x, y, f"{value:.0f}", ha="center", va="center", color=colour)
        axes.set_xticks(range(values.shape[1]), rows[0])
        axes.set_yticks(range(len(rows)), map(_name, variants))
        axes.set_title("5-way 5-shot accuracy by test relation, %")
    return figure


def convergence(runs: Sequence[Results]) -> Figure:
    figure, (loss, accuracy) = _panels(2, (4.6, 3.4))
    for run in runs:
        history, title = run.training["history"], run.experiment.title
        steps = [record["step"] for record in history]
        loss.plot(steps[1:], [record["losses"]["model"] for record in history[1:]], label=title)
        accuracy.plot(steps, [record["accuracy"] for record in history], label=title)
    loss.set(xlabel="training step", ylabel="training loss")
    accuracy.set(xlabel="training step", ylabel="accuracy on held-out relations, %")
    loss.legend()
    return figure


def radar(runs: Sequence[Results]) -> Figure:
    """Above, each split by setting (Figure 3). Below, some settings by split (Figure 4)."""
    test = _first_test(runs[0])
    variants, settings = list(runs[0].results[test]), runs[0].experiment.tests[test].settings
    scores = np.array(
        [[[_result(run, v, *s).accuracy for s in settings] for run in runs] for v in variants]
    )
    titles, names = [run.experiment.title for run in runs], [f"{n}w {k}s" for n, k in settings]
    shown = [number for number, (_, shots) in enumerate(settings) if shots <= 5]
    figure = Figure(figsize=(3.3 * max(len(runs), len(shown)), 7), dpi=90, layout="constrained")
    above, below = figure.subfigures(2, squeeze=False)[:, 0]
    for row, panels in (
        (above, [(title, names, scores[:, n]) for n, title in enumerate(titles)]),
        (below, [(names[n], titles, scores[:, :, n]) for n in shown]),
    ):
        grid = row.subplots(1, len(panels), squeeze=False, subplot_kw={"projection": "polar"})[0]
        for axes, (title, spokes, lines) in zip(grid, panels, strict=True):
            _spider(axes, title, spokes, dict(zip(map(_name, variants), lines, strict=True)))
    handles = grid[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside lower center", ncols=len(variants))
    return figure


def _spider(axes: Any, title: str, spokes: list[str], lines: dict[str, np.ndarray]) -> None:
    angles = np.linspace(0, 2 * np.pi, len(spokes) + 1)
    for name, values in lines.items():
        axes.plot(angles, [*values, values[0]], label=name, linewidth=1.2)
    every = np.concatenate(list(lines.values()))
    low, high = 10 * np.floor(every.min() / 10 - 0.5), 5 * np.ceil(every.max() / 5)
    axes.set(title=title, ylim=(low, high), yticks=np.arange(low + 10, high + 1, 10))
    axes.set_theta_offset(np.pi / 2 + np.pi / len(spokes))
    axes.set_xticks(angles[:-1], spokes)
    axes.tick_params(labelsize=8)


PLOTS: dict[Plot, tuple[Callable[[Sequence[Results]], Figure], str]] = {
    "separation": (separation, "Class separation in each layer during training"),
    "beta": (beta, "Accuracy by the aligner's weight β"),
    "relations": (relations, "Accuracy by relation"),
    "convergence": (convergence, "Convergence with and without feature attention"),
    "radar": (radar, "Accuracy over random splits (w: ways, s: shots)"),
}
