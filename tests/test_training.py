import json
import subprocess
import sys

import msgspec
import pytest
import torch
import toy
from helpers import ROOT
from safetensors.torch import load_file

from relshot import RelshotError
from relshot.encoders import pretrained
from relshot.encoders.interface import Source
from relshot.encoders.words import read_glove
from relshot.experiments.reproduce import Job
from relshot.methods.batches import SentencesConfig
from relshot.methods.one_pass import export, packing
from relshot.runtime.loading import BUNDLED, load_model
from relshot.runtime.onnx_model import _session
from relshot.training import checkpoints, run
from relshot.training import data as corpora
from relshot.training.batches import sampler
from relshot.training.config import Config, OptimiserConfig
from relshot.training.config_file import ConfigFile
from relshot.training.trainer import rate_factor

EXPERIMENTS = sorted(ROOT.glob("configs/*/*.yaml"))


def weights(folder):
    return load_file(folder / "checkpoint.safetensors")


def config_of(folder, method, **fields):
    return ConfigFile(toy.write_config(folder / "c.yaml", method, **fields)).config()


@pytest.mark.parametrize("method", ["one-pass", "hdn", "ensemble"])
def test_a_resumed_run_equals_an_unbroken_one(data, tmp_path, method):
    def stop(stage, done, total):
        if done == 3:
            raise KeyboardInterrupt

    config = config_of(tmp_path, method)
    run.train(config, data, tmp_path / "whole", "cpu")
    with pytest.raises(KeyboardInterrupt):
        run.train(config, data, tmp_path / "broken", "cpu", stop)
    reported = []
    run.train(config, data, tmp_path / "broken", "cpu", report=reported.append)
    assert [record.step for record in reported] == [4]
    torch.testing.assert_close(weights(tmp_path / "broken"), weights(tmp_path / "whole"))


