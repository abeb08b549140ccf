"""``relshot extract`` and ``relshot fit``."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator

from relshot.cli import streams
from relshot.cli.console import count, progress, say
from relshot.documents import Document
from relshot.errors import OnError, RelshotError
from relshot.extraction import saving
from relshot.extraction.extractor import Extractor
from relshot.extraction.summary import Summary
from relshot.finders import Finder, SpacyFinder, TermFinder, TransformerFinder
from relshot.formats.reading import read_schema
from relshot.progress import Progress


def extract(arguments: Namespace) -> None:
    sources = [*arguments.inputs, *(arguments.examples or ()), arguments.terms]
    if arguments.model:
        sources += arguments.model.glob("*")
    streams.check_files(sources, [*(arguments.output or ()), arguments.rejects])
    outputs, summary = streams.Outputs(arguments), Summary()
    with (
        streams.rejects(arguments.rejects) as on_error,
        progress(outputs.leave_the_terminal_free) as update,
    ):
        finder = _finder(arguments)
        extractor = _extractor(arguments, on_error, update)
        outputs.write(_results(extractor, finder, arguments, summary, on_error, update))
    outputs.finish()
    if finder and (mapped := extractor.type_map(finder) | dict(arguments.map_type)):
        say(f"Types mapped: {', '.join(f'{found} to {own}' for found, own in mapped.items())}")
    _report(summary)


def fit(arguments: Namespace) -> None:
    saving.check_target(arguments.output)
    streams.check_files(arguments.examples, [arguments.rejects])
    with streams.rejects(arguments.rejects) as on_error, progress() as update:
        extractor = _fit(arguments, on_error, update)
    extractor.save(arguments.output)
    shown = Counter(edge.label for d in extractor.examples for _, edge, _ in d.edges())
    shots = ", ".join(f"{relation.name} {shown[relation.name]}" for relation in extractor.relations)
    say(f"Fitted {count(len(extractor.relations), 'relation')}. Examples of each: {shots}.")
    say(f"Threshold {extractor.threshold}, sentence gap {extractor.sentence_gap}.")
    say(f"Saved in {arguments.output}.")


def _finder(arguments: Namespace) -> Finder | None:
    if arguments.terms:
        return TermFinder.read(arguments.terms, arguments.encoding)
    if arguments.ner:
        return TransformerFinder(arguments.ner)
    return SpacyFinder(arguments.spacy) if arguments.spacy else None


def _extractor(arguments: Namespace, on_error: OnError | None, update: Progress) -> Extractor:
    if arguments.examples:
        return _fit(arguments, on_error, update)
    if not arguments.model:
        raise RelshotError("say what to find: give --examples FILE, or --model DIR from `fit`")
    if (arguments.model / "model.json").exists():
        cause = "is a trained model, not a fitted extractor; give --examples too"
        raise RelshotError(cause, arguments.model)
    return Extractor.load(arguments.model)


def _fit(arguments: Namespace, on_error: OnError | None, update: Progress) -> Extractor:
    if arguments.model and (arguments.model / "extractor.json").exists():
        cause = "is a fitted extractor; to add to it, fit its examples.jsonl with the new examples"
        raise RelshotError(cause, arguments.model)
    return Extractor.fit(
        read_schema(
            *arguments.examples,
            format=arguments.examples_format,
            encoding=arguments.encoding,
            on_error=on_error,
        ),
        model=arguments.model,
        threshold=arguments.threshold,
        sentence_gap=arguments.sentence_gap,
        progress=update,
    )


def _results(
    extractor: Extractor,
    finder: Finder | None,
    arguments: Namespace,
    summary: Summary,
    on_error: OnError | None,
    update: Progress,
) -> Iterator[Document]:
    for result in extractor.extract(
        streams.documents(arguments, on_error),
        entities=finder or arguments.entities,
        types=dict(arguments.map_type),
        threshold=arguments.threshold,
        sentence_gap=arguments.sentence_gap,
        on_error=on_error,
    ):
        summary.add(result)
        update("Documents", summary.documents, None)
        yield result


def _report(summary: Summary) -> None:
    say(f"{count(summary.documents, 'document')}, {count(summary.entities, 'entity', 'entities')}")
    skipped = f"{summary.skipped.total():,} skipped{_parts(summary.skipped)}"
    say(f"{count(summary.scored, 'pair')} scored, {skipped}")
    say(f"{count(summary.relations.total(), 'relation')} found{_parts(summary.relations)}")
    if not summary.relations:
        say(f"Nothing was found because {_reason(summary)}.")


def _reason(summary: Summary) -> str:
    if not summary.documents:
        return "the input holds no document"
    if not summary.entities:
        return "there was no entity; --terms, --ner and --spacy are other ways to find them"
    if not summary.scored:
        return "no two entities could be paired; --sentence-gap 1 reaches the next sentence"
    return "no pair reached the threshold; lower --threshold, or give examples more like the text"


def _parts(counts: Counter[str]) -> str:
    parts = ", ".join(f"{name}: {number:,}" for name, number in counts.most_common())
    return parts and f" ({parts})"
