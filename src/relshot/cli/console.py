"""What a command tells the person who runs it. All of it but tables goes to standard error."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    TaskID,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.progress import Progress as Bars
from rich.table import Column, Table
from rich.text import Text

from relshot.progress import Progress

_SECONDS_BETWEEN_LINES = 30
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def plain(text: str) -> str:
    """One line that cannot steer a terminal."""
    return text.translate(_CONTROLS)


def say(message: str) -> None:
    print(plain(message), file=sys.stderr, flush=True)


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def table(headers: Sequence[str], rows: Iterable[Sequence[str]], stderr: bool = False) -> None:
    """Cells are text, never markup."""
    columns = [Column(header, overflow="fold") for header in headers]
    grid = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        grid.add_row(*(Text(plain(cell)) for cell in row))
    terminal = (sys.stderr if stderr else sys.stdout).isatty()
    Console(stderr=stderr, width=None if terminal else 200).print(grid)


@contextmanager
def progress(bars: bool = True) -> Iterator[Progress]:
    """Bars on a terminal; elsewhere a line now and then, so that logs stay short."""
    if not (bars and sys.stderr.isatty()):
        yield _lines()
        return
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn()
    with Bars(
        TextColumn("{task.description}", markup=False),
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        tasks: dict[str, TaskID] = {}

        def update(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                tasks[stage] = display.add_task(stage, total=total)
            display.update(tasks[stage], completed=done, total=total)

        yield update


def _lines() -> Progress:
    last = time.monotonic()

    def update(stage: str, done: int, total: int | None) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            say(f"{stage}: {done:,}" + (f" of {total:,}" if total else ""))

    return update
