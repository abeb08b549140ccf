"""PubTator: a title, an abstract, mentions with concept ids, and relations between concepts.

A relation is stated somewhere in its document, and not by every pair of its concepts' mentions.
So a pair of mentions in one sentence is

- an example, if a relation joins their concepts and they are those concepts' only meeting;
- none, if no relation joins their concepts;
- unlabelled otherwise.

The document's own relations are kept in its ``concept_relations`` field.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, permutations

from relshot.documents import NONE, Document, Entity, Relation
from relshot.errors import RelshotError
from relshot.formats.files import Input
from relshot.formats.records import UNTYPED, Lines, Record, block_records, type_or_none
from relshot.text.sentences import sentence_spans

TITLE = re.compile(r"([^\s|]+)\|t\|(.*)")
_ABSTRACT = re.compile(r"[^\s|]+\|a\|(.*)")


def records(file: Input) -> Iterator[Record]:
    return block_records(file, TITLE, _parse)


def _parse(lines: Lines, name: str) -> Iterator[Document]:
    where = f"{name}:{lines[0][0]}"
    if not (title := TITLE.fullmatch(lines[0][1])):
        raise RelshotError("is not a title line, such as 123|t|Title", where)
    entities: list[Entity] = []
    text, facts = title[2], []
    for number, line in lines[1:]:
        cells = line.split("\t")
        if abstract := _ABSTRACT.fullmatch(line):
            text += abstract[1] and f"\n{abstract[1]}"
        elif len(cells) >= 5 and cells[1].isdecimal() and cells[2].isdecimal():
            start, end = int(cells[1]), int(cells[2])
            if _letters(text[start:end]) != _letters(cells[3]):
                cause = f"[{start},{end}) is {text[start:end]!r} in the text, not {cells[3]!r}"
                raise RelshotError(cause, f"{name}:{number}")
            key = cells[5] if cells[5:] and cells[5] not in ("", "-", "-1") else None
            entities.append(Entity(f"e{len(entities)}", start, end, type_or_none(cells[4]), key))
        elif len(cells) >= 4:
            facts.append(cells[1:4])
        else:
            raise RelshotError("is neither a mention nor a relation", f"{name}:{number}")
    document = Document(title[1], text, entities, complete=False, source=where)
    if facts:
        extra = {"concept_relations": facts}
        document = replace(document, relations=_relations(document, facts), extra=extra)
    yield document


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def _relations(document: Document, facts: list[list[str]]) -> list[Relation]:
    entities = sorted((e for e in document.entities if e.key is not None), key=lambda e: e.span)
    starts = [start for start, _ in sentence_spans(document.text, [e.span for e in entities])]
    meetings, together = defaultdict(list), []
    for _, members in groupby(entities, lambda entity: bisect_right(starts, entity.start)):
        for head, tail in permutations(members, 2):
            keys = [(h, t) for h in str(head.key).split("|") for t in str(tail.key).split("|")]
            together.append((head, tail, keys))
            for pair in keys:
                meetings[pair].append((head.id, tail.id))
    joined = {pair for _, h, t in facts for pair in ((h, t), (t, h))}
    relations = [Relation(*meetings[h, t][0], r) for r, h, t in facts if len(meetings[h, t]) == 1]
    return relations + [
        Relation(h.id, t.id, NONE) for h, t, keys in together if joined.isdisjoint(keys)
    ]


def render(documents: Iterable[Document]) -> Iterator[str]:
    """The first line is the title. A mention without a key is its own concept."""
    for document in documents:
        id = re.sub(r"[\s|]", "_", str(document.id)) or "_"
        title, _, abstract = document.text.partition("\n")
        rows = [[f"{id}|t|{title}"], [f"{id}|a|{abstract}"]]
        linked = {entity.id for head, _, tail in document.edges() for entity in (head, tail)}
        keys = {
            e.id: str(e.key if e.key is not None else f"{id}:{e.id}" if e.id in linked else -1)
            for e in document.entities
        }
        for e in document.entities:
            rows.append([id, *map(str, e.span), document.mention(e), e.type or UNTYPED, keys[e.id]])
        facts = [(edge.label, keys[h.id], keys[t.id]) for h, edge, t in document.edges()]
        if not any(edge.score is not None for edge in document.relations or ()) and facts:
            facts += map(tuple, document.extra.get("concept_relations", []))
        rows += [[id, *fact] for fact in dict.fromkeys(facts)]
        yield (
            "".join("\t".join(re.sub(r"[\t\r\n]", " ", c) for c in row) + "\n" for row in rows)
            + "\n"
        )
