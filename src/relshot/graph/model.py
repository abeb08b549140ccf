"""One node for each thing, and one edge for each fact, with all of its evidence."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from relshot.documents import Document, Entity, Id, Span
from relshot.formats import pairs


@dataclass(frozen=True)
class Evidence:
    """Offsets are into the document."""

    document: Id
    head: Span
    tail: Span
    sentence: str
    sentence_start: int
    score: float | None


@dataclass
class Node:
    id: str
    """``key:`` and its key, or ``name:`` and its normalised name."""
    key: Id | None
    names: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)

    @property
    def name(self) -> str:
        """The commonest spelling."""
        return _commonest(self.names) or ""

    @property
    def type(self) -> str | None:
        return _commonest(self.types)


@dataclass
class Edge:
    head: str
    label: str
    tail: str
    symmetric: bool
    evidence: list[Evidence] = field(default_factory=list)

    @property
    def score(self) -> float | None:
        """That of its best evidence."""
        return max((item.score for item in self.evidence if item.score is not None), default=None)


@dataclass
class Graph:
    """Only entities that take part in a relation are nodes."""

    nodes: dict[str, Node] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    documents: int = 0

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Graph":
        graph = cls()
        edges: dict[tuple[str, str, str], Edge] = {}
        for document in documents:
            graph.documents += 1
            for pair in (p for p in pairs.labelled(document) if not p.relation.is_none):
                relation = pair.relation
                ends = [(graph._node(e, pair.mention(e)), e) for e in (pair.head, pair.tail)]
                if relation.symmetric:
                    ends.sort(key=lambda end: end[0])
                fact = ends[0][0], relation.label, ends[1][0]
                head, tail = ((pair.start + e.start, pair.start + e.end) for _, e in ends)
                edges.setdefault(fact, Edge(*fact, relation.symmetric)).evidence.append(
                    Evidence(document.id, head, tail, pair.text, pair.start, relation.score)
                )
        graph.edges = list(edges.values())
        return graph

    def _node(self, entity: Entity, mention: str) -> str:
        id = f"name:{normalised(mention)}" if entity.key in (None, "") else f"key:{entity.key}"
        node = self.nodes.setdefault(id, Node(id, entity.key))
        node.names[" ".join(mention.split())] += 1
        node.types.update([entity.type] if entity.type else [])
        return id


def normalised(name: str) -> str:
    """Without letter case, odd spaces, a leading "the", a possessive or closing punctuation."""
    words = unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split()
    plain = " ".join(words)
    return plain.removeprefix("the ").removesuffix("'s").rstrip(" .,;:") or plain


def _commonest(counts: Counter[str]) -> str | None:
    return min(counts, key=lambda name: (-counts[name], name), default=None)
