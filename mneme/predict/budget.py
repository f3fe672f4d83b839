"""The limits of time, steps and size that one prediction works under."""

import time

from mneme import limits
from mneme.errors import OverLimit


class Budget:
    """The time and the steps that a prediction has left."""

    def __init__(self, seconds: float) -> None:
        self._steps = 0
        self._deadline = time.monotonic() + seconds

    def part(self) -> "Budget":
        """For a side trip, which may run out without ending the prediction."""
        return Budget(min(limits.SCRIPT_SECONDS, (self._deadline - time.monotonic()) / 2))

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise OverLimit(f"predicting it took more than {limits.PREDICTION_SECONDS:g} s")

    def step(self) -> int:
        """Count one step, and return its number."""
        self.check_time()
        self._steps += 1
        if self._steps > limits.COMMAND_STEPS:
            raise OverLimit(f"it takes more than {limits.COMMAND_STEPS:,} steps")
        return self._steps


def bounded(size: int) -> None:
    """Refuse to build a text of this size, if it is too large."""
    if size > limits.FILE_BYTES:
        raise OverLimit(f"it makes a text larger than {limits.FILE_BYTES // limits.MIB} MiB")
