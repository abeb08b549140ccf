"""``relshot evaluate``, ``relshot leaderboard`` and ``relshot download``."""

import json
from argparse import Namespace
from dataclasses import asdict

from relshot.cli.console import count, progress, say, table
from relshot.errors import RelshotError
from relshot.evaluation import download as fewrel
from relshot.evaluation.episodes import Plan, read_names, read_split
from relshot.evaluation.evaluator import SplitEvaluator
from relshot.evaluation.leaderboard import answer
from relshot.formats import files
from relshot.runtime.loading import load_model


def evaluate(arguments: Namespace) -> None:
    plan = Plan(
        arguments.ways, arguments.shots, arguments.episodes, arguments.none_rate, arguments.seed
    )
    split = read_split([files.gzipped_or_not(arguments.data)], arguments.descriptions)
    model = load_model(arguments.model, arguments.device)
    head = model.variant(arguments.variant) if arguments.variant else model
    with progress() as update:
        result = SplitEvaluator(model, split, update).run(plan, head)
    if arguments.json:
        fields = asdict(result)
        print(json.dumps(fields.pop("plan") | fields, indent=1))
    else:
        table(["relation", "accuracy"], [[k, f"{v:.2f}"] for k, v in result.relations.items()])
        print(
            f"\n{plan.ways}-way {plan.shots}-shot accuracy: {result.accuracy:.2f}% "
            f"± {result.interval:.2f} (95% interval, {count(plan.episodes, 'episode')})"
        )
    instances = sum(map(len, split.instances.values()))
    described = sum(label in split.names for label in split.instances)
    say(
        f"{count(instances, 'instance')} of {count(len(split.instances), 'relation')}: "
        f"{described} with a description, {len(split.instances) - described} with a label alone."
    )


def leaderboard(arguments: Namespace) -> None:
    if arguments.output.exists() and arguments.output.samefile(arguments.input):
        raise RelshotError("is also the input, and would be lost", arguments.output)
    names = read_names(arguments.input, arguments.descriptions)
    model = load_model(arguments.model, arguments.device)
    head = model.variant(arguments.variant) if arguments.variant else model
    with progress() as update:
        answers = answer(head, arguments.input, names, arguments.none, update)
    with files.writer(arguments.output) as file:
        json.dump(answers, file)
    say(f"Answered {count(len(answers), 'episode')} in {arguments.output}.")
    if model.describes and not names:
        say("No descriptions were read. This model does better with --descriptions.")


def download(arguments: Namespace) -> None:
    for path, fetched in fewrel.download(arguments.data / "fewrel", arguments.url or fewrel.URL):
        say(f"{path}: {'fetched and ' * fetched}checked")
