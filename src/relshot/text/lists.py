"""Entities that are listed together ("A, B and C"), and so tend to share their relations."""

import re
from collections.abc import Sequence
from itertools import pairwise

from relshot.documents import Entity

_ASIDE = re.compile(r"\([^()]*\)")
_JOINT = re.compile(
    r"\s*(?P<comma>[,;]?)\s*(?P<last>and|or|&|as well as|but also)?\s*(?:(?:the|an?)\s+)?", re.I
)
_BEFORE_A_SUBJECT = re.compile(
    r"(?:^|[^\w\s]|\b(?:that|when|while|where|if|as|and|but|both|year|week|then))\s*(?:the\s+)?$",
    re.I,
)
_AFTER_AN_OBJECT = re.compile(
    r"\s*(?:$|[^\w\s]|(?:in|on|at|to|for|from|with|by|of|as|and|or|but|that|which|who|over|under"
    r"|after|before|during|since|while|when|last|this|respectively)\b)",
    re.I,
)
_RESPECTIVELY = re.compile(r"\brespectively\b", re.I)
_WITHOUT_A_JOINT = 4
"""Commas alone make a list of this many. Fewer may be a place, its region and its country."""
_CONTEXT = 24


def lists(text: str, entities: Sequence[Entity]) -> list[list[int]]:
    """The lists among entities that are in the order of the text, as their indices."""
    runs: list[list[int]] = []
    closed: list[bool] = []
    for number, entity in enumerate(entities):
        joint = None
        if runs:
            last = entities[runs[-1][-1]]
            gap = text[last.end : entity.start]
            if (
                len(gap) < 4 * _CONTEXT
                and gap.count("(") > gap.count(")")
                and gap.lstrip()[0] == "("
            ):
                continue  # an aside on the last entity, such as its abbreviation
            if len(gap) < 8 * _CONTEXT and last.type == entity.type:
                joint = _JOINT.fullmatch(" ".join(_ASIDE.sub("", gap).split()) + " ")
        if joint and (joint["last"] or (joint["comma"] and not closed[-1])):
            two_clauses = joint["comma"] and joint["last"] == "and" and len(runs[-1]) == 1
            if not two_clauses:
                runs[-1].append(number)
                closed[-1] = bool(joint["last"])
                continue
        runs.append([number])
        closed.append(False)
    return [
        run
        for run, ended in zip(runs, closed, strict=True)
        if (ended or len(run) >= _WITHOUT_A_JOINT) and not _two_clauses(text, entities, run)
    ]


def _two_clauses(text: str, entities: Sequence[Entity], run: list[int]) -> bool:
    """In "A bought B and C sued D", the first is an object and the second a subject."""
    start, end = entities[run[0]].start, entities[run[-1]].end
    return len(run) == 2 and not (
        run[0] == 0
        or _BEFORE_A_SUBJECT.search(text[max(0, start - _CONTEXT) : start])
        or _AFTER_AN_OBJECT.match(text[end : end + _CONTEXT])
    )


def parallel(text: str, found: list[list[int]]) -> list[tuple[list[int], list[int]]]:
    """The neighbouring lists that a "respectively" in the text matches one to one."""
    if not _RESPECTIVELY.search(text):
        return []
    return [(first, second) for first, second in pairwise(found) if len(first) == len(second)]
