"""Calibration, a wanted precision, the cross-validated estimate and the nearest examples."""

import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import EXAMPLES, doc, one

from relshot import Extractor, RelshotError, RelshotWarning
from relshot.extraction import threshold
from relshot.extraction.estimates import Share

FIRMS = ["Kestrel", "Oakmere", "Veldt", "Solmar", "Tessel", "Norcross", "Altair", "Pinefold"]


def annotated(n, label="acquired"):
    verb = "bought" if n % 2 else "sued"
    text = f"[{FIRMS[n % 8]}] {verb} [{FIRMS[n % 8 - 3]}] in {1990 + n}, said [Ana] on [Monday]."
    return doc(text, (0, label if n % 2 else "sued", 1), source=f"file:{n}")


def test_wilsons_interval_by_hand():
    assert Share(8, 10).interval == pytest.approx((0.490, 0.943), abs=1e-3)
    assert (Share(0, 0).value, Share(0, 0).interval) == (None, pytest.approx((0, 1)))


def test_calibration_recovers_a_known_distortion():
    random = np.random.default_rng(0)
    scores = random.uniform(0.05, 0.99, 100_000)
    labels = random.random(len(scores)) < threshold.calibrated(scores, (0.5, -1.0))
    assert threshold.calibrate(scores, labels) == pytest.approx((0.5, -1.0), abs=0.05)


def test_the_threshold_for_a_precision_by_hand():
    scores = np.array([0.9, 0.8, 0.4, 0.1])
    assert [threshold.for_precision(scores, p) for p in (0.69, 0.84, 0.95)] == [0.4, 0.8, 0.95]


def test_a_higher_precision_raises_the_threshold_and_is_saved(tmp_path):
    examples = [annotated(n) for n in range(8)]
    low, high = (Extractor.fit(examples, precision=p) for p in (0.4, 0.95))
    high.save(tmp_path / "saved")
    assert low.threshold < high.threshold == Extractor.load(tmp_path / "saved").threshold
    with pytest.raises(RelshotError, match="takes a threshold's place"):
        Extractor.fit(examples, precision=0.9, threshold=0.5)


def test_positives_alone_cannot_tell_a_precision(schema):
    with pytest.warns(RelshotWarning, match="used as the threshold"):
        extractor = Extractor.fit(schema, precision=0.8)
    estimate = extractor.estimate()
    assert (extractor.threshold, estimate.precision) == (0.8, {})
    assert estimate.recall["acquired"].total == 5


def test_mislabelled_examples_are_flagged():
    examples = [annotated(n) for n in range(24)]
    assert Extractor.fit(examples).estimate().doubts == []
    examples[5] = annotated(5, "sued")
    (edge,) = examples[8].relations
    examples[8] = replace(examples[8], relations=[replace(edge, head=edge.tail, tail=edge.head)])
    estimate = Extractor.fit(examples).estimate()
    found = {(doubt.where, doubt.given, doubt.likelier) for doubt in estimate.doubts}
    assert {
        ("file:5", "sued", "acquired"),
        ("file:8", "sued", "sued, the other way round"),
    } <= found
    assert {where for where, _, _ in found} == {"file:5", "file:8"}
    assert estimate.recall["acquired"] == Share(11, 11) and estimate.recall["sued"] == Share(11, 13)


def test_two_texts_give_no_estimate():
    assert Extractor.fit([annotated(0), annotated(1)]).estimate() is None


def test_an_edge_names_its_nearest_examples(schema, saved_extractor):
    example = schema.examples[2]
    result = one(Extractor.load(saved_extractor), example, nearest=2)
    first, second = result.relations[0].extra["nearest"]
    assert (first["text"], first["similarity"]) == (example.text, 1.0) and second["similarity"] < 1


def test_the_commands_show_them(cli, tmp_path):
    _, _, err = cli("fit", EXAMPLES / "relations.csv", "-o", tmp_path / "x")
    assert "95% intervals" in err and "Precision needs whole annotated sentences" in err
    _, out, _ = cli("extract", EXAMPLES / "news", "--model", tmp_path / "x", "--nearest", 1)
    assert len(json.loads(out.splitlines()[0])["relations"][0]["nearest"]) == 1
