"""The conversations that work in one checkout, and which of them made a change.

Each leaves a claim of its own in the store and reads the others', so they may run in different processes and hosts.
"""

import os
import time
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from mneme import limits
from mneme.gate.baseline.authors import Activity
from mneme.gate.state import Untested
from mneme.gate.storage import store
from mneme.gate.storage.journal import digest
from mneme.gate.storage.store import Store
from mneme.model import PolicyChange

_FORMAT = 1


class Claim(Struct):
    """What one conversation is doing in a checkout, and has done."""

    activity: Activity
    written: dict[str, int] = {}  # The files that it changed in its turn, each with the time of its last change.
    weakenings: list[PolicyChange] = []
    approved_weakenings: list[PolicyChange] = []
    untested: dict[str, Untested] = {}
    format: int = _FORMAT


class Neighbours:
    def __init__(self, saved: Store, root: str, conversation: str, turn_began: int) -> None:
        self._store, self._turn_began = saved, turn_began
        self._folder, self._own_name = saved.checkout_folder(root), digest(conversation)

    def publish(self, claim: Claim) -> None:
        path, data = f"{self._folder}/{self._own_name}", store.encode(claim)
        if data != self._store.read(path):
            self._store.write(path, data)

    @cached_property
    def _others(self) -> list[os.DirEntry[str]]:
        names_to_skip = (self._own_name, ".tmp")
        return [entry for entry in store.entries_in(self._folder) if not entry.name.endswith(names_to_skip)]

    def _read(self, entries: Iterable[os.DirEntry[str]]) -> list[Claim]:
        claims = (store.decode(self._store.read(entry.path), Claim) for entry in entries)
        return [claim for claim in claims if claim and claim.format == _FORMAT]

    @cached_property
    def recent(self) -> list[Claim]:
        """The claims that have changed in this turn. What the others stand for is already in the baseline."""
        since = (self._turn_began - limits.FILE_CLOCK_LAG_NANOSECONDS) / 1e9
        return self._read(entry for entry in self._others if store.modified(entry) >= since)

    @cached_property
    def live(self) -> list[Claim]:
        """The claims of the conversations that have not ended. Most hosts never say so, so a long silence counts."""
        saved, oldest = f"{self._store.folder}/conversations", time.time() - limits.CLAIM_HOURS * 3600
        fresh = [entry for entry in self._others if store.modified(entry) >= oldest]
        return self._read(entry for entry in fresh if os.path.isdir(f"{saved}/{entry.name}"))

    @property
    def latest(self) -> Claim | None:
        """The claim that changed last, even if its conversation has ended."""
        return next(iter(self._read(sorted(self._others, key=store.modified)[-1:])), None)

    def wrote(self, path: str, ctime: int) -> bool:
        """Whether another conversation made this version of a file. If either could have, the first to look did."""
        if any(claim.written.get(path) == ctime for claim in self.recent):
            return True
        return any(claim.activity.predicts(path, ctime) for claim in self.live)
