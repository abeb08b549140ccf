"""DocRED's JSON, cut into sentences.

Its facts join entities anywhere in a document. A pair of mentions in one sentence is

- positive, if a fact joins them and lists that sentence as evidence;
- none, if no fact joins them;
- unlabelled otherwise: the fact holds, but this sentence may not state it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import permutations

import msgspec

from relshot.documents import NONE, Document, Entity, Relation
from relshot.errors import RelshotError
from relshot.formats.files import join_tokens, load_json
from relshot.storage import PathLike


class _Mention(msgspec.Struct):
    sent_id: int
    pos: tuple[int, int]
    type: str | None = None


class _Fact(msgspec.Struct):
    h: int
    t: int
    r: str
    evidence: list[int] = []


class _Article(msgspec.Struct, rename="camel"):
    title: str
    sents: list[list[str]]
    vertex_set: list[list[_Mention]]
    labels: list[_Fact] | None = None


def read_sentences(path: PathLike, exclude: Collection[str] = ()) -> Iterator[Document]:
    """One document per sentence.

    Two entities that hold a relation in ``exclude`` are left unlabelled, both ways round.
    """
    for article in load_json(path, list[_Article], "DocRED JSON"):
        facts: dict[tuple[object, object], list[_Fact]] = defaultdict(list)
        for fact in article.labels or ():
            facts[fact.h, fact.t].append(fact)
        barred = {frozenset((f.h, f.t)) for f in article.labels or () if f.r in exclude}
        for number in range(len(article.sents)):
            where = f"{path}: {article.title!r}, sentence {number}"
            text, entities = _sentence(article, number, where)
            relations = []
            for head, tail in permutations(entities, 2):
                if head.key == tail.key or frozenset((head.key, tail.key)) in barred:
                    continue
                held = facts.get((head.key, tail.key))
                labels = {f.r for f in held if number in f.evidence} if held else {NONE}
                relations += [Relation(head.id, tail.id, label) for label in sorted(labels)]
            known = None if article.labels is None else relations
            yield Document(
                f"{article.title}-{number}", text, entities, known, complete=False, source=where
            )


def _sentence(article: _Article, number: int, where: str) -> tuple[str, list[Entity]]:
    text, starts = join_tokens(article.sents[number])
    entities: dict[tuple[int, int], Entity] = {}
    for key, mentions in enumerate(article.vertex_set):
        for mention in mentions:
            if mention.sent_id != number or mention.pos in entities:
                continue
            first, stop = mention.pos
            if not 0 <= first < stop < len(starts):
                raise RelshotError(f"tokens [{first},{stop}) lie outside the sentence", where)
            entities[mention.pos] = Entity(
                f"e{len(entities)}", starts[first], starts[stop] - 1, mention.type, key
            )
    return text, list(entities.values())
