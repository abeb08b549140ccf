"""What every method promises, with a tiny random encoder."""

import shutil
from typing import NamedTuple

import numpy as np
import pytest
import torch
import toy
from helpers import doc, one

from relshot import Extractor, RelationType, RelshotError
from relshot.adaptation.interface import Support
from relshot.encoders.interface import Source
from relshot.evaluation.episodes import Plan, read_split, sample
from relshot.evaluation.evaluator import SplitEvaluator
from relshot.methods.pretraining import MTBConfig
from relshot.runtime.loading import load_model
from relshot.text.passages import Passage, prompted
from relshot.training import checkpoints, run
from relshot.training.config_file import ConfigFile


class Trained(NamedTuple):
    folder: object
    state: object
    network: object
    split: object


@pytest.fixture(scope="module", params=toy.METHODS)
def trained(request, data, tmp_path_factory):
    root = tmp_path_factory.mktemp("run")
    steps = toy.STEPS.get(request.param, 60)
    path = toy.write_config(
        root / "c.yaml", request.param, steps=steps, checkpoint_every=steps // 3
    )
    config = ConfigFile(path).config()
    state = run.train(config, data, root / "model", "cpu")
    network = config.method.build(Source(data)).model.eval()
    checkpoints.restore(root / "model/best.safetensors", network, {})
    return Trained(root / "model", state, network, read_split([data / "toy.json"]))


def episode(method, split, shots=(2, 2, 2)):
    """One episode's support and queries, encoded directly."""
    chosen = list(split.instances.values())[: len(shots)]
    vectors = method.encode([p for same, k in zip(chosen, shots, strict=True) for p in same[:k]])
    labels = np.eye(len(shots), dtype=np.float32).repeat(shots, axis=0)
    descriptions = method.describe(split.descriptions[: len(shots)])
    queries = method.encode([same[-1] for same in chosen])
    return Support(vectors[None], labels[None], descriptions[None]), queries[None]


def scores(method, split):
    support, queries = episode(method, split)
    return method.adapt(support)(queries)


def close(expected):
    return pytest.approx(expected, abs=5e-3, rel=1e-3)


def test_the_loss_falls(trained):
    _, first, *_, last = trained.state.history
    assert last.losses["model"] < first.losses["model"]


def test_the_toy_task_is_learned(trained):
    if isinstance(trained.state.config.method, MTBConfig):
        pytest.skip("MTB reads no labels, and the toy's names say nothing of its relations")
    assert SplitEvaluator(trained.network, trained.split).run(Plan(3, 2, 50)).accuracy > 50  # of 33


def test_adapting_changes_nothing(trained):
    network, split = trained.network, trained.split
    weights = {name: value.clone() for name, value in network.state_dict().items()}
    support, queries = episode(network, split)
    given = [array.copy() for array in support]
    scorer = network.adapt(support)
    before = scorer(queries)
    network.adapt(support._replace(vectors=support.vectors[:, ::-1].copy()))
    assert (scorer(queries) == before).all() and (network.adapt(support)(queries) == before).all()
    assert all((a == b).all() for a, b in zip(given, support, strict=True))
    assert all(torch.equal(value, weights[name]) for name, value in network.state_dict().items())


def test_cached_equals_uncached(trained):
    network, split = trained.network, trained.split
    episodes = sample(split, Plan(3, 2, 4))
    cached = SplitEvaluator(network, split).logits(episodes)
    instances = [passage for same in split.instances.values() for passage in same]
    for logits, relations, support, queries, _ in zip(cached, *episodes, strict=True):
        shown = [
            prompted(instances[n], split.descriptions[relation])
            if network.prompts
            else instances[n]
            for relation, shots in zip(relations, support, strict=True)
            for n in shots
        ]
        given = Support(
            network.encode(shown)[None],
            np.eye(3, dtype=np.float32).repeat(2, axis=0)[None],
            network.describe([split.descriptions[n] for n in relations])[None],
        )
        direct = network.adapt(given)(network.encode([instances[n] for n in queries])[None])
        assert logits == close(direct[0])


