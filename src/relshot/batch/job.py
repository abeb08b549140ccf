"""What to do with each document, in a form that can be sent to another machine."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec

from relshot._version import __version__
from relshot.batch.items import Item, Outcome, outcome
from relshot.extraction.extractor import Extractor
from relshot.finders import Finder, SpacyFinder, TermFinder, TransformerFinder
from relshot.runtime.model import Device


class FinderChoice(msgspec.Struct, frozen=True):
    terms: Path | None = None
    encoding: str | None = None
    ner: str | None = None
    spacy: str | None = None

    def build(self) -> Finder | None:
        if self.terms:
            return TermFinder.read(self.terms, self.encoding)
        if self.ner:
            return TransformerFinder(self.ner)
        return SpacyFinder(self.spacy) if self.spacy else None

    def files(self) -> list[Path]:
        folders = [Path(name) for name in (self.ner, self.spacy) if name]
        inside = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
        return [self.terms] if self.terms else inside


class Job(msgspec.Struct, frozen=True):
    finder: FinderChoice
    entities: Literal["auto", "input", "examples"]
    types: dict[str, str]
    threshold: float | None
    sentence_gap: int | None
    nearest: int
    device: Device

    def start(self, extractor: Extractor, finder: Finder | None) -> Callable[[Item], Outcome]:
        run = extractor.runner(
            entities=finder or self.entities,
            types=self.types,
            threshold=self.threshold,
            sentence_gap=self.sentence_gap,
            nearest=self.nearest,
            device=self.device,
        )
        return partial(outcome, run)

    def fingerprint(self, extractor: Extractor) -> str:
        """Differs between any two runs that could give one document different results."""
        parts = __version__, extractor.fingerprint, self
        found = hashlib.sha256(msgspec.json.encode(parts, enc_hook=str))
        for path in self.finder.files():
            with path.open("rb") as file:
                found.update(hashlib.file_digest(file, "sha256").digest())
        return found.hexdigest()
