"""DocRED's JSON, cut into sentences.

Its facts join entities anywhere in a document. A pair of mentions in one sentence is

- positive, if a fact joins them and lists that sentence as evidence;
- none, if no fact joins them;
- unlabelled otherwise: the fact holds, but this sentence may not state it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import permutations

import msgspec

from relshot.documents import NONE, Document, Entity, Relation
from relshot.formats import records
from relshot.formats.files import load_json
from relshot.formats.offsets import JoinedTokens, SplitTokens
from relshot.storage import PathLike
from relshot.text.sentences import sentence_numbers, sentence_spans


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
        yield from _sentences(article, str(path), exclude)


def parse(fields: records.Fields, where: str) -> Iterator[Document]:
    return _sentences(records.convert(fields, _Article, "a DocRED article", where), where, ())


def _sentences(article: _Article, place: str, exclude: Collection[str]) -> Iterator[Document]:
    facts: dict[tuple[object, object], list[_Fact]] = defaultdict(list)
    for fact in article.labels or ():
        facts[fact.h, fact.t].append(fact)
    barred = {frozenset((f.h, f.t)) for f in article.labels or () if f.r in exclude}
    for number in range(len(article.sents)):
        where = f"{place}: {article.title!r}, sentence {number}"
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
    tokens = JoinedTokens(article.sents[number])
    entities: dict[tuple[int, int], Entity] = {}
    for key, mentions in enumerate(article.vertex_set):
        for mention in mentions:
            if mention.sent_id != number or mention.pos in entities:
                continue
            span = tokens.span(*mention.pos, where)
            entities[mention.pos] = Entity(f"e{len(entities)}", *span, mention.type, key)
    return tokens.text, list(entities.values())


def render(documents: Iterable[Document]) -> Iterator[str]:
    return records.json_list(map(_article, documents))


def _article(document: Document) -> records.Fields:
    """Mentions with one key are one entity."""
    spans = [entity.span for entity in document.entities]
    places = sentence_spans(document.text, spans)
    number = sentence_numbers(places, document.entities)
    members = defaultdict(list)
    for entity in document.entities:
        members[number[entity.id]].append(entity.span)
    sentences = [SplitTokens(document.text, members[n], span) for n, span in enumerate(places)]
    clusters: dict[object, tuple[int, list[object]]] = {}
    cluster_of = {}
    for entity in document.entities:
        key = (entity.id,) if entity.key is None else entity.key
        cluster_of[entity.id], mentions = clusters.setdefault(key, (len(clusters), []))
        tokens = sentences[number[entity.id]] if sentences else SplitTokens("", [])
        mentions.append(
            {
                "name": document.mention(entity),
                "sent_id": number[entity.id],
                "pos": tokens.locate(entity.span, document.where),
                "type": entity.type,
            }
        )
    facts: dict[tuple[int, int, str], set[int]] = defaultdict(set)
    for head, edge, tail in document.edges():
        facts[cluster_of[head.id], cluster_of[tail.id], edge.label] |= {
            number[head.id],
            number[tail.id],
        }
    labels = [{"h": h, "t": t, "r": r, "evidence": sorted(at)} for (h, t, r), at in facts.items()]
    return {
        "title": str(document.id),
        "sents": [sentence.words for sentence in sentences],
        "vertexSet": [mentions for _, mentions in clusters.values()],
    } | ({} if document.relations is None else {"labels": labels})