def test_a_batch_changes_no_vector(trained):
    text = "so " * 40 + "ana met bo ."  # longer than the transformer's window
    passages = [same[0] for same in trained.split.instances.values()]
    passages.insert(3, Passage(text, [(120, 123, 128, 130), (0, 2, 3, 5), (128, 130, 120, 123)]))
    alone = [
        trained.network.encode([Passage(p.text, [pair])]) for p in passages for pair in p.pairs
    ]
    assert trained.network.encode(passages) == close(np.concatenate(alone))


def test_other_sizes_work_or_are_refused(trained):
    network, split = trained.network, trained.split
    for fixed, shots, cause in [
        (network.n_way, (2, 2), "takes 3 ways only, not 2"),
        (network.n_shot, (2, 1, 2), "takes 2-shot episodes only, not 1"),
    ]:
        support, queries = episode(network, split, shots)
        if fixed:
            with pytest.raises(RelshotError, match=cause):
                network.adapt(support)
        else:
            assert network.adapt(support)(queries).shape == (1, len(shots), len(shots) + 1)


def test_padding_of_unequal_shots_changes_no_score(trained):
    shots = (2, 2, 2) if trained.network.n_shot else (3, 1, 2)
    support, queries = episode(trained.network, trained.split, shots)
    more = (0, 0), (2, 0), (0, 0)
    padded = Support(
        np.pad(support.vectors, more, constant_values=5),
        np.pad(support.labels, more),
        support.descriptions,
    )
    assert trained.network.adapt(padded)(queries) == close(trained.network.adapt(support)(queries))


def test_saving_and_moving_keep_the_scores(trained, tmp_path):
    model = load_model(shutil.copytree(trained.folder, tmp_path / "moved"))
    expected, found = scores(trained.network, trained.split), scores(model, trained.split)
    if model.manifest.runtime == "onnx":
        assert found == pytest.approx(expected, abs=0.1)  # its weights are stored in eight bits
    elif trained.network.knows_none:
        assert found == close(expected)
    else:
        fitted = min(model.manifest.settings["calibration"], key=lambda c: abs(c["shots"] - 2))
        assert found[..., :-1] == close(fitted["slope"] * expected[..., :-1] + fitted["offset"])


def test_it_serves_an_extractor_or_says_that_it_cannot(trained, tmp_path):
    examples = [
        doc(f"[{head}] {verb} {verb} {verb} [{tail}] .", (0, verb, 1))
        for verb in toy.VERBS[:2]
        for head, tail in zip(toy.NAMES, toy.NAMES[1:], strict=False)
    ]
    if not trained.network.serves_extractors:
        with pytest.raises(RelshotError, match="cannot extract"):
            Extractor.fit(examples, model=trained.folder)
        return
    extractor = Extractor.fit(examples, model=trained.folder)
    extractor.save(tmp_path / "saved")
    text = doc("[flo] sued sued sued [ana] .")
    assert one(extractor, text).triples() == [("flo", "sued", "ana")]
    assert one(Extractor.load(tmp_path / "saved"), text) == one(extractor, text)


def test_no_shots_work_or_are_refused(trained):
    evaluator, described = (
        SplitEvaluator(trained.network, trained.split),
        [RelationType("a", "met")],
    )
    if trained.network.describes:
        assert np.isfinite(evaluator.logits(sample(trained.split, Plan(3, 0, 4)))).all()
        extractor = Extractor.fit(relations=described, model=trained.folder)
        assert len(one(extractor, doc("[ana] met [bo] ."), threshold=0).relations) == 1
    else:
        with pytest.raises(RelshotError, match="reads no descriptions"):
            evaluator.run(Plan(3, 0))
        with pytest.raises(RelshotError, match=r"reads no descriptions|cannot extract"):
            Extractor.fit(relations=described, model=trained.folder)
