"""``relshot convert``."""

from argparse import Namespace
from collections.abc import Iterator

from relshot.cli import streams
from relshot.cli.console import count, progress, say
from relshot.documents import Document
from relshot.errors import OnError
from relshot.extraction.summary import Summary
from relshot.progress import Progress


def convert(arguments: Namespace) -> None:
    streams.check_files(arguments.inputs, [*(arguments.output or ()), arguments.rejects])
    outputs, summary = streams.Outputs(arguments), Summary()

    def counted(on_error: OnError | None, update: Progress) -> Iterator[Document]:
        for document in streams.documents(arguments, on_error):
            summary.add(document)
            update("Documents", summary.documents, None)
            yield document

    with (
        streams.rejects(arguments.rejects) as on_error,
        progress(outputs.leave_the_terminal_free) as update,
    ):
        outputs.write(counted(on_error, update))
    outputs.finish()
    entities = count(summary.entities, "entity", "entities")
    labelled = count(summary.relations.total(), "labelled pair")
    say(f"Read {count(summary.documents, 'document')}, {entities}, {labelled}")
