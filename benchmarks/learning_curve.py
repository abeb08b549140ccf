"""All-pairs F1 against the number of examples of each relation, drawn from each task's pool."""

import random
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import fmean

import common
from all_pairs import labels_only, measure

from relshot import Document, Extractor, read

SHOTS = 1, 5, 10, 20, 50


def draw(task: Path, shots: int, seeds: int) -> list[list[Document]]:
    """Whole sentences, while they hold a relation that is short of examples and the pool lasts."""
    draws = []
    scored = {d.text for split in ("dev", "test") for d in read(task / f"{split}.jsonl")}
    for seed in range(seeds):
        pool, seen = [d for d in read(task / "pool.jsonl") if d.text not in scored], Counter()
        random.Random(seed).shuffle(pool)
        draws.append([])
        for document in pool:
            if any(seen[relation.label] < shots for relation in document.relations):
                draws[-1].append(document)
                seen.update(relation.label for relation in document.relations)
    return draws


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=2)
    arguments, tasks, model = common.start(parser)
    print(common.header(tasks))
    for shots in (0, *SHOTS):

        def system(examples, documents, shots=shots):
            given = (examples,) if shots else ([], labels_only(examples))
            return Extractor.fit(*given, model=model).extract(documents)

        draws = partial(draw, shots=max(1, shots), seeds=arguments.seeds if shots else 1)
        sentences = fmean(len(drawn) for task in tasks for drawn in draws(task))
        name = f"{shots} ({sentences:.0f} sentences)" if shots else "0 (labels alone)"
        common.row(name, [measure(system, task, arguments.split, draws) for task in tasks])


if __name__ == "__main__":
    main()
