"""The resident server behind the hooks. It is only a cache, so ending it at any moment loses nothing."""

import faulthandler
import marshal
import os
import sys
import threading
import time
from contextlib import closing, suppress
from typing import NamedTuple

from mneme import limits
from mneme.gate.keeper import Gatekeeper
from mneme.hosts.hooks.dispatch import answer
from mneme.hosts.runtime import address
from mneme.hosts.runtime.claims import Claim
from mneme.hosts.runtime.resident import ResidentKeeper
from mneme.workspace.platforms.channel import Connection


class Request(NamedTuple):
    build: str
    ends: float  # When the client gives up, by the monotonic clock, which all processes share.
    arguments: list[str]
    environment: dict[str, str]
    folder: str
    payload: bytes


def _reply(keeper: Gatekeeper, request: Request) -> bytes:
    reply = answer(keeper, request.arguments, request.environment, request.folder, request.payload)
    return reply.encode() + b"\n"


class Server:
    """Answers each connection on a thread of its own, until it is idle, outdated or without its address."""

    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        self._build = address.build()
        self._keeper = ResidentKeeper(keeps_late_outcomes=True)
        self._threads: list[threading.Thread] = []
        self._deadlines: dict[int, float] = {}  # By thread.
        self._lock = threading.Lock()

    def serve(self, idle_seconds: float) -> None:
        last_busy = time.monotonic()
        while self._claim.stands and time.monotonic() - last_busy < idle_seconds:
            self._threads = [thread for thread in self._threads if thread.is_alive()]
            if self._accept(limits.SERVER_POLL_SECONDS) or self._threads:
                last_busy = time.monotonic()
        self._claim.give_up()
        while self._accept(0):
            pass  # These clients connected at the last moment.
        for thread in self._threads:
            thread.join()
        self._keeper.close()

    def _accept(self, seconds: float) -> bool:
        connection = self._claim.listener.accept(seconds)
        if connection is None:
            return False
        thread = threading.Thread(target=self._converse, args=[connection])
        thread.start()
        self._threads.append(thread)
        return True

    def _converse(self, connection: Connection) -> None:
        with closing(connection):
            message = connection.receive(_soon())
            if not message:  # Another server was only looking for this one.
                return
            if message == address.STILL_THERE:
                connection.send(message, _soon())
                return
            fields = marshal.loads(message)
            if fields[0] != self._build:  # The rest of a request may differ between builds.
                self._claim.give_up()
                connection.send(address.OUTDATED, _soon())
                return
            request = Request(*fields)
            self._set_deadline(request.ends + limits.LATE_WORK_SECONDS)
            try:
                with self._keeper.awaited_until(request.ends):
                    reply = _reply(self._keeper, request)
            finally:
                self._set_deadline(None)
            with suppress(OSError):  # The client may have given up.
                connection.send(reply, _soon())
        self._keeper.work_ahead(request.folder)

    def _set_deadline(self, moment: float | None) -> None:
        """End the process if this thread hangs. faulthandler's timer does so even from within a C library."""
        with self._lock:
            now = time.monotonic()
            if moment is None:
                del self._deadlines[threading.get_ident()]
            else:
                self._deadlines[threading.get_ident()] = moment
            if self._deadlines:
                faulthandler.dump_traceback_later(max(min(self._deadlines.values()) - now, 0.001), exit=True)
            else:
                faulthandler.cancel_dump_traceback_later()


def _soon() -> float:
    """The moment by which a client must have sent its request, or taken its reply."""
    return time.monotonic() + limits.HOOK_SECONDS


def answer_once() -> None:
    # The reply keeps the real standard output to itself, whatever a library prints.
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)
        keeper = Gatekeeper()
        output.write(_reply(keeper, Request(*marshal.loads(sys.stdin.buffer.read()))))
    keeper.close()


def idle_seconds() -> float:
    with suppress(KeyError, ValueError):
        return float(os.environ["MNEME_IDLE_SECONDS"])
    return limits.SERVER_IDLE_SECONDS
