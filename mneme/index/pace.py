"""How long one thread may spend on building the graph, and whom it tells how far it has got."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from mneme.errors import CannotTell

Progress = Callable[[int, int], None]  # How many files are done, and how many there are.


@dataclass
class Allowance:
    seconds: float


class OutOfTime(CannotTell):
    """The graph could not be built in the time that was given."""


_allowance: ContextVar[Allowance | None] = ContextVar("allowance", default=None)
_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def within(allowance: Allowance | None) -> Iterator[None]:
    """None sets no limit."""
    token = _allowance.set(allowance)
    try:
        yield
    finally:
        _allowance.reset(token)


def is_limited() -> bool:
    return _allowance.get() is not None


@contextmanager
def spending() -> Iterator[None]:
    """One piece of work that counts against the allowance. To use what is built already costs nothing."""
    allowance, began = _allowance.get(), time.monotonic()
    if allowance and allowance.seconds < 0:
        raise OutOfTime("the index of imports is still being built")
    yield
    if allowance:
        allowance.seconds -= time.monotonic() - began


@contextmanager
def reporting_to(progress: Progress | None) -> Iterator[None]:
    token = _progress.set(progress)
    try:
        yield
    finally:
        _progress.reset(token)


def report(done: int, total: int) -> None:
    if progress := _progress.get():
        progress(done, total)
