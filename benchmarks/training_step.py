"""Where a training step's time goes, for a config and for variations of it."""

import argparse
import tempfile
import time
from pathlib import Path

import machine
import torch
from accelerate import PartialState
from msgspec.structs import replace

from relshot.encoders import pretrained
from relshot.encoders.interface import Source, padded_chunks
from relshot.training import batches, data
from relshot.training.config_file import ConfigFile
from relshot.training.trainer import Trainer

STEPS = 2


def seconds(function) -> float:
    """For one step. Each is run twice, since the first run builds kernels for their shapes."""
    for number in range(STEPS):
        function(number)
    began = time.perf_counter()
    for number in range(STEPS):
        function(number)
    return (time.perf_counter() - began) / STEPS


def step(config, root: Path, draw) -> float:
    with tempfile.TemporaryDirectory() as folder:
        objective = config.method.build(Source(root))
        trainer = Trainer(objective, config, Path(folder), PartialState(cpu=True))
        return seconds(lambda number: trainer._step({number: draw(number)}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path, help="of a one-pass model")
    parser.add_argument("--data", type=Path, default="data")
    arguments = parser.parse_args()
    config, root = ConfigFile(arguments.config).config(), arguments.data
    method, encoder = config.method, config.method.build(Source(root)).model.encoder
    draw = batches.sampler(data.load(config, root, encoder.tokenizer), method.batch, 0)
    texts = [window.ids for window in encoder.windows(draw(0).passages)[0]]
    masks = [mask for _, _, mask in padded_chunks(texts, pretrained.CHUNK_TOKENS, encoder.device)]
    words, described = sum(map(len, texts)), [encoder.tokenizer(d) for d in draw(0).descriptions]
    print(f"{machine.describe()}, {torch.get_num_threads()} used\n")
    print(f"Padding: {1 - words / sum(mask.numel() for mask in masks):.0%} of the tokens")
    print(
        f"Descriptions: {sum(len(d.ids) + 2 for d in described) / words:.0%} as many tokens again"
    )
    print(f"Drawing and tokenising: {seconds(lambda n: encoder.windows(draw(n).passages)):.2f} s")
    for name, changed in {
        "A step": config,
        "With the aligner": replace(config, method=replace(method, beta=0.1)),
        "With dropout": replace(
            config, method=replace(method, encoder=replace(method.encoder, dropout=0.1))
        ),
        "In float32": replace(config, precision="float32"),
    }.items():
        print(f"{name}: {step(changed, root, draw):.2f} s", flush=True)


if __name__ == "__main__":
    main()