def test_two_processes_learn_what_one_does_from_the_same_batches(data, tmp_path):
    sgd = {"name": "sgd"}  # AdamW would blow rounding errors up into whole steps
    for name, batches in (("alone", 1), ("one", 2)):
        config = config_of(tmp_path, "hdn", batches=batches, optimiser=sgd)
        run.train(config, data, tmp_path / name, "cpu")
    launch = ["torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    launch += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    train = ["relshot", "train", tmp_path / "c.yaml", "--data", data, "--device", "cpu"]
    command = [sys.executable, "-m", *launch, "-m", *train, "-o", tmp_path / "two"]
    subprocess.run(command, check=True, timeout=300)
    one, two = weights(tmp_path / "one"), weights(tmp_path / "two")
    torch.testing.assert_close(two, one, atol=1e-5, rtol=1e-4)
    markers = "objective/model.encoder.markers"
    assert (weights(tmp_path / "alone")[markers] - two[markers]).abs().max() > 1e-4
    assert load_model(tmp_path / "two").manifest.training["sentences"] == 4 * 2 * 24


@pytest.mark.parametrize("method", ["one-pass", "hdn", "proto", "ensemble"])
def test_mixed_precision_trains(data, tmp_path, method):
    config = config_of(tmp_path, method, precision="bfloat16", steps=2)
    state = run.train(config, data, tmp_path / "run", "cpu")
    assert 0 < state.history[-1].losses["model"] < 1000


def test_held_out_relations_choose_the_checkpoint_and_are_not_trained_on(data, tmp_path):
    files = {"corpora": [{"format": "fewrel", "files": ["toy.json.gz"]}]}
    fields = {"data": files | {"hold_out": ["met", "paid"], "exclude": ["sued"]}}
    config = config_of(tmp_path, "proto", validation={"ways": 2}, separation=True, **fields)
    loaded = corpora.load(config, data, load_model().tokenizer)
    assert set(loaded.sentences) == set(toy.VERBS) - {"met", "paid", "sued"}
    state = run.train(config, data, tmp_path / "run", "cpu")
    assert [len(record.separation) for record in state.history] == [2, 2, 2]
    best = checkpoints.read_state(tmp_path / "run/best.safetensors").history[-1]
    assert best.accuracy == max(record.accuracy for record in state.history)


def test_docred_pairs_of_an_excluded_relation_are_neither_positive_nor_none(data, tmp_path):
    names = [[{"sent_id": 0, "pos": [n, n + 1]}] for n in range(4)]
    facts = [(0, 1, "kept", [0]), (0, 1, "too", [0]), (0, 2, "barred", [0]), (1, 3, "kept", [5])]
    labels = [dict(zip(["h", "t", "r", "evidence"], fact, strict=True)) for fact in facts]
    article = {"title": "t", "sents": [list("abcd")], "vertexSet": names, "labels": labels}
    (tmp_path / "d.json").write_text(json.dumps([article] * 3))
    corpus = {"corpora": [{"format": "docred", "files": ["d.json"]}], "exclude": ["barred"]}
    path = toy.write_config(tmp_path / "c.yaml", "one-pass", data=corpus | {"min_sentences": 1})
    path.write_text(path.read_text().replace("ways: 4", "ways: 2"))
    loaded = corpora.load(ConfigFile(path).config(), tmp_path, load_model().tokenizer)
    held = {
        (p[0] // 2, p[2] // 2): v for p, v in next(iter(loaded.sentences["kept"])).labels.items()
    }
    assert (held[0, 1], held[1, 0]) == ({"kept", "too"}, set())
    assert not {(0, 2), (2, 0), (1, 3)} & held.keys()


def test_a_folder_of_other_things_or_another_run_is_refused(cli, data, tmp_path):
    def train(folder, **fields):
        path = toy.write_config(tmp_path / "c.yaml", "proto", steps=1, **fields)
        return cli("train", path, "--data", data, "-o", folder)

    assert train(tmp_path / "run")[0] == 0
    assert "another config" in train(tmp_path / "run", seed=1)[2]
    assert "is not empty" in train(tmp_path)[2]


def test_a_run_starts_from_another_runs_encoder(data, tmp_path):
    run.train(config_of(tmp_path, "mtb"), data, tmp_path / "first", "cpu")
    config = config_of(tmp_path, "simple-fsre", start="first", seed=1)
    frozen = msgspec.structs.replace(config, method=msgspec.structs.replace(config.method, rate=0))
    run.train(frozen, data, tmp_path / "second", "cpu")
    first, second = (load_file(tmp_path / f"{n}/weights.safetensors") for n in ("first", "second"))
    assert all(torch.equal(first[name], second[name]) for name in second)
    with pytest.raises(RelshotError, match="another kind of encoder"):
        run.train(config_of(tmp_path, "siamese", start="first"), data, tmp_path / "third", "cpu")


def test_mtb_pairs_sentences_by_their_entities_and_leaves_barred_pairs_out(data, tmp_path):
    corpus = {"corpora": [{"format": "fewrel", "files": ["toy.json"]}], "exclude": ["sued"]}
    config = config_of(tmp_path, "mtb", data=corpus)
    loaded = corpora.load(config, data, config.method.build(Source(data)).model.encoder.tokenizer)
    assert not any("sued" in s.text for found in loaded.sentences.values() for s in found)
    passages = sampler(loaded, config.method.batch, 0)(0).passages
    names = [(p.text[a:b], p.text[c:d]) for p in passages for a, b, c, d in p.pairs]
    assert names[0::2] == names[1::2] and len(set(names)) == 8
    assert all(set(a) & set(b) for a, b in zip(names[0::4], names[2::4], strict=True))


def test_made_sentences_borrow_real_pairs_and_do_not_hold_their_relations(data, tmp_path):
    config = config_of(tmp_path, "one-pass")
    loaded = corpora.load(config, data, config.method.build(Source(data)).model.encoder.tokenizer)
    draw = sampler(loaded, SentencesConfig(ways=4, made_ways=3), 0)
    batch = draw(0)
    real = sum(len(passage.pairs) for passage in batch.passages[:12])
    assert (len(batch.passages), len(batch.descriptions)) == (12 + 9 + 3, 7)
    assert batch.known[real:].all() and not batch.positive[real:, :4].any()
    assert not (batch.support & ~batch.positive).any() and draw(0).passages == batch.passages
    assert any(p.text[a:b] in toy.NAMES for p in batch.passages[12:] for a, b, _, _ in p.pairs)


def test_only_the_named_layers_are_kept(data):
    def layers(*kept):
        config = pretrained.PretrainedConfig("encoder", 24, layers=kept)
        return [
            layer.output.dense.weight
            for layer in pretrained.load(config, Source(data))[1].encoder.layer
        ]

    (kept,) = layers(1)
    assert torch.equal(kept, layers()[1])
    with pytest.raises(RelshotError, match="does not have the `layers`"):
        layers(2)


def test_four_bit_word_vectors_come_back_within_half_a_step(tmp_path):
    table = torch.nn.Embedding(4096, 64)
    for name, content in packing.files(
        "t", export._graph(table, {"ids": torch.arange(5)[None]}, ["states"]), 4
    ).items():
        (tmp_path / name).write_bytes(content)
    (found,) = _session(tmp_path / "t.onnx", "cpu")(None, {"ids": torch.arange(4096)[None].numpy()})
    exact = table.weight.detach().view(4096, 2, 32)
    errors = (torch.from_numpy(found).view_as(exact) - exact).abs()
    assert (errors <= exact.abs().amax(-1, True) / 13.8).all()
    assert (tmp_path / "t.weights").stat().st_size < 0.6 * exact.numel()


def test_the_rate_rises_and_falls():
    factors = [rate_factor(step, 5, OptimiserConfig(warm_up=0.4)) for step in range(5)]
    assert factors == [0.5, 1, 0.75, 0.5, 0.25]


def test_configs_extend_and_name_the_file_of_a_mistake(tmp_path):
    toy.write_config(tmp_path / "base.yaml", "hdn", short={"steps": 2, "method": {"beta": 0.3}})
    child = tmp_path / "child.yaml"
    child.write_text("extends: base.yaml\nmethod: {generator: none, encoder_rate: null}\n")
    config = ConfigFile(child, short=True).config()
    method = config.method
    assert (config.steps, method.beta, method.generator, method.encoder_rate) == (
        2,
        0.3,
        "none",
        1e-5,
    )
    child.write_text("extends: base.yaml\nmethod:\n  betta: 1\n")
    with pytest.raises(RelshotError, match=r"child\.yaml:3: .*betta"):
        ConfigFile(child).config()
    child.write_text("extends: child.yaml\n")
    with pytest.raises(RelshotError, match="in a circle"):
        ConfigFile(child)


@pytest.mark.parametrize("path", EXPERIMENTS, ids=lambda path: path.stem)
def test_each_experiment_has_two_schedules_and_tests_on_unseen_relations(path):
    full, short = Job(path, short=False), Job(path, short=True)
    assert short.config.steps < full.config.steps
    data = full.config.data
    for test in full.experiment.tests.values():
        if set(test.files) & {name for corpus in data.corpora for name in corpus.files}:
            assert set(test.relations) == set(data.exclude) != set()
            assert not set(test.relations) & set(data.hold_out)


def test_the_bundled_model_is_the_committed_configs_and_fits_its_budget():
    trained = msgspec.convert(load_model().manifest.training["config"], Config)
    committed = ConfigFile(ROOT / "configs/bundled.yaml").config()
    assert trained == msgspec.structs.replace(committed, batches=1)
    assert sum(file.stat().st_size for file in BUNDLED.iterdir()) < 30e6


def test_glove_files(tmp_path):
    (tmp_path / "g.txt").write_text("the 1 2\r\n. . . 3 4\nthe 5 6\nbad 7\n")
    words, vectors = read_glove(tmp_path / "g.txt", 3)
    assert (words, vectors.tolist()) == (["the", ". . ."], [[1, 2], [3, 4]])
    with pytest.raises(RelshotError, match=r"g\.txt:4: is not a word and its vector"):
        read_glove(tmp_path / "g.txt", 9)
