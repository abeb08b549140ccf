"""The examples that an edge most resembles."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from relshot.adaptation.interface import Floats
from relshot.documents import Document
from relshot.extraction.fitting import Lesson
from relshot.text.passages import Passage, pair_spans


@dataclass(frozen=True)
class Neighbour:
    text: str
    head: str
    tail: str
    similarity: float
    """The cosine of the two pairs' vectors."""


def explained(lesson: Lesson, result: Document, count: int) -> Document:
    """Each edge gets its neighbours, as ``nearest`` in its ``extra``."""
    edges = []
    for head, edge, tail in result.edges():
        start, end = edge.evidence or (0, len(result.text))
        pair = pair_spans(*((max(0, e.start - start), e.end - start) for e in (head, tail)))
        (vector,) = lesson.model.encode([Passage(result.text[start:end], [pair], result.where)])
        found = of_vector(lesson, vector, edge.label, count)
        edges.append(replace(edge, extra={"nearest": [asdict(neighbour) for neighbour in found]}))
    return replace(result, relations=edges)


def of_vector(lesson: Lesson, vector: Floats, label: str, count: int) -> list[Neighbour]:
    """Among the examples of that relation, the nearest first."""
    names, given = [relation.name for relation in lesson.rules.relations], lesson.plain
    if not given or label not in names:
        return []
    rows = np.flatnonzero(given.labels[:, names.index(label)])
    cosines = given.features.take(rows).units @ vector / max(1e-9, float(np.linalg.norm(vector)))
    found: dict[object, Neighbour] = {}
    for at in (-cosines).argsort(kind="stable"):
        if len(found) < count and (source := given.sources[rows[at]]):
            text, (head, tail) = source.pair[0], source.names
            neighbour = Neighbour(text, head, tail, round(float(cosines[at]), 3))
            found.setdefault((text, frozenset(source.pair[1:])), neighbour)
    return list(found.values())
