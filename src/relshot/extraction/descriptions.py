"""A relation's classifier row, from its name and description alone."""

import re
from collections.abc import Sequence

import numpy as np

from relshot.adaptation.interface import Floats
from relshot.runtime.model import Model
from relshot.runtime.onnx_model import OnnxModel
from relshot.schema import RelationType
from relshot.text.passages import Passage, description_text, pair_spans

_ROLE = re.compile(r"\b(?:the )?(head|tail)\b", re.IGNORECASE)
_NAMES = {"head": "Alden", "tail": "Brenner"}
_FORWARD, _BACKWARD = 2.0, 0.75


def describe(model: Model, relations: Sequence[RelationType]) -> Floats:
    """One row for each relation.

    The one-pass generator knows what a description is about, but often not which way round it
    goes. So one that names its head and its tail is also read as a sentence, with names there.
    """
    rows = model.describe([description_text(r.name, r.description) for r in relations])
    if not isinstance(model, OnnxModel):
        return rows
    for row, relation in zip(rows, relations, strict=True):
        if passage := _as_sentence(relation.description or "", model):
            forward, backward = model.encode([passage])[:, : len(row)]
            row += _FORWARD * forward - _BACKWARD * backward
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def _as_sentence(description: str, model: Model) -> Passage | None:
    """Each role is filled where it is first named."""
    text, done, spans = "", 0, {}
    for match in _ROLE.finditer(description):
        role = match[1].lower()
        if role not in spans:
            text += description[done : match.start()]
            spans[role] = len(text), len(text) + len(_NAMES[role])
            text, done = text + _NAMES[role], match.end()
    text += description[done:]
    tokens = model.tokenizer(text)
    if len(spans) < 2 or len(tokens.ids) > tokens.size:
        return None
    head, tail = spans["head"], spans["tail"]
    return Passage(text, [pair_spans(head, tail), pair_spans(tail, head)])
