"""``relshot report``."""

from argparse import Namespace

from relshot.cli.console import say
from relshot.experiments.report import write_report


def report(arguments: Namespace) -> None:
    for path in write_report(arguments.results, arguments.output):
        say(f"Wrote {path}")
