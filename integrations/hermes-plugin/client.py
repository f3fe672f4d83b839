"""Requests under a deadline, with a dead worker restarted and a failing one left alone for a while."""

import atexit
import itertools
import json
import os
import threading
import time
from contextlib import suppress
from typing import Any

from .process import Process, Unavailable

_DEFAULT_SECONDS = 5.0
_FAILURES_BEFORE_PAUSE, _PAUSE_SECONDS = 3, 30.0
_REPLY_TYPES = {"text": str, "action": str, "key": str, "failure": str, "notices": list}


def _seconds() -> float:
    with suppress(ValueError):
        if 0 < (chosen := float(os.environ.get("MNEME_TIMEOUT", ""))) <= 600:
            return chosen
    return _DEFAULT_SECONDS


class Client:
    def __init__(self) -> None:
        self.restarts = 0
        self._lock = threading.Lock()
        self._numbers = itertools.count()
        self._process: Process | None = None
        self._failures, self._last_failure, self._paused_until = 0, "", 0.0
        atexit.register(self.close)

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        seconds, number = _seconds(), next(self._numbers)
        deadline = time.monotonic() + seconds
        line = json.dumps({**request, "id": number}, default=lambda _: None, skipkeys=True).encode() + b"\n"
        if not self._lock.acquire(timeout=seconds):
            raise Unavailable("the worker did not answer in time")
        try:
            if time.monotonic() < self._paused_until:
                raise Unavailable(self._last_failure)
            reply = self._exchange(line, number, deadline)
        finally:
            self._lock.release()
        if "failure" in reply:
            raise Unavailable(reply["failure"])
        return reply

    def _exchange(self, line: bytes, number: int, deadline: float) -> dict[str, Any]:
        try:
            if self._process and not self._process.is_alive:
                self.close()
                self.restarts += 1
            self._process = self._process or Process()
            reply = self._process.exchange(line, deadline)
            fits = isinstance(reply, dict) and all(
                isinstance(reply.get(k, kind()), kind) for k, kind in _REPLY_TYPES.items()
            )
            if not fits or reply.get("id") != number:
                raise Unavailable("the worker stopped, or answered nonsense")
        except BaseException as error:  # After Ctrl-C too, a late reply must not be taken for the next one's.
            self.close(grace=0)
            self._failures, self._last_failure = self._failures + 1, str(error)
            if self._failures >= _FAILURES_BEFORE_PAUSE:
                self._paused_until = time.monotonic() + _PAUSE_SECONDS
            raise
        self._failures = 0
        return dict(reply)

    def close(self, grace: float = 1.5) -> None:
        process, self._process = self._process, None
        if process:
            process.stop(grace)
