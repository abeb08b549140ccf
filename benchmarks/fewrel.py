"""A model's accuracy on FewRel's validation sets, and what its episodes cost beside encoding."""

import argparse
import time
from pathlib import Path

import machine
import numpy as np

from relshot.evaluation.episodes import Plan, read_split
from relshot.evaluation.evaluator import SplitEvaluator
from relshot.formats.files import gzipped_or_not
from relshot.runtime.loading import load_model

SETS = ["val_wiki", "val_pubmed", "val_semeval", "val_nyt"]
PLANS = {
    "5-way 0-shot": Plan(5, 0),
    "5-way 1-shot": Plan(5, 1),
    "5-way 5-shot": Plan(5, 5),
    "10-way 1-shot": Plan(10, 1),
    "10-way 5-shot": Plan(10, 5),
    "5-way 1-shot, half none": Plan(5, 1, none_rate=0.5),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FEWREL")
    parser.add_argument("--model", type=Path, help="a trained model; default: the bundled one")
    parser.add_argument("--sets", nargs="+", default=SETS)
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    plans = {name: plan for name, plan in PLANS.items() if plan.shots or model.describes}
    print(f"10,000 episodes; {machine.describe()}\n")
    print(f"| | {' | '.join(plans)} |\n{'|---' * (len(plans) + 1)}|")
    for name in arguments.sets:
        split = read_split([gzipped_or_not(arguments.folder / f"{name}.json")])
        evaluator, times = SplitEvaluator(model, split), [time.perf_counter()]
        evaluator.encode(np.arange(sum(map(len, split.instances.values()))))
        times.append(time.perf_counter())
        cells = []
        for plan in plans.values():
            result = evaluator.run(plan)
            times.append(time.perf_counter())
            cells.append(f"{result.accuracy:.1f} ± {result.interval:.1f}")
        print(f"| {name} | {' | '.join(cells)} |")
        encoding, *seconds = (f"{part:.1f}" for part in np.diff(times))
        print(f"| seconds (encoding: {encoding}) | {' | '.join(seconds)} |", flush=True)


if __name__ == "__main__":
    main()
