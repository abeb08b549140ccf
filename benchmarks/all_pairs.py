"""The all-pairs 5-shot benchmark: micro-F1, averaged over example files and then over tasks.

Each folder under TASKS holds ``examples-*.jsonl``, ``dev.jsonl`` and ``test.jsonl``.
"""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import common
import no_network

from relshot import Document, Extractor, RelationType, read, score
from relshot.text.passages import label_words


def untyped(documents: list[Document]) -> list[Document]:
    return [replace(d, entities=[replace(e, type=None) for e in d.entities]) for d in documents]


def positives(examples: list[Document], shots: int = 5) -> list[Document]:
    """As typed by hand: one pair a record, no other entity and no counter-example."""
    seen: Counter[str] = Counter()
    records = []
    for example in examples:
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
        floats = common.remembering(model.on("cpu-float"))
        found |= {
            "relshot, floating point": lambda e, d: Extractor.fit(e, model=floats).extract(d),
            "relshot, no entity types": lambda e, d: run(untyped(d), untyped(e)),
            "relshot, five positives": lambda e, d: run(d, positives(e)),
            "relshot, five positives, no types": lambda e, d: run(
                untyped(d), positives(untyped(e))
            ),
        }
    return found


def measure(system, task: Path, split: str, draws=common.example_files) -> float:
    gold = list(read(task / f"{split}.jsonl"))
    hidden = [replace(document, relations=None) for document in gold]
    return fmean(100 * score(gold, system(examples, hidden)).f1 for examples in draws(task))


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--variants", action="store_true", help="also with poorer examples")
    arguments, tasks, model = common.start(parser)
    print(common.header(tasks))
    for name, system in systems(model, arguments.variants).items():
        common.row(name, [measure(system, task, arguments.split) for task in tasks])


if __name__ == "__main__":
    main()
