"""Programs that run the gate's hooks and are not understood. The person is told once, and `doctor` tells again."""

import time
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from mneme import limits
from mneme.gate.storage.journal import digest
from mneme.hosts.hooks.firing import Firing
from mneme.hosts.hooks.memory.tables import shared_table
from mneme.hosts.host import Result
from mneme.workspace.root import is_within

REMEDY = "Upgrade mneme. If this goes on, that program is not supported: run `mneme check` on its work."
_TABLE = "hook-strangers-1.json"


class _Visit(msgspec.Struct):
    entry: str
    folder: str
    cause: str
    time: float

    @property
    def is_recent(self) -> bool:
        return abs(time.time() - self.time) < limits.REMEMBERED_STRANGER_SECONDS


def is_news(firing: Firing, cause: str) -> bool:
    """Record a firing that was not understood, and say whether the person has yet to hear of its sender."""
    key = digest(firing.folder, _conversation_in(firing))
    with suppress(OSError), shared_table(_TABLE, dict[str, _Visit], limits.REMEMBERED_STRANGERS) as visits:
        if key in visits and visits[key].is_recent:
            return False
        visits[key] = _Visit(firing.entry, firing.folder, cause, time.time())
    return True


def _conversation_in(firing: Firing) -> str:
    """A guess, so that each new conversation is told again."""
    names = [name for name in firing.payload if name.lower().startswith(("session", "conversation", "thread"))]
    return str(firing.payload[min(names)]) if names else ""


def diagnose(root: str) -> Iterator[Result]:
    here: dict[str, str] = {}
    with suppress(OSError), shared_table(_TABLE, dict[str, _Visit], limits.REMEMBERED_STRANGERS) as visits:
        here = {
            visit.entry: visit.cause for visit in visits.values() if visit.is_recent and is_within(root, visit.folder)
        }
    for entry, cause in here.items():
        yield Result(f"in the last day a program ran the `{entry}` hooks here and went unchecked: {cause}", REMEDY)
