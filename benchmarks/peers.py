"""One peer of `speed.py`, in a process of its own. It prints its figures as JSON."""

import json
import random
import sys
import tempfile
import time
from dataclasses import replace
from itertools import permutations
from pathlib import Path

from relshot import Relation, read, score
from relshot.documents import NONE


def marked(document, head, tail) -> str:
    text = document.text
    marks = [
        (head.start, "[E1] "),
        (head.end, " [/E1]"),
        (tail.start, "[E2] "),
        (tail.end, " [/E2]"),
    ]
    for at, mark in sorted(marks, reverse=True):
        text = text[:at] + mark + text[at:]
    return text


def pairs(documents):
    return [(d, head, tail) for d in documents for head, tail in permutations(d.entities, 2)]


def setfit(task: Path, steps: int):
    """Its defaults, but for a cap on the contrastive steps: uncapped, they are thousands."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained(
        "sentence-transformers/all-MiniLM-L6-v2",
        head_params={"class_weight": "balanced"},  # or it answers none to every pair
    )
    yield None
    shown = pairs(read(task / "examples-0.jsonl"))
    labels = [
        next((r.label for r in d.relations if (r.head, r.tail) == (h.id, t.id)), NONE)
        for d, h, t in shown
    ]
    data = Dataset.from_dict({"text": [marked(*pair) for pair in shown], "label": labels})
    with tempfile.TemporaryDirectory() as folder:
        options = TrainingArguments(folder, max_steps=steps, report_to="none", save_strategy="no")
        Trainer(model, options, train_dataset=data).train()
    yield lambda texts: list(model.predict(texts))


def bert(task: Path, steps: int):
    """One pass for each pair, in batches of like length. It is timed, not trained."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = "google-bert/bert-base-uncased"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    markers = {"[E1]": "[unused0]", "[/E1]": "[unused1]", "[E2]": "[unused2]", "[/E2]": "[unused3]"}
    tokenizer.add_special_tokens({"extra_special_tokens": list(markers.values())})
    yield None

    @torch.inference_mode()
    def predict(texts):
        for old, new in markers.items():
            texts = [text.replace(old, new) for text in texts]
        for at in range(0, len(texts), 32):
            model(
                **tokenizer(sorted(texts, key=len)[at : at + 32], padding=True, return_tensors="pt")
            )

    yield predict


def main() -> None:
    began = time.perf_counter()
    name, task, steps, sample = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])
    stages = {"setfit": setfit, "bert": bert}[name](task, steps)
    next(stages)
    loaded = time.perf_counter()
    predict = next(stages)
    fitted = time.perf_counter()
    gold = list(read(task / "test.jsonl"))
    every = pairs(gold)
    if name == "setfit":
        gold = random.Random(0).sample(gold, sample)
    asked = pairs(gold) if name == "setfit" else random.Random(0).sample(every, sample)
    predict([marked(*pair) for pair in asked[:2]])  # the first call reads the weights from disk
    warm = time.perf_counter()
    labels = predict([marked(*pair) for pair in asked])
    figures = {
        "start": loaded - began,
        "seconds": (time.perf_counter() - warm) * len(every) / len(asked),
    }
    if labels:
        found = {document.id: [] for document in gold}
        for (document, head, tail), label in zip(asked, labels, strict=True):
            found[document.id] += [Relation(head.id, tail.id, label)] * (label != NONE)
        predicted = [replace(document, relations=found[document.id]) for document in gold]
        figures |= {"fit": fitted - loaded, "f1": 100 * score(gold, predicted).f1}
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
