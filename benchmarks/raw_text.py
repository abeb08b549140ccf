"""End-to-end F1 from raw text, with no gold entities, for each way of finding them.

A relation is right if both spans and its label are exact. TASK holds ``examples-*.jsonl``,
``dev.jsonl``, ``test.jsonl`` and ``pool.jsonl``; the term list is the pool's entities.
"""

import argparse
import warnings
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import fmean

import machine
from all_pairs import positives, untyped

import relshot
from relshot import Document, Extractor, Term, TermFinder, read, score


def terms(pool: Path, scored: list[Document]) -> TermFinder:
    texts = {document.text for document in scored}
    others = [document for document in read(pool) if document.text not in texts]
    found = Counter(Term(d.mention(e), e.type) for d in others for e in d.entities)
    return TermFinder(term for term, _ in found.most_common())


def remembered(finder):
    return cache(lambda text: list(finder(text)))


def entity_f1(gold: list[Document], found: list[Document]) -> float:
    right, wanted = (
        {(n, e.span) for n, d in enumerate(s) for e in d.entities} for s in (found, gold)
    )
    return 2 * len(right & wanted) / (len(right) + len(wanted))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path, metavar="TASK")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--ner", help="a Hugging Face token classifier")
    parser.add_argument("--spacy", help="a spaCy pipeline")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", relshot.RelshotWarning)
    gold = list(read(arguments.task / f"{arguments.split}.jsonl"))
    raw = [Document(document.id, document.text) for document in gold]
    examples = [list(read(file)) for file in sorted(arguments.task.glob("examples-*.jsonl"))]
    whole = [Extractor.fit(shown) for shown in examples]
    rows = {
        "Gold entities": (whole, gold, "input"),
        "Learned from the examples": (whole, raw, "examples"),
        "Learned from five positives, no types": (
            [Extractor.fit(positives(untyped(shown))) for shown in examples],
            raw,
            "examples",
        ),
        "Term list": (whole, raw, terms(arguments.task / "pool.jsonl", gold)),
    }
    if arguments.ner:
        rows[arguments.ner] = whole, raw, remembered(relshot.TransformerFinder(arguments.ner))
    if arguments.spacy:
        rows[arguments.spacy] = whole, raw, remembered(relshot.SpacyFinder(arguments.spacy))
    print(f"{arguments.task.name}, {arguments.split}.jsonl; {machine.describe()}\n")
    print("| Entities | Entity span F1 | Relation F1 |\n|---|---|---|")
    for name, (extractors, documents, finder) in rows.items():
        runs = [list(e.extract(documents, entities=finder)) for e in extractors]
        spans = fmean(entity_f1(gold, run) for run in runs)
        relations = fmean(score(gold, run).f1 for run in runs)
        print(f"| {name} | {100 * spans:.1f} | {100 * relations:.1f} |", flush=True)


if __name__ == "__main__":
    main()
