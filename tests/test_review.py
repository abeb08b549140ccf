"""The review's session and its file."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from helpers import ROOT, doc

from relshot import Document, RelationType, RelshotError
from relshot.review import ranking, session, views
from relshot.review.session import Session
from relshot.review.store import Store
from relshot.runtime.loading import load_model
from relshot.runtime.onnx_model import OnnxModel

TEXT = "It rained. 🚀 Kestrel bought Oakmere. Later, Veldt bought Solmar. Tessel sued Altair."


@pytest.fixture
def review():
    review = Session(Store(":memory:"), load_model())
    review.add_documents([Document("d", TEXT), Document("e", "So velotinib bought jak2.")])
    review.add_relation(RelationType("acquired"))
    return review


def accept(review):
    return review.answer(1, (2, 9), (17, 24), "acquired", None)


def matches(review, threshold=0.3):
    review.settle()
    return [
        (m.text[slice(*m.head)], m.text[slice(*m.tail)]) for m in views.matches(review, threshold)
    ]


def test_one_mark_finds_the_others_and_undoing_it_leaves_nothing(review):
    id = accept(review)
    assert matches(review, 0.5) == [("Veldt", "Solmar")]
    (result,) = views.results(review, 0.5)
    assert result.triples() == [("Kestrel", "acquired", "Oakmere"), ("Veldt", "acquired", "Solmar")]
    review.undo(id)
    assert (matches(review), review.examples(), views.queue(review, 5)) == ([], [], [])


def test_a_rejection_lowers_the_pairs_like_it(review):
    review.add_documents([Document("f", "Then Norcross sued Pinefold. Tessel bought Altair.")])
    accept(review)
    review.answer(3, (0, 6), (12, 18), "acquired", None)
    assert ("Norcross", "Pinefold") in matches(review)
    review.answer(3, (0, 6), (12, 18), "none", 2)
    assert ("Norcross", "Pinefold") not in matches(review)


def test_a_marked_name_becomes_an_entity_everywhere(review):
    review.add_documents([Document("f", "Then jak2 bought velotinib, not jak22.")])
    review.answer(4, (3, 12), (20, 24), "acquired", None)
    assert ("jak2", "velotinib") in matches(review)
    assert len(review.sentences[5].marked.entities) == 2


def test_an_answer_reads_only_its_own_sentence_again(review, monkeypatch):
    accept(review)
    windows, read = [], OnnxModel.read
    monkeypatch.setattr(OnnxModel, "read", lambda self, w: windows.append(w) or read(self, w))
    review.answer(3, (0, 6), (12, 18), "none", None)
    assert len(windows) == 1


def test_the_background_gives_the_same_scores(review, monkeypatch):
    accept(review)
    expected = review.scores
    monkeypatch.setattr(session, "_SWEPT_AT_ONCE", 0)
    monkeypatch.setattr(ranking, "_PAIRS_AT_ONCE", 1)
    review.undo(1)
    accept(review)
    review.settle()
    assert review.swept is review.task and (review.scores.keys == expected.keys).all()
    assert review.scores.scores == pytest.approx(expected.scores, abs=1e-3)


def test_the_queue_starts_with_the_most_doubtful_pair(review):
    review.add_documents([Document("f", "Norcross took control of Pinefold. Altair got Tessel.")])
    accept(review)
    closeness = [
        min(i.score / ranking.DOUBT, (1 - i.score) / (1 - ranking.DOUBT))
        for i in views.queue(review, 9)
    ]
    assert len(closeness) > 1 and closeness == sorted(closeness, reverse=True)


def test_the_estimate_by_hand():
    points = {point[0]: point[1:] for point in ranking.curve(np.array([1, 0.5, 0.3, 0.2]))}
    assert (points[0.5], points[0.05]) == ((2, 0.75, 0.75), (4, 0.5, 1))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ((9, (0, 1), (2, 3), "acquired"), "no sentence 9"),
        ((1, (2, 9), (17, 99), "acquired"), "no span"),
        ((1, (2, 9), (2, 9), "acquired"), "same words"),
        ((1, (2, 9), (9, 10), "acquired"), "no readable character"),
        ((1, (2, 9), (17, 24), "other"), "no relation 'other'"),
        ((5, (0, 3), (8, 10), "firms"), "schema wants"),
    ],
)
def test_what_could_not_be_fitted_is_not_stored(review, given, cause):
    review.add_relation(RelationType("firms", head=("ORG",)))
    review.add_documents([doc("[Ana|PER] met [Bo|PER].", id="g")])
    with pytest.raises(RelshotError, match=cause):
        review.answer(*given, None)
    assert review.store.answers() == []


def test_format_version_1_opens_whole(tmp_path):
    path = shutil.copy(ROOT / "tests/saved/review-v1.sqlite", tmp_path)
    with closing(Store(path)) as store:
        examples = Session(store, load_model()).examples()
        assert store.relations() == [RelationType("acquired", "head bought tail")]
    assert [d.triples() for d in examples] == [[("Kestrel", "acquired", "Oakmere")], []]
    assert examples[1].relations[0].is_none


def test_other_files_are_refused_and_left_alone(tmp_path):
    (tmp_path / "notes").write_text("These are somebody's notes.")
    with pytest.raises(RelshotError, match="not a database"):
        Store(tmp_path / "notes")
    with closing(Store(tmp_path / "p")), pytest.raises(RelshotError, match="another server"):
        Store(tmp_path / "p")
    with closing(sqlite3.connect(tmp_path / "p")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(RelshotError, match="upgrade relshot"):
        Store(tmp_path / "p")
