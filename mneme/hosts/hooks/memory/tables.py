"""Small tables that every server of one user shares, for what spans conversations."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from mneme import limits
from mneme.gate.state import keep_latest
from mneme.gate.storage.journal import state_folder
from mneme.workspace.platforms import native
from mneme.workspace.saving import locked, make_private_folder, save_private

_Row = TypeVar("_Row")


@contextmanager
def shared_table(name: str, shape: type[dict[str, _Row]], size: int) -> Iterator[dict[str, _Row]]:
    """The table, locked. Its latest rows are saved afterwards. A damaged one is empty."""
    make_private_folder(state_folder())
    path = native.join(state_folder(), name)
    with locked(f"{path}.lock", limits.TABLE_LOCK_SECONDS) as is_locked:
        if not is_locked:
            raise TimeoutError(f"{path} stays locked")
        try:
            table = msgspec.json.decode(Path(path).read_bytes(), type=shape)
        except (FileNotFoundError, msgspec.DecodeError):
            table = {}
        yield table
        keep_latest(table, size)
        save_private(path, msgspec.json.encode(table))
