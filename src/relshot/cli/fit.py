"""``relshot fit``, and the fitting that ``extract`` and ``serve`` share with it."""

from argparse import Namespace
from collections import Counter

from relshot import hub
from relshot.cli import streams
from relshot.cli.console import count, progress, say, table
from relshot.errors import OnError, RelshotError
from relshot.extraction import saving
from relshot.extraction.estimates import Share
from relshot.extraction.extractor import Extractor
from relshot.formats.reading import read_schema
from relshot.progress import Progress

_MOST_DOUBTS = 10


def fit(arguments: Namespace) -> None:
    saving.check_target(arguments.output)
    streams.check_files(arguments.examples, [arguments.rejects])
    with streams.rejects(arguments.rejects) as on_error, progress() as update:
        extractor = _fit(arguments, on_error, update)
    extractor.save(arguments.output)
    shown = Counter(edge.label for d in extractor.examples for _, edge, _ in d.edges())
    shots = ", ".join(f"{relation.name} {shown[relation.name]}" for relation in extractor.relations)
    say(f"Fitted {count(len(extractor.relations), 'relation')}. Examples of each: {shots}.")
    _estimate(extractor)
    say(f"Threshold {extractor.threshold}, sentence gap {extractor.sentence_gap}.")
    say(f"Saved in {arguments.output}.")


def extractor_of(arguments: Namespace, on_error: OnError | None, update: Progress) -> Extractor:
    """Fitted to ``--examples``, or else loaded from ``--model``."""
    if arguments.examples:
        return _fit(arguments, on_error, update)
    if not arguments.model:
        raise RelshotError("say what to find: give --examples FILE, or --model DIR from `fit`")
    if arguments.precision is not None:
        raise RelshotError("--precision is chosen when fitting; give it to `fit`")
    folder = hub.locate(arguments.model)
    if (folder / "model.json").exists():
        cause = "is a trained model, not a fitted extractor; give --examples too"
        raise RelshotError(cause, arguments.model)
    return Extractor.load(folder)


def _fit(arguments: Namespace, on_error: OnError | None, update: Progress) -> Extractor:
    model = arguments.model and hub.locate(arguments.model)
    if model and (model / "extractor.json").exists():
        cause = "is a fitted extractor; to add to it, fit its examples.jsonl with the new examples"
        raise RelshotError(cause, arguments.model)
    return Extractor.fit(
        read_schema(
            *arguments.examples,
            format=arguments.examples_format,
            encoding=arguments.encoding,
            on_error=on_error,
        ),
        model=model,
        threshold=arguments.threshold,
        precision=arguments.precision,
        sentence_gap=arguments.sentence_gap,
        progress=update,
    )


def _estimate(extractor: Extractor) -> None:
    if (estimate := extractor.estimate()) is None:
        return
    say("On examples held out in turn, with 95% intervals:")
    rows = [
        [name, _share(estimate.precision.get(name)), _share(recall)]
        for name, recall in estimate.recall.items()
    ]
    table(["relation", "precision", "recall"], rows, stderr=True)
    if not estimate.precision:
        say("Precision needs whole annotated sentences, or many counter-examples.")
    for doubt in estimate.doubts[:_MOST_DOUBTS]:
        pair = f"{doubt.head!r} to {doubt.tail!r} is given as {doubt.given}"
        say(f"Check {doubt.where}: {pair}, but looks like {doubt.likelier} ({doubt.score}).")
    if len(estimate.doubts) > _MOST_DOUBTS:
        say(f"And {len(estimate.doubts) - _MOST_DOUBTS} more; `Extractor.estimate` lists all.")


def _share(share: Share | None) -> str:
    if share is None or share.value is None:
        return "-"
    low, high = share.interval
    return f"{share.value:.2f} ({low:.2f} to {high:.2f}; {share.right} of {share.total})"
