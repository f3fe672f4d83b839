"""Answering an event once, when the gate is installed twice and the host runs both hooks.

An event may also really happen twice with the same payload, so the firings of each install are counted. One is
new if it takes its install's count past every other's.
"""

import fcntl
import os
import time

import msgspec

from mneme import limits
from mneme.gate.journal import digest
from mneme.workspace.root import user_folder


class _Seen(msgspec.Struct, array_like=True):
    time: float
    counts: dict[str, int]  # By install.


def is_duplicate(identity: str, install: str) -> bool:
    """Count a firing, and say whether another install has answered it. If that cannot be told, it has not."""
    folder = user_folder("XDG_STATE_HOME")
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        descriptor = os.open(os.path.join(folder, "hook-firings-1.json"), os.O_RDWR | os.O_CREAT, 0o600)
        with open(descriptor, "r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            recent = _recent(file.read())
            counts = _count(recent, digest(identity), install)
            file.seek(0)
            file.write(msgspec.json.encode(recent))
            file.truncate()
    except OSError:
        return False
    return any(count >= counts[install] for other, count in counts.items() if other != install)


def _recent(stored: bytes) -> dict[str, _Seen]:
    try:
        events = msgspec.json.decode(stored, type=dict[str, _Seen])
    except msgspec.DecodeError:
        return {}
    newest = list(events.items())[-limits.REMEMBERED_FIRINGS :]
    return {key: seen for key, seen in newest if abs(time.time() - seen.time) < limits.REMEMBERED_FIRING_SECONDS}


def _count(recent: dict[str, _Seen], key: str, install: str) -> dict[str, int]:
    counts = recent.pop(key).counts if key in recent else {}
    counts[install] = counts.get(install, 0) + 1
    recent[key] = _Seen(time.time(), counts)
    return counts
