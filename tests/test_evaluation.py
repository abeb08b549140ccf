import gzip
import hashlib
import json
import random
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from relshot import RelshotError
from relshot.evaluation import download
from relshot.evaluation.episodes import Plan, Split, sample
from relshot.evaluation.evaluator import SplitEvaluator
from relshot.text.passages import Passage


def numbered(sizes):
    """Each instance's text is its relation's number."""
    return Split({str(n): [Passage(str(n), [])] * size for n, size in enumerate(sizes)}, {})


class Oracle:
    """Right about every relation but the first, which it takes for none."""

    describes, prompts = True, False

    def __init__(self):
        self.encoded = 0

    def encode(self, passages):
        self.encoded += len(passages)
        return self.describe([passage.text for passage in passages])

    def describe(self, descriptions):
        return np.eye(9, dtype=np.float32)[[int(text) for text in descriptions]]

    def adapt(self, support):
        def score(queries):
            none = 0.5 + queries[..., :1]
            return np.concatenate([queries @ support.descriptions.swapaxes(1, 2), none], axis=-1)

        return score


@given(st.lists(st.integers(4, 9), min_size=4, max_size=7), st.integers(0, 3), st.floats(0, 1))
def test_episodes_are_well_formed(sizes, shots, none_rate):
    plan = Plan(3, shots, 20, none_rate)
    relations, support, queries, answers = sample(numbered(sizes), plan)
    owner = np.arange(len(sizes)).repeat(sizes)
    assert (owner[support] == relations[..., None]).all()
    for chosen, shown, asked, right in zip(relations, support, queries, answers, strict=True):
        assert len(set(chosen)) == 3 and len(set(shown.flat)) == 3 * shots
        assert not set(asked) & set(shown.flat)
        assert [[*chosen, r].index(r) for r in owner[asked]] == right.tolist()


def test_every_instance_is_drawn_as_often():
    episodes = sample(numbered([5, 5]), Plan(2, 3, 5000))
    for drawn in (episodes.queries, *np.moveaxis(episodes.support, -1, 0)):
        assert np.bincount(drawn.ravel()) == pytest.approx([1000] * 10, rel=0.1)


def test_the_seed_fixes_the_episodes():
    first, again, other = (sample(numbered([9] * 6), Plan(3, 1, 9, seed=s)) for s in (0, 0, 1))
    assert (first.support == again.support).all() and (first.support != other.support).any()


def test_accuracy_intervals_and_results_by_relation():
    oracle = Oracle()
    evaluator = SplitEvaluator(oracle, numbered([3] * 4))
    closed = evaluator.run(Plan(2, 1, 2000))
    assert (closed.accuracy, closed.interval) == (100, 0)
    half = evaluator.run(Plan(2, 0, 2000, none_rate=0.5))
    assert half.relations == {"0": 0, "1": 100, "2": 100, "3": 100, "none": 100}
    assert half.accuracy == pytest.approx(87.5, abs=1.5)
    # A quarter of the episodes score one half, and the rest are right.
    assert half.interval == pytest.approx(1.96 * 50 * (3 / 16 / 2000) ** 0.5, rel=0.1)
    assert oracle.encoded == 12


@pytest.mark.parametrize(
    ("plan", "cause"),
    [(Plan(5, 1), "need 5 relations"), (Plan(4, 1, 9, 0.5), "need 5"), (Plan(2, 3), "'0' has 3")],
)
def test_impossible_episodes_are_refused(plan, cause):
    with pytest.raises(RelshotError, match=cause):
        sample(numbered([3] * 4), plan)


def test_evaluate_takes_a_file_gzipped_or_not(cli, data, tmp_path):
    packed = tmp_path / "toy.json.gz"
    packed.write_bytes(gzip.compress((data / "toy.json").read_bytes()))
    options = "--episodes", 50, "--shots", 2, "--json", "--descriptions", data / "pid2name.json"
    plain, gzipped = (cli("evaluate", path, *options)[1] for path in (data / "toy.json", packed))
    assert plain == gzipped and 50 < json.loads(plain)["accuracy"] <= 100


def test_leaderboard_files(cli, data, tmp_path):
    draw, episodes = random.Random(0), []
    for n_way, answer in ((3, 2), (2, 0), (3, 1)):
        support = [[toy.instance(verb, draw)] for verb in toy.VERBS[:n_way]]
        episodes.append({"meta_train": support, "meta_test": support[answer][0]})
    episodes[0]["relation"] = toy.VERBS[:3]
    (tmp_path / "in.json").write_text(json.dumps(episodes))
    assert cli("leaderboard", tmp_path / "in.json", "-o", tmp_path / "out.json")[0] == 0
    assert json.loads((tmp_path / "out.json").read_text()) == [2, 0, 1]


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    (tmp_path / "served").mkdir()
    (tmp_path / "served/val_wiki.json").write_bytes(b"{}")
    monkeypatch.setattr(download, "MD5", {"val_wiki.json": hashlib.md5(b"{}").hexdigest()})
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_download_checks_what_it_fetches_and_what_it_finds(cli, mirror, tmp_path):
    def fetch():
        return cli("download", "--data", tmp_path / "data", "--url", mirror)[2]

    served, kept = tmp_path / "served/val_wiki.json", tmp_path / "data/fewrel/val_wiki.json"
    assert "fetched and checked" in fetch() and kept.read_bytes() == b"{}"
    kept.write_bytes(b"mine")
    assert "has MD5" in fetch() and kept.read_bytes() == b"mine"
    kept.unlink()
    served.write_bytes(b"{ }")
    assert "was not saved" in fetch() and not kept.exists()
    served.unlink()
    assert "404" in fetch()
