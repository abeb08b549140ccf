"""``relshot evaluate``."""

import json
from argparse import Namespace
from dataclasses import asdict

from relshot.cli.console import count, progress, say
from relshot.evaluation import evaluator
from relshot.evaluation.episodes import read_split
from relshot.runtime.model import load_model


def evaluate(arguments: Namespace) -> None:
    split = read_split(arguments.data, arguments.descriptions)
    model = load_model(arguments.model)
    plan = arguments.ways, arguments.shots, arguments.episodes, arguments.seed
    with progress() as update:
        result = evaluator.evaluate(model, split, *plan, update)
    if arguments.json:
        print(json.dumps(asdict(result), indent=1))
    else:
        print(
            f"{result.ways}-way {result.shots}-shot accuracy: {result.accuracy:.2f}% "
            f"± {result.interval:.2f} (95% interval, {count(result.episodes, 'episode')})"
        )
    instances = sum(map(len, split.instances.values()))
    say(
        f"{count(instances, 'instance')} of {count(len(split.instances), 'relation')}; "
        f"{split.described} have a description, and the rest go by their labels."
    )
