"""SemEval-2010 task 8: a numbered sentence with inline tags, then its label and a comment."""

import re
from collections.abc import Iterable, Iterator

from relshot.documents import NONE, Document
from relshot.errors import RelshotError
from relshot.formats import pairs
from relshot.formats.files import Input
from relshot.formats.records import Lines, Record, block_records

SENTENCE = re.compile(r'^(\d+)\t"(.*)"[ \t]*\r?$', re.MULTILINE)
_NUMBER = re.compile(r"\d+\t")
_TAG = re.compile(r"</?e[12]>")
_LABEL = re.compile(r"(.+?)(?:\((e[12]), ?e[12]\))?")


def records(file: Input) -> Iterator[Record]:
    return block_records(file, _NUMBER, _parse)


def _parse(lines: Lines, name: str) -> Iterator[Document]:
    where = f"{name}:{lines[0][0]}"
    sentence = SENTENCE.fullmatch(lines[0][1])
    if not sentence or sorted(_TAG.findall(sentence[2])) != ["</e1>", "</e2>", "<e1>", "<e2>"]:
        raise RelshotError("is not a number, a tab, and a quoted sentence with e1 and e2", where)
    at = {
        tag[0]: len(_TAG.sub("", sentence[2][: tag.start()])) for tag in _TAG.finditer(sentence[2])
    }
    first, second = (at["<e1>"], at["</e1>"]), (at["<e2>"], at["</e2>"])
    given = [line.strip() for _, line in lines[1:] if not line.startswith("Comment")]
    match = _LABEL.fullmatch(given[0]) if given else None
    label = match and (NONE if match[1] == "Other" else match[1])
    spans = (second, first) if match and match[2] == "e2" else (first, second)
    yield pairs.document(sentence[1], _TAG.sub("", sentence[2]), spans, label or None, where)


def render(documents: Iterable[Document]) -> Iterator[str]:
    """The format has no way to say none of one direction, so only listed pairs are written."""
    every = ((document, pair) for document in documents for pair in pairs.labelled(document))
    for number, (document, pair) in enumerate(every, 1):
        if _TAG.search(pair.text):
            raise RelshotError(
                "its text holds an <e1> or <e2> tag, as SemEval's cannot", document.where
            )
        first, second = sorted([pair.head.span, pair.tail.span])
        tags = [(first[0], 1, "<e1>"), (first[1], 0, "</e1>")]
        tags += [(second[0], 1, "<e2>"), (second[1], 0, "</e2>")]
        text = pair.text
        for at, _, tag in sorted(tags, reverse=True):
            text = text[:at] + tag + text[at:]
        direction = "(e1,e2)" if first == pair.head.span else "(e2,e1)"
        label = (
            "Other" if pair.relation.is_none else " ".join(pair.relation.label.split()) + direction
        )
        text = re.sub(r"[\r\n]", " ", text)
        yield f'{number}\t"{text}"\n{label}\nComment:\n\n'
