"""Does reviewing pay? Each task's pool is reviewed, with its gold labels giving the answers.

A review starts from one of the example files. F1 is on the held-out split.
"""

import random
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import common
import numpy as np

from relshot import RelationType, read, score
from relshot.documents import NONE
from relshot.review import views
from relshot.review.session import Session
from relshot.review.store import Store

STOPS = 0, 25, 50, 100


def opened(examples, pool, model) -> Session:
    store = Store(":memory:")
    labels = {edge.label for document in (*examples, *pool) for edge in document.relations}
    store.add_relations(RelationType(label) for label in labels)
    store.add_documents(examples, "examples")
    store.add_documents(replace(document, relations=None) for document in pool)
    return Session(store, model)


def truth(document, start, head, tail, proposed):
    """The right answer on two spans of the sentence at ``start``: a head, a tail and a label."""
    for pair in ((head, tail), (tail, head)):
        spans = [(start + low, start + high) for low, high in pair]
        if held := {r.label for h, r, t in document.edges() if [h.span, t.span] == spans}:
            return *pair, proposed if proposed in held else min(held)
    return head, tail, NONE


def by_queue(session: Session, pool, count: int, seed: int) -> None:
    while len(session.answers) < count and (queue := views.queue(session, 1)):
        item, at = queue[0], session.sentences[queue[0].sentence]
        given = truth(pool[at.document], at.start, item.head, item.tail, item.label)
        session.answer(item.sentence, *given, None)
        session.settle()


def by_chance(session: Session, pool, count: int, seed: int) -> None:
    pairs = [
        (sentence, *random.Random(seed).sample(pair, 2))
        for sentence in session.sentences
        for pair in combinations(sorted({entity.span for entity in sentence.marked.entities}), 2)
    ]
    random.Random(seed).shuffle(pairs)
    for at, head, tail in pairs[len(session.answers) : count]:
        *spans, label = truth(pool[at.document], at.start, head, tail, None)
        moved = [(at.start + low, at.start + high) for low, high in spans]
        session.store.add_answer(at.document, *moved, label)
    session.update()
    session.settle()


def curve(task: Path, split: str, model, answer, seed: int) -> list[float]:
    gold, examples = list(read(task / f"{split}.jsonl")), common.example_files(task)[seed]
    shown = {document.text for document in (*examples, *gold)}
    pool = [document for document in read(task / "pool.jsonl") if document.text not in shown]
    session, figures = opened(examples, pool, model), []
    for stop in STOPS:
        answer(session, pool, stop, seed)
        figures.append(100 * score(gold, session.extractor().extract(gold)).f1)
    return figures


def plot(tasks: list[Path], curves: dict, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((11, 2.6), layout="constrained")
    for at, axes in enumerate(figure.subplots(1, len(tasks) + 1)):
        for name, found in curves.items():
            axes.plot(STOPS, [*found, found.mean(axis=0)][at], "o-", label=name, markersize=4)
        axes.set(title=[*(task.name for task in tasks), "Mean"][at], xlabel="answers")
    figure.axes[0].set_ylabel("F1")
    figure.axes[-1].legend()
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--seeds", type=int, default=2, help="how many of the example files")
    parser.add_argument("--plot", type=Path)
    arguments, tasks, model = common.start(parser)
    print(common.header(tasks))
    curves = {}
    for name, answer in (("queue", by_queue), ("random", by_chance)):
        runs = [
            [curve(task, arguments.split, model, answer, seed) for task in tasks]
            for seed in range(arguments.seeds)
        ]
        curves[name] = np.mean(runs, axis=0)
        for stop, figures in zip(STOPS, curves[name].T, strict=True):
            common.row(f"{stop} answers, {name}", list(figures))
    if arguments.plot:
        plot(tasks, curves, arguments.plot)


if __name__ == "__main__":
    main()
