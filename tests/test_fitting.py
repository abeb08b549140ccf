"""The steps of fitting: labels, features, counter-examples and the threshold."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import doc

from relshot import Extractor, RelationType
from relshot.extraction import counter_examples, examples, threshold
from relshot.extraction.features import NO_TYPE, read_scene, type_code, type_codes
from relshot.extraction.labels import Labels
from relshot.extraction.ties import Ties
from relshot.progress import silent
from relshot.runtime.loading import load_model
from relshot.text.candidates import Candidates

FOUR = "[Kestrel|ORG] bought [Oakmere|ORG] from [Ana|PER] and [Tessel|ORG]."


def encode(documents, gap=0):
    relations = [RelationType("acquired")]
    labels = Labels(documents, relations)
    return examples.encode(documents, relations, labels, load_model(), gap, silent)


def test_the_other_pairs_of_a_complete_document_are_none():
    encoded = encode([doc(FOUR, (0, "acquired", 1))])
    assert (len(encoded.labels), encoded.labels.sum(), encoded.guessed) == (12, 1, False)


def test_unlabelled_pairs_are_not_none():
    partial = doc(FOUR, (0, "acquired", 1), complete=False)
    encoded = encode([partial, doc("[Veldt] bought [Solmar].")])
    # The pair, its reverse, and both ways round in three frames.
    assert (len(encoded.labels), encoded.labels.sum(), encoded.guessed) == (8, 1, True)


def test_pairs_that_were_not_scored_are_not_none():
    example = doc(f"{FOUR} Then [Veldt] fell.", (0, "acquired", 1))
    passed_over = replace(example, not_scored={"different sentences": 8})
    assert [len(encode([e], gap=1).labels) for e in (example, passed_over)] == [20, 12]


def test_a_repeated_example_counts_once():
    example = doc(FOUR, (0, "acquired", 1))
    assert len(encode([example, example]).labels) == 12


def test_a_counter_example_without_types_borrows_them():
    typed = encode([doc(FOUR, (0, "acquired", 1)), doc("[A] sued [B].", relations=[])]).typed()
    assert NO_TYPE not in typed.features.types
    assert (typed.features.types[:2] == type_code("org")).all()


def test_decoys_are_unmarked_names_that_are_not_listed_with_the_pair():
    example = doc("[Ana] works for [Kestrel] and Oakmere, said Bo Lind.", (0, "works_for", 1))
    _, (decoys, weight), *_ = counter_examples.make(example)
    names = {entity.id: decoys.mention(entity) for entity in decoys.entities}
    pairs = {(names[r.head], names[r.tail]) for r in decoys.relations}
    assert {("Ana", "Bo Lind"), ("Bo Lind", "Kestrel")} <= pairs
    assert ("Ana", "Oakmere") not in pairs and weight < 1


def test_layout_and_words_by_hand():
    model, document = load_model(), doc("[a|X] sold the [b|X] to the [c|Y]")
    keep = lambda heads, tails: (heads == 0) & (tails == 2)  # noqa: E731
    (scene,) = Candidates(document, model.tokenizer).scenes(0, keep)
    (features,) = read_scene(model, scene, type_codes(document), Ties.of(document, scene))
    assert features.measures[0, -5:] / 0.7 == pytest.approx([1, np.log(6), np.log(2), 0, 0])
    assert features.rivals.tolist() == [[1, 0]]
    assert (
        features.keyed(False)[2].tolist() == [0.5] * 6
    )  # four distinct words, the first and the last


def test_the_best_threshold_by_hand():
    scores = np.array([[0.92], [0.62], [0.38], [0.12]])
    assert threshold.best_threshold(scores, scores > 0.5) == pytest.approx(0.5)


def test_the_threshold_comes_from_the_examples(monkeypatch):
    annotated = [doc(f"In {1990 + n}, {FOUR}", (0, "acquired", 1)) for n in range(6)]
    chosen = []
    for best in (0.1, 0.9):
        monkeypatch.setattr(threshold, "best_threshold", lambda *_, best=best: best)
        chosen.append(Extractor.fit(annotated).threshold)
    assert chosen[0] < chosen[1]
    assert Extractor.fit(annotated, threshold=0.77).threshold == 0.77
