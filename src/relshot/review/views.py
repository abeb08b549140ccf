"""What the page shows of a session. The caller holds the session's lock."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from relshot.adaptation.interface import Floats
from relshot.documents import NONE, Document, Entity, Relation, Span
from relshot.extraction.nearest import Neighbour, of_vector
from relshot.review import ranking
from relshot.review.session import Session, key_of


@dataclass(frozen=True)
class Item:
    """A pair in its sentence. Spans are code points into ``text``."""

    sentence: int
    document: str
    text: str
    head: Span
    tail: Span
    label: str
    score: float | None
    """Nothing, if a person gave the label."""
    answer: int | None = None
    nearest: list[Neighbour] = field(default_factory=list)


def _item(session: Session, key: list[int], label: str, score: float | None) -> Item:
    number, a, b, c, d = key
    found, answer = (
        session.sentences[number].found,
        session.answers.get(key_of(number, (a, b), (c, d))),
    )
    return Item(
        number, str(found.id), found.text, (a, b), (c, d), label, score, answer and answer.id
    )


def queue(session: Session, count: int) -> list[Item]:
    """The unanswered pairs that would teach most, each from another text."""
    task, pairs, lesson = session.task, session.shortlist, session.lesson
    if not (task and pairs and lesson and len(pairs.keys)):
        return []
    scores = ranking.score(task, pairs)
    doubts, items = ranking.doubt(pairs, scores), dict[str, Item]()
    done = {(item.text, *sorted((item.head, item.tail))) for item in answered(session)}
    for row in (-doubts).argsort(kind="stable")[: np.count_nonzero(doubts * scores.any(axis=1))]:
        label = task.rules.relations[scores[row].argmax()].name
        item = _item(session, pairs.keys[row].tolist(), label, float(scores[row].max()))
        current = {entity.span for entity in session.sentences[item.sentence].marked.entities}
        if (
            (item.text, *sorted((item.head, item.tail))) not in done
            and item.text not in items
            and {item.head, item.tail} <= current
        ):
            nearest = of_vector(lesson, pairs.features.vectors[row], label, 3)
            items[item.text] = replace(item, nearest=nearest)
            if len(items) == count:
                break
    return list(items.values())


def answered(session: Session) -> list[Item]:
    """The newest first."""
    answers = sorted(session.answers.items(), key=lambda both: -both[1].id)
    return [_item(session, [key[0], *a.head, *a.tail], a.label, None) for key, a in answers]


def _open(session: Session) -> np.ndarray:
    """Which of the pool's scores belong to pairs that nobody has answered."""
    keys = session.scores.keys
    left = np.ones(len(keys), dtype=bool)
    for row in np.flatnonzero(np.isin(keys[:, 0], [key[0] for key in session.answers])):
        number, a, b, c, d = keys[row].tolist()
        left[row] = key_of(number, (a, b), (c, d)) not in session.answers
    return left


def likelihoods(session: Session) -> Floats:
    """Of every edge that the pool may hold. An accepted one is certain."""
    accepted = sum(answer.label != NONE for answer in session.answers.values())
    return np.asarray(np.r_[np.ones(accepted), session.scores.scores[_open(session)]])


def matches(session: Session, threshold: float) -> Iterator[Item]:
    """The unanswered pairs that reach the threshold, the surest first."""
    keys, relations, scores = session.scores
    rows = np.flatnonzero(_open(session) & (scores >= threshold))
    names = [r.name for r in session.swept.rules.relations] if session.swept else []
    for row in rows[(-scores[rows]).argsort(kind="stable")].tolist():
        yield _item(session, keys[row].tolist(), names[relations[row]], float(scores[row]))


def with_nearest(session: Session, item: Item) -> Item:
    pairs = session.sentences[item.sentence].pairs
    if not (pairs and session.lesson):
        return item
    rows = np.flatnonzero((pairs.keys[:, 1:] == (*item.head, *item.tail)).all(axis=1))
    found = (of_vector(session.lesson, pairs.features.vectors[row], item.label, 3) for row in rows)
    return replace(item, nearest=next(found, []))


def results(session: Session, threshold: float, most: int | None = None) -> list[Document]:
    """The documents with their accepted pairs and their matches, as `extract` would give them."""
    symmetric = {r.name for r in session.store.relations() if r.symmetric}
    accepted = [item for item in answered(session) if item.label != NONE]
    entities: dict[int, dict[str, Entity]] = defaultdict(dict)
    edges = defaultdict(list)
    for item in [*accepted, *islice(matches(session, threshold), most)]:
        sentence = session.sentences[item.sentence]
        at, known, ids = sentence.start, {e.span: e for e in sentence.marked.entities}, []
        if {item.head, item.tail} <= known.keys():
            for start, end in (item.head, item.tail):
                ids.append(f"{at + start}-{at + end}")
                moved = replace(known[start, end], id=ids[-1], start=at + start, end=at + end)
                entities[sentence.document][ids[-1]] = moved
            evidence = at, at + len(item.text)
            edge = Relation(
                ids[0], ids[1], item.label, item.score, evidence, item.label in symmetric
            )
            edges[sentence.document].append(edge)
    return [
        replace(
            session.documents[n],
            entities=[*entities[n].values()],
            relations=edges[n],
            complete=False,
        )
        for n in sorted(edges)
    ]
