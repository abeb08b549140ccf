"""``relshot score``."""

import json
from argparse import Namespace

from relshot.cli.console import count, say, table
from relshot.extraction import scoring
from relshot.extraction.scoring import Counts
from relshot.formats.reading import read

_RATES = "precision", "recall", "f1"
_COUNTS = "correct", "predicted", "gold"


def score(arguments: Namespace) -> None:
    result = scoring.score(read(arguments.gold), read(arguments.predicted))
    if arguments.json:
        record = _fields(result) | {
            "relations": {label: _fields(counts) for label, counts in result.relations.items()},
            "documents": result.documents,
            "missing": result.missing,
            "unjudged": result.unjudged,
        }
        print(json.dumps(record, indent=1))
    else:
        rows = [*result.relations.items(), ("all (micro)", result)]
        table(["relation", *_RATES, *_COUNTS], [[label, *_cells(c)] for label, c in rows])
    if result.missing:
        say(f"The predictions lack {count(result.missing, 'gold document')}, counted as missed.")
    if result.unjudged:
        say(f"Not counted: {count(result.unjudged, 'relation')} on pairs that have no gold label.")


def _fields(counts: Counts) -> dict[str, object]:
    return {name: getattr(counts, name) for name in (*_RATES, *_COUNTS)}


def _cells(counts: Counts) -> list[str]:
    rates = [f"{getattr(counts, name):.3f}" for name in _RATES]
    return rates + [str(getattr(counts, name)) for name in _COUNTS]
