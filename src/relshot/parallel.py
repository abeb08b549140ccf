"""Sharing documents among threads. The encoder releases the interpreter's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")
R = TypeVar("R")
_USEFUL = 6
"""Past this many threads, the interpreter's lock is the limit."""
_AHEAD = 8


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _USEFUL)


def in_order(function: Callable[[T], R], items: Iterable[T], workers: int) -> Iterator[R]:
    """Like ``map``, but a few items ahead. An error comes after the results before it."""
    if workers == 1:
        yield from map(function, items)
        return
    pending: deque[Future[R]] = deque()
    pool, source, failure = ThreadPoolExecutor(workers), iter(items), None
    try:
        with threadpool_limits(1, "blas"):
            while True:
                try:
                    item = next(source)
                except Exception as error:
                    failure = None if isinstance(error, StopIteration) else error
                    break
                pending.append(pool.submit(function, item))
                while pending and (pending[0].done() or len(pending) > _AHEAD * workers):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
    if failure:
        raise failure
