"""Each equation, on a case worked out by hand."""

from math import e, log, sqrt

import numpy as np
import pytest
import torch
import toy
from hypothesis import given
from hypothesis import strategies as st
from torch import tensor

from relshot.adaptation import calibration, one_pass
from relshot.adaptation.one_pass import likeness
from relshot.encoders import markers
from relshot.encoders.interface import Source
from relshot.encoders.networks import AttentionPool
from relshot.encoders.pretrained import pool_description
from relshot.encoders.sentences import distances
from relshot.evaluation.separation import class_separation
from relshot.methods.ensemble import metrics
from relshot.methods.ensemble.model import combine, joint_loss
from relshot.methods.episodic import prototypes
from relshot.methods.hdn import model as hdn
from relshot.methods.hdn.aligner import Aligner, masked_cross_entropy
from relshot.training import batches
from relshot.training import data as corpora
from relshot.training.config_file import ConfigFile


def equal(found, expected):
    return np.allclose(torch.as_tensor(found).detach(), expected, atol=1e-5)


@pytest.fixture
def build(data, tmp_path):
    def build(method):
        config = ConfigFile(toy.write_config(tmp_path / "c.yaml", method)).config()
        objective = config.method.build(Source(data))
        loaded = corpora.load(config, data, objective.model.encoder.tokenizer)
        return objective, batches.sampler(loaded, config.method.batch, 0)(0)

    return build


def test_class_separation():
    # Within: (0 + 2/4) / 2. Overall: 6 of the 16 pairs are at right angles.
    vectors = np.array([[[2.0, 0], [1, 0]], [[1, 0], [0, 3]]])
    assert class_separation(vectors) == pytest.approx(1 - (1 / 4) / (6 / 16))


def test_markers_meet_in_order():
    marked = markers.mark(np.array([7, 8, 9, 10]), np.array([2, 3, 1, 2]))
    assert marked.tolist() == [7, -3, 8, -4, -1, 9, -2, 10]


@given(st.lists(st.integers(1, 8), min_size=4, max_size=4))
def test_markers_hold_their_entities_however_they_nest(places):
    head, tail = sorted(places[:2]), sorted(places[2:])
    spans = [head[0], head[1] + 1, tail[0], tail[1] + 1]
    marked = markers.mark(np.arange(10), np.array(spans)).tolist()
    for start, end, span in ((-1, -2, spans[:2]), (-3, -4, spans[2:])):
        inside = marked[marked.index(start) : marked.index(end)]
        assert [id for id in inside if id >= 0] == list(range(*span))


def test_a_description_is_its_first_token_and_the_mean_of_the_rest():
    states = tensor([[[1.0], [2], [4], [99]]])
    assert equal(pool_description(states, tensor([[1, 1, 1, 0]])), [[1, 3]])


def test_one_step_on_the_support_set():
    # From zero, both answers have p = 1/2, so the gradient is ∓x/2.
    inputs, labels = tensor([[[2.0, 1]]]), tensor([[[1.0, 0]]])
    tuned = hdn.tune(torch.zeros(1, 2, 2), inputs, labels, hdn.TuningConfig(1, 0.1, "sgd"))
    assert equal(tuned, [[[0.1, 0.05], [-0.1, -0.05]]])
    tuned = one_pass.tune(
        np.zeros((2, 2)),
        *(x[0].numpy() for x in (inputs, labels)),
        one_pass.Tuning(steps=1, rate=0.1),
    )
    assert equal(tuned, [[0.1, 0.05], [-0.1, -0.05]])


def test_the_explicit_adam_steps_are_pytorchs():
    torch.manual_seed(0)
    start, inputs, labels = torch.randn(1, 3, 4), torch.randn(1, 3, 4), torch.eye(3)[None]
    weights = start.clone().requires_grad_()
    adam = torch.optim.Adam([weights], 1e-2)
    for _ in range(10):
        adam.zero_grad()
        (-labels * (inputs @ weights.mT).log_softmax(-1)).sum().backward()
        adam.step()
    assert equal(hdn.tune(start, inputs, labels, hdn.TuningConfig()), weights.detach())


def test_the_one_pass_start_and_none():
    tuning = one_pass.Tuning(scale=2, description_weight=3)
    rows = one_pass.start(np.array([[1.0, 0]]), np.array([[0, 1.0]] * 4), np.ones((4, 1)), tuning)
    assert equal(rows, [[0.6, 0.8]])
    logits = one_pass.Head(np.eye(2), tuning).logits(rows, np.array([[1.0, 0]]))
    assert equal(logits, [[1.2, log(e**2 + 1)]])


def test_the_aligner_is_info_nce():
    aligner = Aligner(2, temperature=0.5)
    aligner.mlp = torch.nn.Identity()
    same = torch.eye(2, dtype=bool)
    assert equal(aligner(torch.eye(2), torch.eye(2), same, same | True), -log(e**2 / (e**2 + 1)))


