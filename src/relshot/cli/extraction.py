"""``relshot extract``."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from relshot import parallel
from relshot.batch import cluster
from relshot.batch.items import Item, Outcome, Rejected, Shard
from relshot.batch.job import FinderChoice, Job
from relshot.batch.journal import Journal, journal
from relshot.cli import streams
from relshot.cli.console import count, progress, say
from relshot.cli.fit import extractor_of
from relshot.documents import Document
from relshot.errors import OnError, RelshotError
from relshot.extraction.checks import TypeCheck
from relshot.extraction.summary import Summary
from relshot.formats import files
from relshot.progress import Progress

Work = Callable[[list[Shard]], Iterable[Outcome]]


def extract(arguments: Namespace) -> None:
    sources = [*arguments.inputs, *(arguments.examples or ()), arguments.terms]
    if arguments.model:
        sources += arguments.model.glob("*")
    streams.check_files(sources, [*(arguments.output or ()), arguments.rejects])
    rereadable = all(path.is_file() or path.is_dir() for path in arguments.inputs)
    rereadable &= files.STANDARD_INPUT not in map(str, arguments.inputs)
    if arguments.ray and not rereadable:
        raise RelshotError("Ray's workers read files, not standard input or a pipe")
    outputs, job = streams.Outputs(arguments), _job(arguments)
    reading = arguments.format, arguments.column, arguments.encoding
    shards = [Shard(path, *reading) for path in arguments.inputs]
    with (
        streams.rejects(arguments.rejects) as on_error,
        progress(outputs.leave_the_terminal_free) as update,
    ):
        finder, extractor = job.finder.build(), extractor_of(arguments, on_error, update)
        tally = _Tally(TypeCheck(extractor.rules), on_error, update)

        def work(shards: list[Shard]) -> Iterable[Outcome]:
            if arguments.ray:
                return cluster.outcomes(shards, extractor, job, arguments.ray, arguments.workers)
            items = (item for shard in shards for item in shard.items())
            workers = arguments.workers or parallel.cores()
            return parallel.in_order(job.start(extractor, finder), items, workers)

        if rereadable and outputs.place:
            with journal(outputs.place, job.fingerprint(extractor)) as kept:
                _resume(kept, shards, work, tally)
                outputs.copy(
                    kept.lines, lambda: (i for i in kept.items() if isinstance(i, Document))
                )
        else:
            done = tally.counted(work(shards))
            outputs.write(item for _, item in done if isinstance(item, Document))
    outputs.finish()
    if finder and (mapped := extractor.type_map(finder) | job.types):
        say(f"Types mapped: {', '.join(f'{found} to {own}' for found, own in mapped.items())}")
    _report(tally.check.summary)


def _job(arguments: Namespace) -> Job:
    return Job(
        FinderChoice(arguments.terms, arguments.encoding, arguments.ner, arguments.spacy),
        arguments.entities,
        dict(arguments.map_type),
        arguments.threshold,
        arguments.sentence_gap,
        arguments.nearest,
        arguments.device,
    )


class _Tally:
    """Counts the results, and sets the bad records aside or stops at the first."""

    def __init__(self, check: TypeCheck, on_error: OnError | None, update: Progress) -> None:
        self.check, self._on_error, self._update = check, on_error, update

    def add(self, item: Item) -> None:
        if not isinstance(item, Rejected):
            self.check.add(item)
            self._update("Documents", self.check.summary.documents, None)
        elif self._on_error:
            self._on_error(item.error, item)
        else:
            raise item.error

    def counted(self, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        for outcome in outcomes:
            self.add(outcome.item)
            yield outcome
        self.check.finish()


def _resume(kept: Journal, shards: list[Shard], work: Work, tally: _Tally) -> None:
    shards = kept.remaining(shards)
    if done := len(kept):
        say(f"Going on after {count(done, 'record')} of an unfinished run.")
    for item in kept.items():
        tally.add(item)
    kept.record(tally.counted(work(shards)))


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
