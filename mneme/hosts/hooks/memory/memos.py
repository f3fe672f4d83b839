"""Short texts that a translator keeps from one event to a later one, which another server may handle."""

from contextlib import suppress

from mneme import limits
from mneme.gate.storage.journal import digest
from mneme.hosts.hooks.memory.tables import shared_table

_TABLE = "hook-memos-1.json"


def keep(text: str, *key: str) -> None:
    with suppress(OSError), shared_table(_TABLE, dict[str, str], limits.REMEMBERED_MEMOS) as memos:
        memos.pop(digest(*key), None)  # The latest rows are the ones that stay.
        memos[digest(*key)] = text


def recall(*key: str) -> str:
    """The text, or "" if there is none."""
    with suppress(OSError), shared_table(_TABLE, dict[str, str], limits.REMEMBERED_MEMOS) as memos:
        return memos.get(digest(*key), "")
    return ""


def take(*key: str) -> str:
    """Recall the text, and forget it."""
    with suppress(OSError), shared_table(_TABLE, dict[str, str], limits.REMEMBERED_MEMOS) as memos:
        return memos.pop(digest(*key), "")
    return ""
