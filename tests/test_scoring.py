from dataclasses import replace

import pytest
from helpers import doc

from relshot import Relation, RelshotError, score

TEXT = "[A] [B] [C] [D]"


def test_an_entity_never_found_costs_recall():
    gold = doc("[A] [B] [C] D", (0, "r", 1), (0, "r", 2))
    result = score([gold], [doc("[A] [B] C [D]", (0, "r", 1), (0, "r", 2))])
    assert (result.precision, result.recall, result.f1) == (0.5, 0.5, 0.5)


def test_direction_and_label_count_and_repeats_do_not():
    predicted = doc(TEXT, (0, "r", 1), (0, "r", 1), (1, "r", 0), (0, "s", 1))
    result = score([doc(TEXT, (0, "r", 1))], [predicted])
    assert (result.correct, result.predicted, result.relations["s"].gold) == (1, 3, 0)


def test_a_symmetric_edge_matches_either_way_round():
    predicted = replace(doc(TEXT), relations=[Relation("e0", "e1", "r", symmetric=True)])
    assert score([doc(TEXT, (1, "r", 0))], [predicted]).f1 == 1


def test_unlabelled_pairs_are_not_judged():
    gold = doc(TEXT, (0, "r", 1), (1, "none", 2), complete=False)
    result = score([gold], [doc(TEXT, (0, "r", 1), (1, "r", 2), (2, "r", 3))])
    assert (result.precision, result.unjudged) == (0.5, 1)


def test_a_missing_document_is_missed_and_a_foreign_one_is_an_error():
    gold = [doc(TEXT, (0, "r", 1), id=n) for n in range(2)]
    result = score(gold, gold[:1])
    assert (result.recall, result.missing) == (0.5, 1)
    with pytest.raises(RelshotError, match="has another text"):
        score(gold, [doc("Other.", id=0)])
