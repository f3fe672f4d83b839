"""The limits of time, steps and size that one prediction works under."""

import re
import time

from mneme import limits
from mneme.errors import OverLimit
from mneme.model import Command


class Run:
    """What all the forks of one overlay share."""

    def __init__(self, seconds: float) -> None:
        self.commands: list[Command] = []
        self.reads: list[str] = []
        self.globs: list[tuple[str, re.Pattern[str]]] = []  # A folder, and the names looked for in it.
        self.writes: list[str] = []
        self.removals: list[str] = []  # Also where a new file takes an old one's name.
        self.steps = 0
        self._deadline = time.monotonic() + seconds

    def keep_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise OverLimit(f"predicting it took more than {limits.PREDICTION_SECONDS:g} s")

    def step(self) -> int:
        self.keep_time()
        self.steps += 1
        if self.steps > limits.COMMAND_STEPS:
            raise OverLimit(f"it takes more than {limits.COMMAND_STEPS:,} steps")
        return self.steps


def bounded(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise OverLimit(f"it makes a text larger than {limits.FILE_BYTES // limits.MIB} MiB")
