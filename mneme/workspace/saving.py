"""Locking a file, and replacing one so that a reader sees the old content or the new."""

import os
import stat
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from mneme import limits
from mneme.workspace.files import encode
from mneme.workspace.platforms import IS_WINDOWS, native

if TYPE_CHECKING:
    from filelock import BaseFileLock

_POLL_SECONDS = 0.005
# The one that was last released, by its path. Making a lock takes as long as using it, and each event takes one.
_spare_lock: dict[str, "BaseFileLock"] = {}


@contextmanager
def locked(path: str, seconds: float) -> Iterator[bool]:
    """Gives whether the lock was had in time. The system releases it if the process dies."""
    from filelock import FileLock, Timeout  # It imports asyncio, which most commands never need.

    lock = _spare_lock.pop(path, None) or FileLock(path, mode=0o600)
    try:
        lock.acquire(timeout=seconds, poll_interval=_POLL_SECONDS)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()
        _spare_lock.clear()
        _spare_lock[path] = lock


def replace_atomically(path: str, text: str) -> None:
    """For a file of the user's: write through any link, keep the permissions, and wait for the disk."""
    path = native.realpath(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with _scratch_for(path) as scratch, open(scratch, "wb") as file:
        if os.path.exists(path):
            os.chmod(scratch, stat.S_IMODE(os.stat(path).st_mode))
        file.write(encode(text))
        file.flush()
        os.fsync(file.fileno())


def save_private(path: str, data: bytes) -> None:
    """For a file of mneme's own, which only the user may read."""
    make_private_folder(os.path.dirname(path))
    with _scratch_for(path) as scratch, open(scratch, "wb", opener=_open_private) as file:
        file.write(data)


def make_private_folder(folder: str) -> None:
    if not os.path.isdir(folder):
        os.makedirs(os.path.dirname(folder), mode=0o700, exist_ok=True)
        os.makedirs(folder, mode=0o700, exist_ok=True)


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


@contextmanager
def _scratch_for(path: str) -> Iterator[str]:
    """A name to write to, which takes the place of `path` if all goes well."""
    scratch = f"{path}.{os.getpid()}.{threading.get_ident()}.tmp"
    try:
        yield scratch
        _replace(scratch, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(scratch)
        raise


def _replace(scratch: str, path: str) -> None:
    """Windows does not replace a file while it is open, as it may briefly be in a reader or a virus scanner."""
    gives_up = time.monotonic() + (limits.OPEN_FILE_SECONDS if IS_WINDOWS else 0)
    while time.monotonic() < gives_up:
        with suppress(PermissionError):
            os.replace(scratch, path)
            return
        time.sleep(_POLL_SECONDS)
    os.replace(scratch, path)
