"""``relshot extract`` and ``relshot fit``."""

import io
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from relshot import formats
from relshot.cli.console import count, progress, say, table
from relshot.documents import Document
from relshot.errors import RelshotError
from relshot.extraction import saving
from relshot.extraction.extractor import Extractor
from relshot.extraction.summary import Summary
from relshot.formats import jsonl
from relshot.progress import Progress


def extract(arguments: Namespace) -> None:
    output: Path | None = arguments.output
    _check_files(arguments.inputs, [*arguments.inputs, *(arguments.examples or ())], output)
    if output and arguments.to == "table":
        raise RelshotError("a table goes to standard output; leave out -o or --to")
    to = arguments.to or ("table" if not output and sys.stdout.isatty() else "jsonl")
    summary = Summary()
    with progress(bars=bool(output) or to == "table" or not sys.stdout.isatty()) as update:
        results = _results(_extractor(arguments, update), arguments, summary, update)
        if output:
            formats.write(results, output)
        elif to == "jsonl":
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", newline="\n")
            sys.stdout.writelines(map(jsonl.dumps, results))
        else:
            rows = [
                (str(d.id), d.mention(head), edge.label, d.mention(tail), f"{edge.score:.2f}")
                for d in results
                for head, edge, tail in d.edges()
            ]
    if to == "table":
        table(["document", "head", "relation", "tail", "score"], rows)
    sys.stdout.flush()
    _report(summary)


def fit(arguments: Namespace) -> None:
    saving.check_target(arguments.output)
    with progress() as update:
        extractor = _fit(arguments, update)
    extractor.save(arguments.output)
    shown = Counter(edge.label for d in extractor.examples for _, edge, _ in d.edges())
    shots = ", ".join(f"{relation.name} {shown[relation.name]}" for relation in extractor.relations)
    say(f"Fitted {count(len(extractor.relations), 'relation')}. Examples of each: {shots}.")
    say(f"Threshold {extractor.threshold}, sentence gap {extractor.sentence_gap}.")
    say(f"Saved in {arguments.output}.")


def _check_files(inputs: list[Path], sources: list[Path], output: Path | None) -> None:
    """Before the work, so that a slip of the keyboard costs neither time nor annotations."""
    for path in inputs:
        if path.is_dir() or not path.exists():
            raise RelshotError(
                "is a folder; name its files" if path.is_dir() else "no such file", path
            )
    if output and output.is_file() and any(p.exists() and p.samefile(output) for p in sources):
        raise RelshotError("is also an input, and would be lost; choose another output", output)


def _extractor(arguments: Namespace, update: Progress) -> Extractor:
    if arguments.examples:
        return _fit(arguments, update)
    if not arguments.model:
        raise RelshotError("say what to find: give --examples FILE, or --model DIR from `fit`")
    if (arguments.model / "model.json").exists():
        cause = "is a trained model, not a fitted extractor; give --examples too"
        raise RelshotError(cause, arguments.model)
    return Extractor.load(arguments.model)


def _fit(arguments: Namespace, update: Progress) -> Extractor:
    if arguments.model and (arguments.model / "extractor.json").exists():
        cause = "is a fitted extractor; to add to it, fit its examples.jsonl with the new examples"
        raise RelshotError(cause, arguments.model)
    return Extractor.fit(
        formats.read_schema(*arguments.examples),
        model=arguments.model,
        threshold=arguments.threshold,
        sentence_gap=arguments.sentence_gap,
        progress=update,
    )


def _results(
    extractor: Extractor, arguments: Namespace, summary: Summary, update: Progress
) -> Iterator[Document]:
    documents = (document for path in arguments.inputs for document in formats.read(path))
    for result in extractor.extract(
        documents, threshold=arguments.threshold, sentence_gap=arguments.sentence_gap
    ):
        summary.add(result)
        update("Documents", summary.documents, None)
        yield result


def _report(summary: Summary) -> None:
    say(f"{count(summary.documents, 'document')}, {count(summary.entities, 'entity', 'entities')}")
    skipped = f"{summary.skipped.total():,} skipped{_parts(summary.skipped)}"
    say(f"{count(summary.scored, 'pair')} scored, {skipped}")
    say(f"{count(summary.relations.total(), 'relation')} found{_parts(summary.relations)}")
    if summary.documents and not summary.entities:
        say("No document lists `entities`, so there was no pair to decide.")


def _parts(counts: Counter[str]) -> str:
    parts = ", ".join(f"{name}: {number:,}" for name, number in counts.most_common())
    return parts and f" ({parts})"
