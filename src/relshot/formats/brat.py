"""brat's standoff format: a ``.txt`` file, and an ``.ann`` file beside it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from relshot.documents import Document, Entity, Relation, Span
from relshot.errors import RelshotError
from relshot.formats import files, records

_MENTION = re.compile(r"(\S+) (\d+ \d+(?:;\d+ \d+)*)")
_Mention = tuple[str, str, list[Span], str, str]
"""Id, type, fragments, text and place."""


def parse(path: Path, id: str, encoding: str | None) -> Iterator[Document]:
    """A mention in fragments is the span that covers them. An event stands for its trigger.

    A document without relations is unlabelled, since only its entities may have been marked.
    """
    annotations = path.with_suffix(".ann")
    mentions: list[_Mention] = []
    links: list[tuple[str, str, str, bool, str]] = []
    triggers, keys = {}, {}
    for number, line in enumerate(re.split(r"\r\n?|\n", files.text(annotations, encoding)), 1):
        where = f"{annotations}:{number}"
        name, body, text = [*line.split("\t", 2), "", ""][:3]
        words = body.split()
        if name.startswith("T") and (match := _MENTION.fullmatch(body.strip())):
            ends = [int(at) for at in re.findall(r"\d+", match[2])]
            mentions.append(
                (name, match[1], list(zip(ends[::2], ends[1::2], strict=True)), text, where)
            )
        elif name.startswith("R") and len(words) == 3:
            ends_named = words[:0:-1] if words[1].startswith("Arg2:") else words[1:]
            head, tail = (word.rpartition(":")[2] for word in ends_named)
            links.append((head, tail, words[0], False, where))
        elif name == "*" and len(words) > 2:
            links += [(a, b, words[0], True, where) for a, b in combinations(words[1:], 2)]
        elif name.startswith("E") and words:
            triggers[name] = words[0].rpartition(":")[2]
        elif name.startswith("N") and len(words) == 3:
            keys[words[1]] = words[2]
        elif line.strip() and not name.startswith(("A", "M", "#")):
            raise RelshotError("is not a brat annotation", where)
    text, shift = _aligned(files.text(path.with_suffix(".txt"), encoding), mentions)
    entities = [
        Entity(
            name,
            min(spans)[0] - shift,
            max(spans)[1] - shift,
            records.type_or_none(type),
            keys.get(name),
        )
        for name, type, spans, _, _ in mentions
    ]
    document = Document(id, text, entities, source=str(annotations))
    known, relations = {entity.id for entity in entities}, []
    for head, tail, label, symmetric, where in links:
        head, tail = triggers.get(head, head), triggers.get(tail, tail)
        if not {head, tail} <= known:
            raise RelshotError(f"{min({head, tail} - known)!r} names no entity", where)
        relations.append(Relation(head, tail, records.label_or_none(label), symmetric=symmetric))
    yield replace(document, relations=relations or None)


def _aligned(text: str, mentions: list[_Mention]) -> tuple[str, int]:
    """The text as it was annotated, and 1 if its byte-order mark was counted.

    Line ends may have changed since, as they do in a checkout on another system.
    """
    plain = re.sub(r"\r\n?", "\n", text)
    faults = []
    for version in (text, plain, plain.replace("\n", "\r\n")):
        for shift in (0, 1):
            for _, _, spans, stored, where in mentions:
                found = " ".join(version[a - shift : b - shift] for a, b in spans)
                if stored and found.split() != stored.split():
                    faults.append(
                        RelshotError(f"the text has {found!r} there, not {stored!r}", where)
                    )
                    break
            else:
                return version, shift
    raise faults[0]


def write(documents: Iterable[Document], folder: Path) -> None:
    """With an ``annotation.conf`` that allows the types and relations written."""
    types, labels = set(), set()
    for number, document in enumerate(documents, 1):
        ids = {entity.id: f"T{n}" for n, entity in enumerate(document.entities, 1)}
        lines = []
        for e in document.entities:
            types.add(type := _name(e.type or records.UNTYPED))
            parts = list(re.compile(r"[^\r\n]+").finditer(document.text, e.start, e.end))
            if not parts:
                raise RelshotError(f"entity {e.id!r} is only a line break", document.where)
            spans = ";".join(f"{part.start()} {part.end()}" for part in parts)
            lines.append(f"{ids[e.id]}\t{type} {spans}\t{' '.join(part[0] for part in parts)}")
        for n, r in enumerate(document.relations or (), 1):
            labels.add(_name(r.label))
            lines.append(f"R{n}\t{_name(r.label)} Arg1:{ids[r.head]} Arg2:{ids[r.tail]}\t")
            if r.score is not None:
                lines.append(f"#{n}\tAnnotatorNotes R{n}\tscore {r.score}")
        stem = f"{number:05}-{_name(str(document.id).removesuffix('.txt'))[:60]}"
        (folder / f"{stem}.txt").write_bytes(document.text.encode())
        (folder / f"{stem}.ann").write_bytes("".join(f"{line}\n" for line in lines).encode())
    allowed = [f"{label}\tArg1:<ENTITY>, Arg2:<ENTITY>" for label in sorted(labels)]
    parts_of_conf = [
        "[entities]",
        *sorted(types),
        "[relations]",
        *allowed,
        "[events]",
        "[attributes]",
    ]
    (folder / "annotation.conf").write_bytes("".join(f"{p}\n" for p in parts_of_conf).encode())


def _name(text: str) -> str:
    return re.sub(r"[^\w-]", "_", text)
