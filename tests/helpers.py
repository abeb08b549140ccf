"""Small documents, written inline."""

import re
import sys
from pathlib import Path

from relshot import Document, Entity, Relation

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"


def doc(inline, *relations, id="d", **fields):
    """``doc("[Kestrel|ORG] bought [Oakmere].", (0, "acquired", 1))``; entities are e0, e1, ..."""
    text, entities, done = "", [], 0
    for mark in re.finditer(r"\[([^\[\]|]*)(?:\|(\w+))?\]", inline):
        text += inline[done : mark.start()]
        entities.append(Entity(f"e{len(entities)}", len(text), len(text) + len(mark[1]), mark[2]))
        text, done = text + mark[1], mark.end()
    edges = [Relation(f"e{head}", f"e{tail}", label) for head, label, tail in relations]
    return Document(id, text + inline[done:], entities, **{"relations": edges or None} | fields)


def one(extractor, document, **options):
    (result,) = extractor.extract([document], **options)
    return result


def decisions(documents):
    return [
        [(head.span, edge.label, tail.span, edge.score) for head, edge, tail in document.edges()]
        for document in documents
    ]


def command(*arguments):
    return [sys.executable, "-m", "relshot", *map(str, arguments)]
