"""A server's hold on an address. It lasts until the file there is removed or replaced."""

import os
from contextlib import AbstractContextManager, suppress

from mneme import limits
from mneme.hosts.runtime import address
from mneme.workspace.platforms import channel
from mneme.workspace.saving import locked


class Claim:
    def __init__(self, path: str) -> None:
        self.listener = channel.Listener(path)
        self._path = path
        self._identity = _identity(path)

    @property
    def stands(self) -> bool:
        return self._identity is not None and _identity(self._path) == self._identity

    def give_up(self) -> None:
        if not self.stands:
            return
        with suppress(OSError), _lock_for(self._path):
            if self.stands:
                address.vacate(self._path)


def take(path: str) -> Claim | None:
    """None if another server was first."""
    with _lock_for(path):
        if connection := channel.connect(path):
            connection.close()
            return None
        address.vacate(path)
        return Claim(path)


def _lock_for(path: str) -> AbstractContextManager[bool]:
    """Should it not be had, two servers may start, and the one that has lost its address ends."""
    return locked(f"{os.path.dirname(path)}/servers.lock", limits.SERVER_LOCK_SECONDS)


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns
