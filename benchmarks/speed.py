"""relshot beside its bare encoder, SetFit and BERT-base, on the tasks' test files (Linux).

The peers are slow, so they are timed on a seeded sample, and scaled by the number of pairs.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import metadata
from pathlib import Path
from statistics import fmean, median

import machine
from packaging.requirements import Requirement

from relshot import Extractor, read, score, write
from relshot.parallel import cores
from relshot.runtime.loading import BUNDLED, load_model

LAUNCHER = """
import os, subprocess, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stderr=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6)
sys.exit(bool(status))
"""
"""A child's peak memory starts at its parent's, so a small process stands between."""


def python(*arguments: object) -> tuple[float, float, str]:
    """Seconds, peak resident megabytes, and the last line printed."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    *printed, figures = subprocess.check_output(command, text=True).splitlines()
    return *map(float, figures.split()), "".join(printed[-1:])


def run(*arguments: object) -> tuple[float, float]:
    return python("-m", "relshot", *arguments)[:2]


def installed_megabytes(*names: str) -> float:
    """Of these distributions and all that they require."""
    files, todo, seen = set(), list(names), set()
    while todo:
        found = metadata.distribution(todo.pop())
        if found.name not in seen:
            seen.add(found.name)
            files |= {Path(file.locate()) for file in found.files if file.suffix != ".pyc"}
            needs = map(Requirement, found.requires or ())
            todo += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    files |= set(BUNDLED.iterdir()) if "relshot" in names else set()
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def bare(task: Path) -> dict:
    """The sentences that hold a pair, tokenised beforehand, on every core."""
    model = load_model()
    documents = [d for d in read(task / "test.jsonl") if len(d.entities) > 1]
    ids = [model.tokenizer(document.text).wrapped() for document in documents]
    times = []
    with ThreadPoolExecutor(cores()) as pool:
        for _ in range(3):
            began = time.perf_counter()
            for _ in pool.map(model.states, ids):
                pass
            times.append(time.perf_counter() - began)
    return {"seconds": median(times)}


def own(task: Path, folder: Path, sample: int, model: Path | None = None) -> dict:
    """The command, from file to file. Its time on a one-sentence file counts as its start-up."""
    test, examples = task / "test.jsonl", list(read(task / "examples-0.jsonl"))
    began = time.perf_counter()
    extractor = Extractor.fit(examples, model=model)
    fit = time.perf_counter() - began
    extractor.save(folder / "saved")
    gold = list(read(test))
    write([next(d for d in gold if len(d.entities) > 1)], folder / "one.jsonl")
    options = "--model", folder / "saved", "-o", folder / "out.jsonl"
    start = median(run("extract", folder / "one.jsonl", *options)[0] for _ in range(3))
    seconds, peak = run("extract", test, test, test, *options)
    gold = random.Random(0).sample(gold, sample)
    f1 = 100 * score(gold, extractor.extract(gold)).f1
    return {"seconds": (seconds - start) / 3, "fit": fit, "start": start, "peak": peak, "f1": f1}


def peer(name: str, task: Path, steps: int, sample: int) -> dict:
    _, peak, printed = python(Path(__file__).with_name("peers.py"), name, task, steps, sample)
    return json.loads(printed) | {"peak": peak}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, metavar="TASKS")
    parser.add_argument("--sentences", type=int, default=40, help="a task, for SetFit and for F1")
    parser.add_argument("--pairs", type=int, default=64, help="a task, for BERT-base")
    parser.add_argument("--setfit-steps", type=int, default=10)
    parser.add_argument("--fast", type=Path, help="another trained model, for one more row")
    parser.add_argument("--no-peers", action="store_true")
    given = parser.parse_args()
    tasks = sorted(path.parent for path in given.tasks.glob("*/examples-0.jsonl"))
    sentences = sum(len(list(read(task / "test.jsonl"))) for task in tasks)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    print(f"{sentences:,} sentences; {machine.describe()}\n")
    print("| | Sentences a second | Fit, s | Start-up, s | Peak memory, MB | Install, MB | F1 |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        systems = [
            ("Bare encoder", bare, ()),
            ("relshot", lambda task: own(task, Path(folder), given.sentences), ["relshot"]),
            (
                "SetFit",
                lambda t: peer("setfit", t, given.setfit_steps, given.sentences),
                ["setfit"],
            ),
            (
                "BERT-base",
                lambda task: peer("bert", task, 0, given.pairs),
                ["torch", "transformers"],
            ),
        ]
        systems = systems[: 2 if given.no_peers else None]
        if given.fast:
            fast = partial(own, folder=Path(folder), sample=given.sentences, model=given.fast)
            systems.insert(2, ("relshot, fast model", fast, ()))
        for name, measure, packages in systems:
            runs = [measure(task) for task in tasks]

            def cell(key, combine, digits, runs=runs):
                return f"{combine(r[key] for r in runs):,.{digits}f}" if key in runs[0] else ""

            cells = [
                f"{sentences / sum(r['seconds'] for r in runs):.1f}",
                *(cell("fit", fmean, 1), cell("start", fmean, 2), cell("peak", max, 0)),
                f"{installed_megabytes(*packages):,.0f}" if packages else "",
                cell("f1", fmean, 1),
            ]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
