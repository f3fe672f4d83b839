"""Answering an event once, when the gate is installed twice and the host runs both hooks.

An event may also really happen twice with the same payload, so the firings of each install are counted. One is
new if it takes its install's count past every other's.
"""

import time

import msgspec

from mneme import limits
from mneme.gate.storage.journal import digest
from mneme.hosts.hooks.memory.tables import shared_table


class _Seen(msgspec.Struct, array_like=True):
    time: float
    counts: dict[str, int]  # By install.


def is_duplicate(identity: str, install: str) -> bool:
    """Count a firing, and say whether another install has answered it. If that cannot be told, it has not."""
    try:
        with shared_table("hook-firings-1.json", dict[str, _Seen], limits.REMEMBERED_FIRINGS) as recent:
            counts = _count(recent, digest(identity), install)
    except OSError:
        return False
    return any(count >= counts[install] for other, count in counts.items() if other != install)


def _count(recent: dict[str, _Seen], key: str, install: str) -> dict[str, int]:
    now = time.time()
    seen = recent.pop(key, None)
    counts = seen.counts if seen and abs(now - seen.time) < limits.REMEMBERED_FIRING_SECONDS else {}
    counts[install] = counts.get(install, 0) + 1
    recent[key] = _Seen(now, counts)
    return counts
