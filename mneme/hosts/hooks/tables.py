"""Small tables that every server of one user shares, for what spans conversations."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from mneme.gate.state import keep_latest
from mneme.gate.storage.journal import state_folder
from mneme.workspace.platforms import native

_Row = TypeVar("_Row")


@contextmanager
def shared_table(name: str, shape: type[dict[str, _Row]], size: int) -> Iterator[dict[str, _Row]]:
    """The table, locked. Its latest rows are saved afterwards. A damaged one is empty."""
    folder = state_folder()
    os.makedirs(folder, mode=0o700, exist_ok=True)
    descriptor = os.open(native.join(folder, name), os.O_RDWR | os.O_CREAT, 0o600)
    with open(descriptor, "r+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            table = msgspec.json.decode(file.read(), type=shape)
        except msgspec.DecodeError:
            table = {}
        yield table
        keep_latest(table, size)
        file.seek(0)
        file.write(msgspec.json.encode(table))
        file.truncate()
