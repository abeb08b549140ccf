"""Time and peak memory of `relshot fit` and `relshot extract`, each as a whole process (Linux)."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import machine


def run(*arguments: object) -> tuple[float, float]:
    """Seconds, and peak resident megabytes."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "relshot", *map(str, arguments)]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6


def lines(path: Path) -> int:
    return len(path.read_bytes().splitlines())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, metavar="TASKS")
    parser.add_argument("--repeats", type=int, default=3, help="of fit; the median is shown")
    arguments = parser.parse_args()
    print(f"{machine.describe()}\n")
    print("| Task | Examples | `fit`, s | Documents | `extract --examples`, s | Peak memory, MB |")
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for examples in sorted(arguments.tasks.glob("*/examples-0.jsonl")):
            test = examples.with_name("test.jsonl")
            fit = median(
                run("fit", examples, "-o", f"{folder}/saved")[0] for _ in range(arguments.repeats)
            )
            seconds, peak = run("extract", test, "--examples", examples, "-o", f"{folder}/out")
            cells = lines(examples), f"{fit:.1f}", lines(test), f"{seconds:.1f}", f"{peak:.0f}"
            print(f"| {examples.parent.name} | {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
