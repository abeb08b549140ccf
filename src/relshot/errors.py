"""The one exception that means "the input is wrong", as opposed to a fault in relshot."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class RelshotError(ValueError):
    """Bad input. The message is one line: the place, when known, then the cause."""

    def __init__(self, cause: str, where: object = None) -> None:
        self.cause = cause
        self.where = str(where) if where else None
        super().__init__(f"{self.where}: {cause}" if self.where else cause)


@contextmanager
def located(where: object) -> Iterator[None]:
    """Give a place, such as ``file:line``, to errors raised without one."""
    try:
        yield
    except RelshotError as error:
        if error.where or not where:
            raise
        raise RelshotError(error.cause, where) from None


class RelshotWarning(UserWarning):
    """The result stands, but the input is probably not what was meant."""


OnError = Callable[[RelshotError, object], None]
"""Takes a bad record's error, and the record as its file has it."""


@contextmanager
def set_aside(on_error: OnError | None, where: str, record: object) -> Iterator[None]:
    """Hand an error to ``on_error`` and go on, or raise it if there is no such handler."""
    try:
        with located(where):
            yield
    except RelshotError as error:
        if on_error is None:
            raise
        on_error(error, record)
