"""The resident server behind the hooks. It is only a cache, so ending it at any moment loses nothing.

`python -m mneme.hosts.server PATH DESCRIPTOR` serves a socket that already listens. With no arguments it answers
one request from standard input.
"""

import marshal
import os
import select
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

from mneme import limits
from mneme.gate.keeper import Gatekeeper
from mneme.hosts import address
from mneme.hosts.hooks.dispatch import answer


class Request(NamedTuple):
    build: str
    seconds: float
    arguments: list[str]
    environment: dict[str, str]
    folder: str
    payload: bytes


def _reply(keeper: Gatekeeper, request: Request) -> bytes:
    reply = answer(keeper, request.arguments, request.environment, request.folder, request.payload)
    return reply.encode() + b"\n"


class Server:
    """Answers each connection on a thread of its own, until it is idle, outdated or without its address."""

    def __init__(self, path: str, listener: socket.socket) -> None:
        self._path, self._listener = path, listener
        self._identity = self._identity_at_address()
        self._build = address.build()
        self._keeper = Gatekeeper()
        self._threads: list[threading.Thread] = []
        self._deadlines: dict[int, float] = {}  # By thread.
        self._lock = threading.Lock()

    def serve(self, idle_seconds: float) -> None:
        last_busy = time.monotonic()
        while self._has_address() and time.monotonic() - last_busy < idle_seconds:
            self._threads = [thread for thread in self._threads if thread.is_alive()]
            if self._accept(limits.SERVER_POLL_SECONDS) or self._threads:
                last_busy = time.monotonic()
        self._give_up_address()
        while self._accept(0):
            pass  # These clients connected at the last moment.
        for thread in self._threads:
            thread.join()
        self._keeper.close()

    def _identity_at_address(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self._path)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def _has_address(self) -> bool:
        return self._identity is not None and self._identity_at_address() == self._identity

    def _give_up_address(self) -> None:
        with suppress(OSError), address.Lock(self._path):
            if self._has_address():
                address.vacate(self._path)

    def _accept(self, seconds: float) -> bool:
        if not select.select([self._listener], [], [], seconds)[0]:
            return False
        thread = threading.Thread(target=self._converse, args=[self._listener.accept()[0]])
        thread.start()
        self._threads.append(thread)
        return True

    def _converse(self, connection: socket.socket) -> None:
        connection.settimeout(limits.HOOK_SECONDS)
        with connection, connection.makefile("rb") as stream:
            fields = marshal.loads(stream.read())
            if fields[0] != self._build:  # The rest of a request may differ between builds.
                self._give_up_address()
                connection.sendall(address.OUTDATED)
                return
            request = Request(*fields)
            self._set_deadline(request.seconds + limits.SERVER_GRACE_SECONDS)
            try:
                connection.sendall(_reply(self._keeper, request))
            finally:
                self._set_deadline(None)

    def _set_deadline(self, seconds: float | None) -> None:
        """End the process if this thread overruns. An unhandled SIGALRM does so even from within a C library."""
        with self._lock:
            now = time.monotonic()
            if seconds is None:
                del self._deadlines[threading.get_ident()]
            else:
                self._deadlines[threading.get_ident()] = now + seconds
            remaining = [max(deadline - now, 0.001) for deadline in self._deadlines.values()]
            signal.setitimer(signal.ITIMER_REAL, min(remaining, default=0))


def _answer_once() -> None:
    # The reply keeps the real standard output to itself, whatever a library prints.
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)
        keeper = Gatekeeper()
        output.write(_reply(keeper, Request(*marshal.loads(sys.stdin.buffer.read()))))
    keeper.close()


def _idle_seconds() -> float:
    with suppress(KeyError, ValueError):
        return float(os.environ["MNEME_IDLE_SECONDS"])
    return limits.SERVER_IDLE_SECONDS


def main() -> None:
    if sys.argv[1:]:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)  # The host may have set it to be ignored.
        Server(sys.argv[1], socket.socket(fileno=int(sys.argv[2]))).serve(_idle_seconds())
    else:
        _answer_once()
    os._exit(0)  # A thread that is still building vectors must not hold the exit up.


if __name__ == "__main__":
    main()