def test_a_column_that_is_not_allowed_takes_no_part():
    right, allowed = tensor([[True, False, False]]), tensor([[True, True, False]])
    assert equal(masked_cross_entropy(tensor([[0.0, 0, 9]]), right, allowed), log(2))


@pytest.mark.parametrize("method", ["hdn", "one-pass"])
def test_step_one_moves_the_aligner_alone_and_step_two_reaches_the_generator(build, method):
    objective, batch = build(method)
    losses = objective.losses(batch)

    def reached(loss):
        objective.zero_grad()
        loss.value.backward()
        names = [n for n, p in objective.named_parameters() if p.grad is not None and p.grad.any()]
        return loss.optimiser, {name.removeprefix("model.").split(".")[0] for name in names}

    assert reached(next(losses)) == ("aligner", {"aligner"})
    optimiser, parts = reached(next(losses))
    assert optimiser == "model" and {"encoder", "generator"} <= parts and "average" not in parts


def test_the_moving_average(build):
    objective, _ = build("hdn")
    objective.model.encoder.markers.data.fill_(101)
    objective.average.encoder.markers.data.fill_(1)
    objective.after_step()
    assert equal(objective.average.encoder.markers, 2)


def test_prototypes_and_feature_attention():
    vectors = tensor([[[1.0, 0], [1, 1.8], [5, 5]]])
    labels = tensor([[[1.0, 0], [1, 0], [0, 1]]])
    assert equal(prototypes(vectors, labels), [[[1, 0.9], [5, 5]]])
    assert equal(metrics.spread(vectors, labels), [[[0, 2 * 1.8 / 4], [0, 0]]])
    spreads = tensor([[e**-3 - 0.01, e**-1 - 0.01], [0, 0]])
    assert equal(metrics.attention(spreads, 0.01), [[1.5, 0.5], [1, 1]])
    assert (metrics.attention(tensor([0.0, 5]), 0.1) > 0).all()


def test_weighted_distances():
    mean, weights, query = tensor([[1.0, 0]]), tensor([[3.0, 1]]), tensor([[2.0, 2]])
    assert equal(metrics.euclidean(mean, weights)(query), -(3 * 1 + 1 * 4))
    assert equal(metrics.cosine(mean, weights, 10)(query), 10 * 6 / (sqrt(16) * sqrt(3)))


def test_tuning_a_softmax_layer_is_plain_sgd():
    torch.manual_seed(0)
    vectors, queries = torch.randn(4, 5), torch.randn(3, 5)
    labels = torch.eye(2).repeat(2, 1)
    unit = torch.nn.functional.normalize
    layer = torch.nn.Linear(5, 2)
    layer.weight.data, layer.bias.data = unit(prototypes(vectors, labels)), torch.zeros(2)
    sgd = torch.optim.SGD(layer.parameters(), 0.1)
    for _ in range(60):
        sgd.zero_grad()
        torch.nn.functional.cross_entropy(layer(3 * unit(vectors)), labels).backward()
        sgd.step()
    found = metrics.tuned(vectors, labels, 3, 60, 0.1)(queries)
    assert equal(found, layer(3 * unit(queries)).detach())


def test_the_joint_loss_and_the_two_ways_to_combine():
    members = tensor([[[0.6, 0.4]], [[0.6, 0.4]], [[0.1, 0.9]]]).log()
    entropies = -2 * (0.6 * log(0.6) + 0.4 * log(0.4)) - (0.1 * log(0.1) + 0.9 * log(0.9))
    assert equal(joint_loss(members, tensor([[1.0, 0]]), 1), -log(0.6 * 0.6 * 0.1) + entropies)
    assert equal(combine(members, vote=False).exp(), [[1.3 / 3, 1.7 / 3]])
    assert combine(members, vote=True).argmax() == 0


def test_attention_pooling_and_positions():
    pool = AttentionPool(1)
    pool.g = torch.nn.Identity()
    pooled = pool(tensor([[[0.0], [50], [7]]]), tensor([[True, True, False]]))
    assert equal(pooled, 50 * e / (1 + e))
    assert distances(4, tensor([[1, 3, 3, 4]]))[0].T.tolist() == [[-1, 0, 0, 1], [-3, -2, -1, 0]]


def test_calibration_finds_the_odds():
    # Where the logit is 10, one answer in four is the relation; where it is 20, three in four.
    logits, answers = np.array([[10.0]] * 4 + [[20.0]] * 4), np.array([0, 1, 1, 1, 0, 0, 0, 1])
    fitted = calibration.fit(logits, answers, 1)
    assert fitted.slope * np.array([10, 20]) + fitted.offset == pytest.approx(
        [-log(3), log(3)], 0.01
    )


def test_the_likeness_of_entities_chooses_among_the_relations_that_have_examples():
    labels = np.array([[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0]], np.float32)
    rows = likeness(np.array([[3, 0], [1, 0], [0, 2], [0, 2]], np.float32), labels)
    assert rows.tolist() == [[0.25, -0.25], [-0.25, 0.25], [0, 0]]
