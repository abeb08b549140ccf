"""The baseline with no neural network: logistic regression on types, layout and words between."""

import math
from collections import Counter
from dataclasses import replace
from itertools import permutations

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from relshot import Document, Entity, Relation

NONE = "none"


def features(document: Document, head: Entity, tail: Entity) -> dict[str, float]:
    first, second = sorted([head, tail], key=lambda entity: entity.span)
    order = "forward" if first is head else "backward"
    words = document.text[first.end : second.start].lower().split()
    between = [e for e in document.entities if e.start >= first.end and e.end <= second.start]
    found = {
        f"head={head.type}": 1.0,
        f"tail={tail.type}": 1.0,
        f"types={head.type}>{tail.type}": 1.0,
        "head first": float(first is head),
        "words": math.log1p(len(words)),
        "entities": math.log1p(len(between)),
        "adjacent": float(not between),
        "head type between": float(any(e.type == head.type for e in between)),
        "tail type between": float(any(e.type == tail.type for e in between)),
    }
    distinct = set(words)
    return found | {f"{order}:{word}": len(distinct) ** -0.5 for word in distinct}


def extract(examples: list[Document], documents: list[Document]) -> list[Document]:
    rows, labels = [], []
    for example in examples:
        held = {(r.head, r.tail): r.label for r in example.relations}
        for head, tail in permutations(example.entities, 2):
            rows.append(features(example, head, tail))
            labels.append(held.get((head.id, tail.id), NONE))
    counts = Counter(labels)
    weights = {label: (counts[NONE] / count) ** 0.6 for label, count in counts.items()}
    columns = DictVectorizer(sparse=True)
    model = LogisticRegression(C=3, class_weight=weights, max_iter=1000)
    model.fit(columns.fit_transform(rows), labels)

    pairs = [(d, h, t) for d in documents for h, t in permutations(d.entities, 2)]
    answers = iter(model.predict(columns.transform(features(*pair) for pair in pairs)))
    results = []
    for document in documents:
        decided = zip(permutations(document.entities, 2), answers, strict=False)
        relations = [Relation(h.id, t.id, str(label)) for (h, t), label in decided if label != NONE]
        results.append(replace(document, relations=relations))
    return results
