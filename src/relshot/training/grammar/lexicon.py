"""The phrases that state each made relation, and the other words of the sentences."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import yaml

_PARTICLES = frozenset({"up", "out", "down", "off", "away", "forward", "aside"})
Kind = Literal["verb", "be", "role", "event", "link"]


class Phrase(NamedTuple):
    kind: Kind
    words: str
    """Without its mark, and without "be"."""
    backward: bool
    """The tail is the subject."""

    @property
    def has_passive(self) -> bool:
        return self.kind == "verb" and set(self.words.split()[1:]) <= _PARTICLES


@dataclass(frozen=True)
class MadeRelation:
    label: str
    phrases: tuple[Phrase, ...]
    symmetric: bool
    tail: str
    """"date", "amount", or empty for any entity."""


class Forms(NamedTuple):
    base: str
    present: str
    past: str
    participle: str
    gerund: str


@cache
def words() -> dict[str, list[str]]:
    lists = yaml.safe_load(files(__package__).joinpath("words.yaml").read_text("utf-8"))
    return {name: text.split(", ") for name, text in lists.items()}


@cache
def relations() -> list[MadeRelation]:
    found = []
    for line in files(__package__).joinpath("relations.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            tail, _, listed = line.lstrip("=").rpartition(": ")
            phrases = tuple(map(_phrase, listed.split(", ")))
            found.append(MadeRelation(line, phrases, line.startswith("="), tail))
    return found


def _phrase(text: str) -> Phrase:
    backward, text = text.startswith("~"), text.lstrip("~")
    marks: dict[str, Kind] = {"be ": "be", "'s ": "event", "+": "link"}
    for mark, kind in marks.items():
        if text.startswith(mark):
            return Phrase(kind, text.removeprefix(mark), backward)
    return Phrase("role" if re.match("(the|an?) ", text) else "verb", text, backward)


@cache
def inflect(phrase: str) -> Forms:
    """Of a verb and the words after it."""
    verb, space, rest = phrase.partition(" ")
    stem = verb + verb[-1] if verb in words()["doubling"][0].split() else verb
    softened = re.sub(r"(?<![aeiou])y$", "ie", verb)
    past = participle = (softened if softened != verb else stem).removesuffix("e") + "ed"
    for base, *others in map(str.split, words()["irregular"]):
        if base == verb:
            past, participle = others
    present = softened + ("es" if re.search("(s|sh|ch|x|z|o)$", verb) else "s")
    gerund = re.sub(r"(?<!e)e$", "", re.sub("ie$", "y", stem)) + "ing"
    forms = verb, "has" if verb == "have" else present, past, participle, gerund
    return Forms(*(form + space + rest for form in forms))
