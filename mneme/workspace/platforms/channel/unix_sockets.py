"""The channel on Linux and macOS: a socket in a folder that only the user can enter."""

import _socket  # `socket` adds half as much again to the time of a hook.
import os
import time

from mneme import limits


def private_path(name: str) -> str | None:
    """None if there is no private place for a channel."""
    for base in (os.environ.get("XDG_RUNTIME_DIR", ""), os.environ.get("TMPDIR", ""), "/tmp"):
        path = f"{base.rstrip('/')}/mneme-{os.geteuid()}/{name}"
        if _is_usable(base) and len(os.fsencode(path)) <= limits.SOCKET_PATH_BYTES:
            return path if _is_private(os.path.dirname(path)) else None
    return None


def _is_usable(base: str) -> bool:
    """After `su`, a variable may still name the other user's folder."""
    return os.path.isabs(base) and os.path.isdir(base) and os.access(base, os.W_OK)


def _is_private(folder: str) -> bool:
    """Make the folder if need be, and say whether only this user can enter it. A link never passes."""
    try:
        os.mkdir(folder, 0o700)
    except FileExistsError:
        pass
    except OSError:
        return False
    status = os.lstat(folder)
    return status.st_uid == os.geteuid() and status.st_mode & 0o170777 == 0o040700


class Connection:
    def __init__(self, socket: _socket.socket) -> None:
        self._socket = socket

    def send(self, message: bytes, ends: float) -> None:
        self._wait_until(ends)
        self._socket.sendall(message)
        self._socket.shutdown(_socket.SHUT_WR)

    def receive(self, ends: float) -> bytes:
        """If the other side has gone, this is empty or cut short."""
        self._wait_until(ends)
        chunks = []
        while chunk := self._socket.recv(limits.MIB):
            chunks.append(chunk)
        return b"".join(chunks)

    def close(self) -> None:
        self._socket.close()

    def _wait_until(self, ends: float) -> None:
        seconds = ends - time.monotonic()
        if seconds <= 0:
            raise TimeoutError
        self._socket.settimeout(seconds)


def connect(path: str) -> Connection | None:
    """None if nothing listens there."""
    socket = _socket.socket(_socket.AF_UNIX)
    socket.setblocking(False)  # A listener whose queue is full must not hold the caller up.
    try:
        socket.connect(path)
    except (FileNotFoundError, ConnectionRefusedError):
        socket.close()
        return None
    return Connection(socket)


class Listener:
    def __init__(self, path: str) -> None:
        import socket

        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.bind(path)
        self._socket.listen(socket.SOMAXCONN)

    def accept(self, seconds: float) -> Connection | None:
        import select

        is_waiting = select.select([self._socket], [], [], seconds)[0]
        return Connection(self._socket.accept()[0]) if is_waiting else None
