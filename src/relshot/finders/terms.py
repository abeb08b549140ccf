"""Entities from a list of names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from ahocorasick_rs import AhoCorasick

from relshot.documents import Id
from relshot.errors import RelshotError
from relshot.finders.interface import Mention
from relshot.formats import files, tables
from relshot.storage import PathLike

_ALIASES = {"term": "name", "label": "type", "id": "key"}
_ALIKE = str.maketrans("İ’‘‐‑–ς", "i''---σ")  # noqa: RUF001
_JOINED = re.compile(r"[^\W\u2e80-\ud7ff]{2}|.[\u0300-\u036f]|\d[.,]\d")
"""Two characters with no word boundary between them. Scripts without spaces always have one."""
_LONGEST_ACRONYM = 5


class Term(NamedTuple):
    name: str
    type: str | None = None
    key: Id | None = None


class TermFinder:
    """Finds whole words, the longest name first. Letter case matters only in short acronyms."""

    def __init__(self, terms: Iterable[Term]) -> None:
        by_name = defaultdict(list)
        for term in terms:
            forms = {unicodedata.normalize(form, term.name) for form in ("NFC", "NFD")}
            for name in filter(None, (" ".join(form.split()) for form in sorted(forms))):
                by_name[_fold(name)].append(term._replace(name=name.translate(_ALIKE)))
        if not by_name:
            raise RelshotError("the term list holds no name")
        self._terms, self._automaton = list(by_name.values()), AhoCorasick(list(by_name))

    @classmethod
    def read(cls, path: PathLike, encoding: str | None = None) -> "TermFinder":
        """A table with the column ``name``, and perhaps ``type`` and ``key``; or a name a line."""
        with files.opened(path, encoding) as file:
            if files.suffix(path) not in (".csv", ".tsv", ".xlsx") and "\t" not in file.head():
                return cls(map(Term, file.text().splitlines()))
            if (rows := tables.rows(file, "name", _ALIASES)) is None:
                cause = "has no column headed 'name' (and perhaps 'type' and 'key')"
                raise RelshotError(cause, path)
            return cls(_terms(rows))

    def __call__(self, text: str) -> Iterator[Mention]:
        kept = np.ones(len(text), dtype=bool)
        for run in re.finditer(r"\s{2,}", text):
            kept[run.start() + 1 : run.end()] = False
        places = np.flatnonzero(kept)
        folded = _fold(re.sub(r"\s+", " ", text))
        found = []
        for number, low, high in self._automaton.find_matches_as_indexes(folded, overlapping=True):
            start, end = int(places[low]), int(places[high - 1]) + 1
            if _inside_word(text, start) or _inside_word(text, end):
                continue
            terms = self._terms[number]
            spelt = " ".join(text[start:end].translate(_ALIKE).split())
            exact = [term for term in terms if term.name == spelt]
            loose = [t for t in terms if not (t.name.isupper() and len(t.name) <= _LONGEST_ACRONYM)]
            found += [Mention(start, end, term.type, term.key) for term in (exact or loose)[:1]]
        done = 0
        for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
            if mention.start >= done:
                done = mention.end
                yield mention


def _fold(text: str) -> str:
    """Of the same length."""
    return text.translate(_ALIKE).lower().translate(_ALIKE)


def _inside_word(text: str, at: int) -> bool:
    return at > 0 and bool(_JOINED.match(text, at - 1))


def _terms(rows: Iterable[tables.Row]) -> Iterator[Term]:
    for row in rows:
        fields = row.fields()
        if not fields["name"].strip():
            raise RelshotError("its name is empty", row.where)
        type, key = (fields.get(column, "").strip() or None for column in ("type", "key"))
        yield Term(fields["name"], type, key)
