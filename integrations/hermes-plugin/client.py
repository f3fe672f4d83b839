"""Requests under a deadline. Conversations are saved, so any worker can answer, and a slow one holds up no other."""

import atexit
import itertools
import json
import os
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from . import limits
from .process import Late, Process, Unavailable, nonsense

Reply = dict[str, Any]

_REPLY_TYPES = {"text": str, "guidance": str, "action": str, "key": str, "failure": str, "notices": list}


class _Failures(NamedTuple):
    in_a_row: int
    last: Unavailable
    at: float


def _seconds() -> float:
    with suppress(ValueError):
        chosen = float(os.environ.get("MNEME_TIMEOUT", ""))
        if 0 < chosen <= limits.LONGEST_ANSWER_SECONDS:
            return chosen
    return limits.ANSWER_SECONDS


class Client:
    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._changed = threading.Condition()
        self._idle: list[Process] = []
        self._busy: set[Process] = set()
        self._in_flight: Counter[str] = Counter()  # By project, as are the next two.
        self._overdue: Counter[str] = Counter()  # Requests that a worker is still busy with, past their deadline.
        self._failures: dict[str, _Failures] = {}
        atexit.register(self.close)

    def ask(self, request: dict[str, Any], project: str, on_late_reply: Callable[[Reply], None]) -> Reply:
        """A worker that misses the deadline goes on, and its reply is handed to `on_late_reply`."""
        failures = self._failures.get(project)
        seconds = _seconds()
        if failures and (self._overdue[project] or time.monotonic() < failures.at + limits.PAUSE_SECONDS):
            if failures.in_a_row >= limits.FAILURES_BEFORE_PAUSE:
                raise failures.last
            if isinstance(failures.last, Late):  # A worker that hangs costs the user one time-out, and not one a hook.
                seconds *= limits.SHARE_AFTER_A_TIME_OUT
        try:
            reply = self._exchange(request, project, seconds, on_late_reply)
        except Unavailable as error:
            self._failures[project] = _Failures(failures.in_a_row + 1 if failures else 1, error, time.monotonic())
            raise
        self._failures.pop(project, None)
        if "failure" in reply:
            raise Unavailable(reply["failure"], "That is a fault in mneme, and Hermes's agent.log has the details.")
        return reply

    def _exchange(
        self, request: dict[str, Any], project: str, seconds: float, on_late_reply: Callable[[Reply], None]
    ) -> Reply:
        number, deadline = next(self._numbers), time.monotonic() + seconds
        numbered = {**request, "id": number, "ends": deadline, "is_behind": self._overdue[project] > 0}
        line = json.dumps(numbered, default=lambda _: None, skipkeys=True).encode() + b"\n"
        process = self._take(project, deadline)
        try:
            process.send(line, deadline)
        except BaseException:
            self._release(process, project, is_sound=False)
            raise
        try:
            reply = _checked(process.receive(deadline), number)
        except BaseException as error:  # After Ctrl-C too, a late reply must not be taken for the next one's.
            if isinstance(error, Late):
                with self._changed:
                    self._overdue[project] += 1
                arguments = (process, project, number, on_late_reply)
                threading.Thread(target=self._await_late, args=arguments, name="mneme", daemon=True).start()
            else:
                self._release(process, project, is_sound=False)
            raise
        self._release(process, project, is_sound=True)
        return reply

    def _await_late(self, process: Process, project: str, number: int, deliver: Callable[[Reply], None]) -> None:
        try:
            reply = _checked(process.receive(time.monotonic() + limits.LATE_ANSWER_SECONDS), number)
        except Unavailable:
            self._release(process, project, is_sound=False)
            return
        finally:
            with self._changed:
                self._overdue[project] -= 1
        self._failures.pop(project, None)
        deliver(reply)
        self._release(process, project, is_sound=True)

    def _take(self, project: str, deadline: float) -> Process:
        def has_room() -> bool:
            return self._in_flight[project] < limits.WORKERS_PER_PROJECT

        with self._changed:
            if not self._changed.wait_for(has_room, deadline - time.monotonic()):
                raise Late
            self._in_flight[project] += 1
            if not self._overdue[project]:
                self._changed.wait_for(lambda: self._idle or not self._busy, limits.BUSY_WORKER_SECONDS)
            try:
                process = self._living_idle_worker() or Process()
            except BaseException:
                self._in_flight[project] -= 1
                self._changed.notify_all()
                raise
            self._busy.add(process)
            return process

    def _living_idle_worker(self) -> Process | None:
        while self._idle:
            process = self._idle.pop()
            if process.is_alive:
                return process
            process.stop()
        return None

    def _release(self, process: Process, project: str, is_sound: bool) -> None:
        with self._changed:
            self._busy.discard(process)
            self._in_flight[project] -= 1
            is_kept = is_sound and len(self._idle) < limits.IDLE_WORKERS
            if is_kept:
                self._idle.append(process)
            self._changed.notify_all()
        if not is_kept:
            process.stop(is_graceful=is_sound)

    def close(self) -> None:
        with self._changed:
            idle, busy = self._idle, list(self._busy)
            self._idle = []
        for process in idle:
            process.stop(is_graceful=True)
        for process in busy:
            process.stop()


def _checked(reply: Any, number: int) -> Reply:
    if not isinstance(reply, dict) or reply.get("id") != number:
        raise nonsense()
    if not all(isinstance(reply[key], kind) for key, kind in _REPLY_TYPES.items() if key in reply):
        raise nonsense()
    return dict(reply)
