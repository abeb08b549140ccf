"""Do scores mean what they say, and does a wanted precision come true?"""

import common
import numpy as np
from all_pairs import positives, untyped

from relshot import Extractor, read

LEAST, BINS, WANTED = 0.1, 9, (0.5, 0.7)


def judged(extractor, gold, documents, threshold=None) -> np.ndarray:
    """[edges, 2]: each edge's score, and whether it is right."""
    rows = []
    for truth, found in zip(gold, extractor.extract(documents, threshold=threshold), strict=True):
        right = {(r.head, r.tail, r.label) for r in truth.relations}
        rows += [(r.score, (r.head, r.tail, r.label) in right) for r in found.relations]
    return np.array(rows).reshape(-1, 2)


def calibration_error(edges: np.ndarray) -> float:
    """The mean gap between score and precision, over bins of equal width."""
    bins = ((edges[:, 0] - LEAST) / (1 - LEAST) * BINS).astype(int).clip(0, BINS - 1)
    return np.abs(np.bincount(bins, edges[:, 0] - edges[:, 1])).sum() / len(edges)


def main() -> None:
    arguments, tasks, model = common.start(common.parser(__doc__))
    table = {}
    for task in tasks:
        gold, files = list(read(task / f"{arguments.split}.jsonl")), common.example_files(task)[:3]
        for name, shown, documents in (
            ("Calibration error, points", files, gold),
            (
                "The same, five positives, no types",
                [positives(untyped(e)) for e in files],
                untyped(gold),
            ),
        ):
            runs = [judged(Extractor.fit(e, model=model), gold, documents, LEAST) for e in shown]
            table.setdefault(name, []).append(100 * calibration_error(np.vstack(runs)))
        for wanted in WANTED:
            runs = [
                judged(Extractor.fit(e, model=model, precision=wanted), gold, gold) for e in files
            ]
            name = f"Precision reached with `--precision {wanted}`"
            table.setdefault(name, []).append(100 * np.vstack(runs)[:, 1].mean())
    print(common.header(tasks))
    for name, figures in table.items():
        common.row(name, figures)


if __name__ == "__main__":
    main()
