"""Lists, and how the pairs of a sentence settle each other's scores."""

import numpy as np
import pytest
from helpers import doc

from relshot.extraction.ties import Ties
from relshot.runtime.loading import load_model
from relshot.text.candidates import Candidates
from relshot.text.lists import lists


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[A] bought [B], [C] and the [D].", [[1, 2, 3]]),
        ("[A] and [B] bought [C] or [D] in May.", [[0, 1], [2, 3]]),
        ("[A] blocks not only [B] but also [C].", [[1, 2]]),
        ("[A] won [Big Cup] ([BC]), [D] (twice), and [E].", [[1, 3, 4]]),
        ("[A] likes [B], [C], [D], [E].", [[1, 2, 3, 4]]),
        ("[A] lives in [Aiken], [Georgia], [USA].", []),
        ("[A] bought [B] and [C] sued [D].", []),
        ("[A] bought [B], and [C] sued [D].", []),
        ("[A] blocks [B] but not [C].", []),
        ("[A] met [B|PERSON] and [C|ORG].", []),
        ("[A] ([B]) and [C] (", [[0, 2]]),
    ],
)
def test_lists(text, expected):
    document = doc(text)
    assert lists(document.text, document.entities) == expected


def settled(text, given, symmetric=False):
    document = doc(text)
    (scene,) = Candidates(document, load_model().tokenizer).scenes(0, lambda heads, _: heads >= 0)
    pairs = list(zip(scene.heads.tolist(), scene.tails.tolist(), strict=True))
    raw = np.array([[given.get(pair, 0.0)] for pair in pairs])
    scores, stands = Ties.of(document, scene).settle(raw, np.array([symmetric]), np.array([False]))
    return {pair: s for pair, s in zip(pairs, (scores * stands)[:, 0], strict=True) if s}


def test_a_list_takes_its_best_score_and_the_weaker_direction_falls():
    given = {(0, 1): 0.2, (0, 2): 0.9, (3, 0): 0.5}
    assert settled("[A] bought [B], [C] and [D].", given) == {(0, n): 0.9 for n in (1, 2, 3)}


def test_respectively_matches_one_to_one():
    text = "[A] and [B] inhibit [X] and [Y], respectively."
    assert settled(text, {(1, 2): 0.8}) == {(0, 2): 0.8, (1, 3): 0.8}


def test_a_symmetric_relation_has_the_mean_of_its_directions():
    assert settled("[A] wed [B].", {(0, 1): 0.5, (1, 0): 1.0}, symmetric=True) == {(0, 1): 0.75}
