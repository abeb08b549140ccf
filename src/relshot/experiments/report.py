"""One page of tables and plots from a folder of results."""

from itertools import groupby
from pathlib import Path

from relshot.errors import RelshotError
from relshot.experiments import results, tables
from relshot.experiments.plots import PLOTS
from relshot.storage import atomic_file

_MARK = "<!-- Written by `relshot report`. -->"
_OPENING = f"""{_MARK}
# Results of the papers' experiments

Accuracy in percent, with the 95% interval over episodes. The interval leaves out the luck of the
training seed. A paper's own figure follows in *(brackets)*. Each section ends with what its runs
were trained on: a short schedule is a small fraction of the paper's. Held-out accuracy is on the
relations that choose the checkpoint: before the first step, and at the checkpoint chosen.

Data: FewRel (Han et al., 2018) and FewRel 2.0 (Gao et al., 2019)."""


def write_report(source: Path, folder: Path) -> list[Path]:
    """The files written, the page last. It opens with the results' ``NOTES.md``, if any."""
    page = folder / "README.md"
    if page.exists() and not page.read_bytes().startswith(_MARK.encode()):
        raise RelshotError("is not a report, and would be lost; choose another folder", page)
    notes = [path.read_text("utf-8").strip() for path in source.glob("NOTES.md")]
    parts, written = [_OPENING, *notes], []
    every = sorted(results.read_all(source), key=lambda run: run.group)
    for group, members in groupby(every, lambda run: run.group):
        runs = tables.ordered(members)
        parts.append(f"## `configs/{group}`")
        for test in dict.fromkeys(test for run in runs for test in run.results):
            parts += [f"### On {test}", tables.accuracies(runs, test)]
        for name, (draw, caption) in PLOTS.items():
            for short, schedule in ((False, "full"), (True, "short")):
                chosen = [r for r in runs if name in r.experiment.plots and r.short == short]
                if chosen:
                    written.append(folder / f"{Path(group).name}-{name}-{schedule}.png")
                    with atomic_file(written[-1]) as draft:
                        draw(chosen).savefig(draft, format="png")
                    parts += [
                        f"### {caption}, {schedule} schedule",
                        f"![{caption}]({written[-1].name})",
                    ]
        parts += ["### Training budgets", tables.budgets(runs)]
    with atomic_file(page) as draft:
        draft.write_text("\n\n".join(parts) + "\n", "utf-8")
    return [*written, page]
