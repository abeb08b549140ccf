"""Each baseline's defining step, worked out by hand."""

from math import e, log

import msgspec
import numpy as np
import pytest
import torch
import toy
from torch import tensor

from relshot import RelshotError
from relshot.encoders.interface import Source
from relshot.formats.relation_graph import read_graph
from relshot.methods import pretraining
from relshot.methods.baselines import gnn, hatt, hcrp, lpd, maml, pair, regrab, snail, td_proto
from relshot.methods.batches import EpisodeBatch, SentenceBatch
from relshot.methods.catalogue import MethodConfig
from relshot.methods.one_pass.objective import job_loss
from relshot.text.passages import Passage

VECTORS = tensor([[[0.0, 0], [4, 0], [0, 3]]])
LABELS = tensor([[[1.0, 0], [1, 0], [0, 1]]])
QUERY = tensor([[[1.0, 1]]])


def near(expected):
    return pytest.approx(np.array(expected), abs=1e-4)


def objective(name, data):
    return msgspec.convert(toy.METHODS[name], MethodConfig).build(Source(data)).eval()


def logits(model, descriptions=LABELS):
    return model.classifier(VECTORS, LABELS, descriptions)(QUERY).detach()[0, 0].numpy()


def test_proto_is_minus_the_squared_distance_to_the_mean(data):
    assert logits(objective("proto", data).model) == near([-2, -5])


def test_proto_attention_trusts_the_feature_that_agrees(data):
    # The first relation's spreads are 2 and 0, so its weights are the least and -log 0.1.
    weights = np.array([1e-3, -log(0.1)]) / np.mean([1e-3, -log(0.1)])
    assert logits(objective("proto-attention", data).model) == near([-weights.sum(), -5])


def test_siamese_takes_the_best_match(data):
    model = objective("siamese", data).model
    model.weights.data = tensor([1.0, 2])
    assert logits(model) == near([-3, -5])


def test_hatt_attends_to_the_instance_like_the_query():
    shares = hatt.instance_attention(tensor([[[[9.0, 9], [0, 0]]]]), QUERY)
    assert shares.flatten().numpy() == near([e**2 / (e**2 + 1), 1 / (e**2 + 1)])


def test_gnn_passes_labels_along_its_edges():
    layer = gnn.GraphLayer(4, 1, 2).requires_grad_(False)
    for linear, weight in [(layer.edge[0], [[1, 1, 0, 0]]), (layer.edge[2], [[-1]])]:
        linear.weight[:], linear.bias[:] = tensor(weight), 0  # an edge is minus the L1 distance
    layer.mix.weight[:], layer.mix.bias[:] = torch.eye(8)[6:], 0  # the neighbours' labels
    nodes = gnn.graphs(VECTORS, LABELS, QUERY, 0.5)
    votes = np.array([e**-2 + e**-4, e**-3])
    assert layer(nodes, torch.ones(4, dtype=bool), 1).flatten().numpy() == near(votes / votes.sum())


def test_snail_sees_only_what_came_before():
    block = snail.DenseBlock(1, 1, 2).requires_grad_(False)
    block.linear.weight[:], block.linear.bias[:] = tensor([[1.0, 0], [0, 0]]), 0
    steps = tensor([[[1.0], [2], [3]]])
    assert block(steps)[0, :, 1].numpy() == near([0, 0, np.tanh(1) / 2])
    attention = snail.AttentionBlock(1, 2, 1).requires_grad_(False)
    attention.keys.weight[:] = attention.values.bias[:] = 0
    attention.values.weight[:] = 1
    assert attention(steps)[0, :, 1].numpy() == near([0, 1, 1.5])


def test_maml_differentiates_through_its_steps():
    start = tensor(3.0, requires_grad=True)
    tuned = maml.descend(lambda w: w["w"] ** 2, {"w": start}, 2, 0.25, True)["w"]
    tuned.backward()
    assert (tuned.item(), start.grad.item(), start.item()) == (0.75, 0.25, 3)


def test_bert_pairs_none_is_the_least_mean_difference():
    scores = tensor([[[[1.0, 2], [3, 6], [5, 0]]]])
    assert pair.pair_logits(scores, LABELS).flatten().tolist() == [4, 0, 2]


def test_simple_fsre_adds_the_description(data):
    descriptions = tensor([[[1.0, 1], [0, -1]]])
    assert logits(objective("simple-fsre", data).model, descriptions) == near([4, 2])


def test_lpd_prompts_the_support_alone_and_drops_some():
    passages = 400 * [Passage("a b", [(0, 1, 2, 3)])]
    batch = EpisodeBatch(passages, ["met"], *2 * [torch.zeros(1, 200, dtype=int)], 1)
    torch.manual_seed(0)
    read = lpd.with_prompts(batch, 0.4).passages
    assert read[1::2] == passages[1::2]
    assert 100 < read[::2].count(Passage("met: a b", [(5, 6, 7, 8)])) < 140


