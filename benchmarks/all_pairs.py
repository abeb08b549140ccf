"""The all-pairs 5-shot benchmark: micro-F1, averaged over example files and then over tasks.

Each folder under TASKS holds ``examples-*.jsonl``, ``dev.jsonl`` and ``test.jsonl``.
"""

import argparse
import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import machine
import no_network

from relshot import Document, Extractor, RelationType, RelshotWarning, read, score
from relshot.runtime.loading import load_model
from relshot.text.passages import label_words


def untyped(documents: list[Document]) -> list[Document]:
    return [replace(d, entities=[replace(e, type=None) for e in d.entities]) for d in documents]


def positives(examples: list[Document], shots: int = 5) -> list[Document]:
    """As typed by hand: one pair a record, no other entity, no type and no counter-example."""
    seen: Counter[str] = Counter()
    records = []
    for example in untyped(examples):
        for head, relation, tail in example.edges():
            seen[relation.label] += 1
            if seen[relation.label] <= shots:
                records.append(
                    replace(example, entities=[head, tail], relations=[relation], complete=False)
                )
    return records


def labels_only(examples: list[Document]) -> list[RelationType]:
    labels = {relation.label for example in examples for relation in example.relations}
    return [RelationType(label, label_words(label)) for label in sorted(labels)]


def systems(model, variants: bool) -> dict:
    def run(documents, *given):
        return Extractor.fit(*given, model=model).extract(documents)

    found = {
        "relshot": lambda examples, documents: run(documents, examples),
        "no network": no_network.extract,
    }
    if variants:
        found |= {
            "relshot, no entity types": lambda e, d: run(untyped(d), untyped(e)),
            "relshot, five positives, no types": lambda e, d: run(untyped(d), positives(e)),
            "relshot, labels alone": lambda e, d: run(d, [], labels_only(e)),
        }
    return found


def measure(system, task: Path, split: str) -> float:
    gold = list(read(task / f"{split}.jsonl"))
    hidden = [replace(document, relations=None) for document in gold]
    files = sorted(task.glob("examples-*.jsonl"))
    return fmean(100 * score(gold, system(list(read(file)), hidden)).f1 for file in files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, metavar="TASKS")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model", type=Path, help="a trained model; default: the bundled one")
    parser.add_argument("--variants", action="store_true", help="also with poorer examples")
    arguments = parser.parse_args()
    tasks = sorted(path.parent for path in arguments.tasks.glob("*/examples-0.jsonl"))
    if not tasks:
        parser.error(f"{arguments.tasks} holds no folder with an examples-0.jsonl")
    warnings.simplefilter("ignore", RelshotWarning)
    print(f"F1 on {arguments.split}.jsonl; {machine.describe()}\n")
    print(f"| | {' | '.join(task.name for task in tasks)} | Mean |")
    print("|---" * (len(tasks) + 2) + "|")
    for name, system in systems(load_model(arguments.model), arguments.variants).items():
        row = [measure(system, task, arguments.split) for task in tasks]
        print(f"| {name} | {' | '.join(f'{f1:.1f}' for f1 in [*row, fmean(row)])} |", flush=True)


if __name__ == "__main__":
    main()
