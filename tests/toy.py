"""A toy corpus, a tiny random encoder and tiny word vectors, so that every method trains here."""

import json
import random

import numpy as np
import yaml

VERBS = ["bought", "sued", "hired", "met", "praised", "left", "joined", "paid"]
NAMES = ["ana", "bo", "cy", "di", "ed", "flo"]
FILLERS = ["then", "today", "again", "so"]
WORDS = [*VERBS, *NAMES, *FILLERS, "head", "tail", ":", "."]

ENCODER = {"name": "encoder", "window": 24, "dropout": 0.02, "freeze_embeddings": False}
BATCH = {"episodes": 2, "ways": 4, "shots": 2, "queries": 1}
FIXED = BATCH | {"ways": 3}
HDN = {"name": "hdn", "encoder": ENCODER, "batch": BATCH, "encoder_rate": 0.005}
METHODS = {
    "one-pass": {
        "name": "one-pass",
        "encoder": ENCODER | {"hidden": 128, "blank_rate": 0.1},
        "batch": {"ways": 4},
        "encoder_rate": 0.005,
        "head_rate": 0.005,
        "job_weight": 0.2,
    },
    "hdn": HDN,
    "hdn, plain generator, no ema": HDN | {"generator": "plain", "average_rate": 1},
    "hdn, no generator, no aligner": HDN | {"generator": "none", "beta": 0},
    "hdn, one step": HDN | {"two_step": False, "tuning": {"optimiser": "sgd"}},
    "proto": {"name": "proto", "encoder": ENCODER, "batch": BATCH, "rate": 0.005},
    **{
        name: {"name": name, "encoder": ENCODER, "batch": BATCH, "rate": 0.005} | settings
        for name, settings in {
            "bert-pair": {"batch": {"episodes": 4, "ways": 3}, "rate": 0.003},
            "simple-fsre": {},
            "lpd": {},
            "hcrp": {"tokens": 12},
            "gm-gen": {},
            "regrab": {"graph": "graph", "descriptions": "pid2name.json", "temperature": 3},
            "td-proto": {"tokens": 12, "entity_descriptions": "entities.json"},
            "mtb": {"batch": {"episodes": 1, "ways": 8}, "blank_rate": 0.2, "language_weight": 0.1},
            "cp": {"batch": {"episodes": 1, "ways": 8}, "language_weight": 0.1, "mask_rate": 0.05},
        }.items()
    },
    **{
        name: {"name": name, "words": {"glove": "glove.txt"}, "batch": FIXED, "rate": 0.005} | more
        for name, more in {
            "proto-attention": {},
            "siamese": {},
            "proto-hatt": {"batch": FIXED | {"episodes": 1}},
            "gnn": {"hidden": 8},
            "snail": {"filters": 8, "attention": [[32, 16], [16, 8]]},
            "maml": {"inner_steps": 1},
        }.items()
    },
    "ensemble": {
        "name": "ensemble",
        "words": {"glove": "glove.txt"},
        "width": 20,
        "batch": BATCH,
        "rate": 0.005,
    },
    "ensemble over a transformer's words": {
        "name": "ensemble",
        "words": {"transformer": "encoder", "window": 24, "freeze": True},
        "networks": ["cnn"],
        "batch": BATCH,
        "rate": 0.005,
    },
}
STEPS = {"bert-pair": 400, "cp": 240}
"""These learn the toy task late. The others need 60 steps."""


def instance(verb, draw):
    before, after = (draw.choices(FILLERS, k=draw.randrange(4)) for _ in range(2))
    head, tail = draw.sample(NAMES, 2)
    return {
        "tokens": [*before, head, verb, verb, verb, tail, *after, "."],
        "h": [head, "", [[len(before)]]],
        "t": [tail, "", [[len(before) + 4]]],
    }


def write_data(folder):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    draw = random.Random(0)
    corpus = {verb: [instance(verb, draw) for _ in range(16)] for verb in VERBS}
    (folder / "toy.json").write_text(json.dumps(corpus))
    (folder / "pid2name.json").write_text(json.dumps({v: [v, f"head {v} tail"] for v in VERBS}))
    rows = [f"{word} {' '.join(f'{draw.gauss(0, 1):.3f}' for _ in range(8))}\n" for word in WORDS]
    (folder / "glove.txt").write_text("".join(rows))
    (folder / "entities.json").write_text(json.dumps({"ana": "so then", "bo": "again"}))
    (folder / "graph").mkdir()
    np.savez(folder / "graph/embeddings.npz", relations=VERBS[1:], vectors=np.eye(7, dtype="f4"))
    (folder / "graph/edges.tsv").write_text("sued\thired\t0.5\n")
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    torch.manual_seed(0)
    shape = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
        initializer_range=0.1,
    )
    BertModel(shape).save_pretrained(folder / "encoder")
    BertTokenizer({w: n for n, w in enumerate(vocabulary)}).save_pretrained(folder / "encoder")
    return folder


def write_config(path, method, **fields):
    config = {
        "data": {
            "corpora": [{"format": "fewrel", "files": ["toy.json"]}],
            "descriptions": "pid2name.json",
        },
        "method": METHODS[method],
        "steps": 4,
        "checkpoint_every": 2,
        "precision": "float32",
    }
    path.write_text(yaml.safe_dump(config | fields))
    return path
