"""A limit on the time that building the graph may take in one thread."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from mneme.errors import CannotTell

_end: ContextVar[float | None] = ContextVar("end", default=None)


class OutOfTime(CannotTell):
    """The graph could not be built in the time that was given."""


@contextmanager
def until(end: float | None) -> Iterator[None]:
    """`end` is a reading of the monotonic clock. None sets no limit."""
    token = _end.set(end)
    try:
        yield
    finally:
        _end.reset(token)


def is_set() -> bool:
    return _end.get() is not None


def check() -> None:
    end = _end.get()
    if end is not None and time.monotonic() > end:
        raise OutOfTime("the index of imports is still being built")
