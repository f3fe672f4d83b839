"""Sharing a long job out among the machine's cores.

Helpers work backwards from the last item, while the caller works forwards from the first and takes what they have
finished. So the caller never waits, and a helper that fails costs only time. Run as a program, this is a helper.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Generic, TypeVar

from mneme import limits

Item = TypeVar("Item")
Result = TypeVar("Result")

_IN_A_HELPER = "MNEME_HELPER"
_working: set["subprocess.Popen[bytes]"] = set()  # The helpers of all of this process's jobs.


def cores_for(amount: int, worth_a_core: int) -> int:
    """How many processes should share so much work. A helper takes time to start, and has no helpers of its own."""
    if os.environ.get(_IN_A_HELPER):
        return 1
    free = min(os.cpu_count() or 1, limits.CORES) - len(_working)
    return max(1, min(free, amount // worth_a_core))


def batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


class Job(Generic[Item, Result]):
    def __init__(self, work: Callable[[Item], Result], items: Sequence[Item]) -> None:
        self._work, self._items = work, items
        self._finished: dict[int, Result] = {}
        self._helpers: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []

    def results(self, own_work: Callable[[Item], Result] | None = None) -> Iterator[Result]:
        """One for each item, in order. Give `own_work` if this process has a better way to the same result."""
        for number, item in enumerate(self._items):
            yield self._finished.pop(number) if number in self._finished else (own_work or self._work)(item)

    def wait(self) -> None:
        """Leave it all to the helpers."""
        for _, listener in self._helpers:
            listener.join()

    def start(self, helpers: int) -> None:
        if not helpers:
            return
        import tempfile

        # These options and the folder keep the project's own modules from being imported.
        options = ["-P", "-E"] if sys.flags.ignore_environment else ["-P"]
        backwards = list(enumerate(self._items))[::-1]
        for turn in range(helpers):
            with tempfile.TemporaryFile() as request:  # A pipe would hold this process up until the helper had started.
                pickle.dump((self._work, backwards[turn::helpers]), request)
                request.seek(0)
                helper = subprocess.Popen(
                    [sys.executable, *options, "-m", __name__],
                    stdin=request,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    cwd=os.sep,
                    env={**os.environ, _IN_A_HELPER: "1"},
                )
            _working.add(helper)
            listener = threading.Thread(target=self._listen, args=[helper], name="mneme-helper", daemon=True)
            listener.start()
            self._helpers.append((helper, listener))

    def _listen(self, helper: "subprocess.Popen[bytes]") -> None:
        assert helper.stdout
        with helper.stdout as stream, suppress(Exception):  # A pickle that is cut short can raise nearly anything.
            while True:
                number, result = pickle.load(stream)
                self._finished[number] = result
        _working.discard(helper)

    def stop(self) -> None:
        for helper, _ in self._helpers:
            helper.kill()
            helper.wait()
            _working.discard(helper)


@contextmanager
def shared_out(work: Callable[[Item], Result], items: Sequence[Item], helpers: int) -> Iterator[Job[Item, Result]]:
    """`work`, the items and the results must be fit to pickle. The helpers end with the block."""
    job = Job(work, items)
    try:
        with suppress(OSError):
            job.start(helpers)
        yield job
    finally:
        job.stop()


def _help() -> None:
    gc.set_threshold(50_000)
    # The results keep the real standard output to themselves, whatever a library prints.
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)
        work, numbered = pickle.load(sys.stdin.buffer)
        for number, item in numbered:
            output.write(pickle.dumps((number, work(item))))
            output.flush()
    os._exit(0)  # There is nothing to tear down.


if __name__ == "__main__":
    _help()
