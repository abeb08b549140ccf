import json
import shutil

import pytest
from helpers import ROOT, doc, one

from relshot import Extractor, RelationType, RelshotError, RelshotWarning
from relshot.extraction import saving
from relshot.runtime.loading import BUNDLED


@pytest.fixture
def saved(extractor, tmp_path):
    extractor.save(tmp_path / "saved")
    return tmp_path / "saved"


def results(extractor, news):
    return list(extractor.extract(news, threshold=0))


@pytest.mark.filterwarnings("error")
def test_a_moved_folder_gives_the_same_results(extractor, saved, news):
    loaded = Extractor.load(saved.rename(saved.with_name("moved")))
    assert results(loaded, news) == results(extractor, news)
    assert (loaded.examples, loaded.relations) == (extractor.examples, extractor.relations)


def test_another_model_travels_with_the_extractor(tmp_path, news):
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    extractor = Extractor.fit(relations=[RelationType("r", "head bought tail")], model=model)
    extractor.save(tmp_path / "saved")
    shutil.rmtree(model)
    assert results(Extractor.load(tmp_path / "saved"), news) == results(extractor, news)


def test_weights_of_another_release_are_fitted_again(extractor, saved, news, monkeypatch):
    monkeypatch.setattr(saving, "RECIPE", saving.RECIPE + 1)
    with pytest.warns(RelshotWarning, match="fitted again"):
        assert results(Extractor.load(saved), news) == results(extractor, news)


def test_damaged_weights_are_fitted_again(extractor, saved, news):
    (saved / "classifiers.safetensors").write_bytes(b"junk")
    with pytest.warns(RelshotWarning, match="fitted again"):
        assert results(Extractor.load(saved), news) == results(extractor, news)


def test_a_later_format_is_refused_clearly(saved):
    manifest = saved / "extractor.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 99}))
    with pytest.raises(RelshotError, match=r"version 99.*upgrade"):
        Extractor.load(saved)


def test_saving_replaces_an_extractor_and_nothing_else(extractor, saved):
    extractor.save(saved)
    (saved / "notes.txt").write_text("mine")
    for folder in (saved, saved.parent):
        with pytest.raises(RelshotError, match="no part of a saved extractor"):
            extractor.save(folder)
    assert (saved / "notes.txt").read_text() == "mine"


@pytest.mark.filterwarnings("ignore::relshot.RelshotWarning")
def test_format_version_1_opens_whole():
    extractor = Extractor.load(ROOT / "tests/saved/extractor-v1")
    assert extractor.relations == [
        RelationType("acquired", "head bought tail", ("ORG",), ("ORG",), False, 0.45)
    ]
    assert (len(extractor.examples), extractor.threshold, extractor.sentence_gap) == (5, 0.6, 1)
    assert one(extractor, doc("[A] bought [B].")).triples() == [("A", "acquired", "B")]
