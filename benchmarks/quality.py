"""The share of the sentences in ``quality.yaml`` for which exactly the right edges are found.

Each relation has five positive examples: no counter-example, and no entity type.
"""

import argparse
import re
from functools import cache
from pathlib import Path

import machine
import yaml

from relshot import Document, Entity, Extractor, Relation, RelationType
from relshot.runtime.loading import load_model

SUITE = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))


def marked(text: str) -> Document:
    plain, entities = "", []
    for place, piece in enumerate(re.split(r"[\[\]]", text)):
        if place % 2:
            entities.append(Entity(str(len(entities) + 1), len(plain), len(plain) + len(piece)))
        plain += piece
    return Document(text, plain, entities)


def example(text: str, label: str) -> Document:
    """Words between bars mean that the tail comes first."""
    document = marked(text.replace("| ", ""))
    head, tail = ("2", "1") if "|" in text else ("1", "2")
    edges = [Relation(head, tail, label)]
    return Document(text, document.text, document.entities, edges, complete=False)


@cache
def shown(model, labels: tuple[str, ...]) -> Extractor:
    examples = [example(text, label) for label in labels for text in SUITE["examples"][label]]
    relations = [RelationType(label, symmetric=label in SUITE["symmetric"]) for label in labels]
    return Extractor.fit(examples, relations, model=model)


@cache
def described(model, description: str, crowded: bool) -> Extractor:
    texts = [description, *(SUITE["unrelated_descriptions"].split("; ") if crowded else ())]
    relations = [RelationType(f"R{number}", text) for number, text in enumerate(texts, 1)]
    return Extractor.fit(relations=relations, model=model)


def judge(model, kind: dict, case: str) -> tuple[set[str], set[str]]:
    """The edges wanted, and those found. Of 31 described relations, only the first is judged."""
    text, _, edges = case.partition(" | ")
    if kind.get("described"):
        description, text = text.split(": ", 1)
        extractor, judged = described(model, description, kind.get("crowded", False)), ["R1"]
    else:
        judged = kind.get("only", SUITE["examples"])
        extractor = shown(model, tuple(judged))
    (result,) = extractor.extract([marked(text)])
    found = {f"{r.head} {r.label} {r.tail}" for r in result.relations if r.label in judged}
    return set(edges.split(", ")) - {""}, found


def cases(kind: dict, split: str) -> list[str]:
    return [case for at, case in enumerate(kind["cases"]) if (at % 4 == 0) == (split == "dev")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model", type=Path, help="a trained model; default: the bundled one")
    parser.add_argument("--errors", action="store_true", help="print each wrong case")
    arguments = parser.parse_args()
    model, total = load_model(arguments.model), []
    print(f"The {arguments.split} cases; {machine.describe()}\n")
    print("| Kind | Right | Of |\n|---|---|---|")
    for name, kind in SUITE["kinds"].items():
        judged = {case: judge(model, kind, case) for case in cases(kind, arguments.split)}
        right = [wanted == found for wanted, found in judged.values()]
        total += right
        print(f"| {name} | {sum(right)} | {len(right)} |")
        for case, (wanted, found) in judged.items():
            if arguments.errors and wanted != found:
                print(f"    {case} -> {sorted(found)}")
    print(f"| **All** | **{100 * sum(total) / len(total):.1f}%** | {len(total)} |")


if __name__ == "__main__":
    main()