def test_hcrp_weighs_tokens_by_their_best_match():
    states, guide = tensor([[9.0, 0], [0, 9], [0, 0]]), tensor([[1.0, 0], [0, 0]])
    assert hcrp.local(states, guide).numpy() == near([9 * e / (e + 1), 9 / (e + 1)])


def test_hcrps_focal_loss_leans_on_the_episode_of_like_classes():
    classes = torch.stack([torch.eye(2), torch.ones(2, 2)])  # Frobenius norms: √2 and 2
    given = tensor([[[0.0, 0]], [[log(3), 0]]]), tensor([[[1.0, 0]], [[1.0, 0]]])
    shares = tensor([2**0.5, 2]).softmax(0).numpy()
    expected = shares @ [0.5 * log(2), 0.25 * log(4 / 3)]
    assert hcrp.focal_loss(*given, classes, 1).item() == pytest.approx(expected)


def test_gm_gen_pools_a_relations_nodes_twice(data):
    model = objective("gm-gen", data).model.requires_grad_(False)
    model.project = lambda_layer(lambda nodes: 2 * nodes)
    model.bilinear = lambda_layer(lambda nodes: 10 * nodes[..., [0, 0]])  # the largest x wins
    rows = model.generated(VECTORS, LABELS, tensor([[[2.0, 3], [1, 1]]]))
    assert rows[0].numpy() == near([[2, 1, 8, 0], [0.5, 2, 2, 2]])


def lambda_layer(function):
    layer = torch.nn.Identity()
    layer.forward = function
    return layer


def test_regrabs_langevin_step():
    config, ones = regrab.RegrabConfig(step_size=0.25), torch.ones(1, 2, 2)
    moved = regrab.langevin(0 * ones, 8 * ones, VECTORS, LABELS, 2 * ones, config)
    slope = np.array([[2, -1.5], [-2, 1.5]]) / 3
    assert moved[0].numpy() == near(0.125 * (slope + 8) + 0.5 * 2)


def test_regrabs_prior_comes_from_the_graph(data, tmp_path):
    labels, spread = read_graph(data / "graph")
    assert (labels[:2], spread[0, :3]) == (["sued", "hired"], near([2 / 3, 1 / 3, 0]))
    rows = objective("regrab", data).model.generate(["sued: head sued tail", "bought"])
    assert rows.any(-1).tolist() == [True, False]
    np.savez(tmp_path / "embeddings.npz", relations=["a"], vectors=np.eye(1))
    (tmp_path / "edges.tsv").write_text("a\ta\t1\na\tb\t1\n")
    with pytest.raises(RelshotError, match=r"edges\.tsv:2: is not two of"):
        read_graph(tmp_path)


def test_td_proto_gates_the_sentence_against_the_entities(data):
    assert td_proto.attend(tensor([[log(3)], [-1e-9], [0]]), tensor([[1.0]])).item() == near(
        0.75 * log(3)
    )
    model = objective("td-proto", data).model.requires_grad_(False)
    model.gate.weight[:], model.gate.bias[:] = 0, log(3)
    row = torch.cat([torch.zeros(32), torch.full((12 * 16,), 4.0), torch.full((24 * 16,), 8.0)])
    assert model.informed(row, torch.ones(1, 16))[0, 32:].numpy() == near([5] * 16)


def test_td_proto_reads_an_entitys_description_or_else_its_name(data):
    encoder = objective("td-proto", data).model.encoder
    ids = encoder.tokenizer("ana met cy").wrapped()
    described = encoder.tokenizer("so then").wrapped().tolist()
    assert encoder._entities(ids, np.array([1, 2, 3, 4])).tolist() == [*described, *ids[-2:]]


def test_blanking_makes_an_entity_one_token():
    ids, spans = pretraining.blank(np.arange(10, 17), np.array([4, 6, 1, 3]), [False, True], 0)
    assert (ids.tolist(), spans.tolist()) == ([10, 0, 13, 14, 15, 16], [3, 5, 1, 2])


def test_cp_is_a_softmax_and_mtb_a_yes_or_no(data):
    scores, same = tensor([[[4.0, 0], [0, 4]]]), torch.eye(2)[None]
    assert objective("cp", data).match(scores, same).item() == near(log(1 + e**-4))
    assert objective("mtb", data).match(scores, same).item() == near(2 * log(1 + e**-2))


def test_the_job_loss_fits_ridge_regression_to_the_support():
    # One example with penalty 0.5 predicts 2/3 for its twin, and 0 for an unrelated pair.
    positive, query = tensor([[True], [True], [False]]), tensor([[False, True, True]])
    batch = SentenceBatch([], [], positive, torch.ones_like(positive), None, query, None)
    expected = log(1 + e ** -(12 * (2 / 3 - 0.2))) + 2 * log(1 + e ** (-12 * 0.2))
    assert job_loss(tensor([[1.0, 0], [1, 0], [0, 1]]), batch).item() == near(expected)
