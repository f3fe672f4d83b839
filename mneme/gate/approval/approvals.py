"""What people have approved in one checkout, and what waits for them. It is one file, beside the journal."""

import os
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from msgspec import Struct

from mneme import limits
from mneme.errors import MnemeError
from mneme.gate.approval.obstacles import ONCE, Obstacle, seals_of
from mneme.gate.baseline.snapshot import ctime_of
from mneme.gate.project import Project
from mneme.gate.state import keep_latest
from mneme.gate.storage import store
from mneme.gate.storage.journal import Entry, digest, journal_path
from mneme.gate.storage.records import entries_for
from mneme.model import Report
from mneme.render import questions
from mneme.workspace.saving import locked, make_private_folder, save_private

FORMAT = 1
_REQUEST_SECONDS = limits.REQUEST_HOURS * 3600


class Request(Struct):
    """Obstacles that a person can approve together."""

    id: str
    lines: list[str]
    seals: list[str]
    entries: list[Entry]  # For the journal.
    files: dict[str, int]  # When each file that it is about had last changed.
    time: float
    is_listed: bool = True  # A call that a rule forbids outright is approved only by its id.

    @classmethod
    def of(cls, root: str, obstacles: Sequence[Obstacle], report: Report, is_listed: bool = True) -> "Request":
        """`report` is the obstacles as they are shown."""
        seals = sorted(seals_of(obstacles))
        paths = [finding.path for finding in report.findings if finding.is_in_a_file]
        return cls(
            id=digest(seals)[: limits.REQUEST_ID_CHARS],
            lines=questions.subjects(report),
            seals=seals,
            entries=entries_for(report, "approval_given")[: limits.JOURNALLED_APPROVALS],
            files={path: ctime_of(f"{root}/{path}") for path in paths},
            time=time.time(),
            is_listed=is_listed,
        )


class _Saved(Struct):
    format: int = FORMAT
    seals: dict[str, float] = {}  # Each with the time at which it was given.
    requests: dict[str, Request] = {}


class Approvals:
    """What cannot be saved is not kept in memory, so an approval is either on the disk or not given."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def path(self) -> str:
        folder, name = os.path.split(journal_path(self._project))
        return f"{folder}/{name.replace('journal', 'approvals').removesuffix('.db')}.json"

    @cached_property
    def _saved(self) -> _Saved:
        return self._read()

    def _read(self) -> _Saved:
        """A damaged file approves nothing, so the person is asked again."""
        saved = store.decode(store.read_file(self.path), _Saved)
        if saved is None or saved.format != FORMAT:
            return _Saved()
        now = time.time()
        saved.seals = {seal: given for seal, given in saved.seals.items() if now - given < _lifetime(seal)}
        saved.requests = {name: each for name, each in saved.requests.items() if now - each.time < _REQUEST_SECONDS}
        return saved

    @contextmanager
    def _changing(self) -> Iterator[_Saved]:
        remedy = "Free or mend that folder, or set MNEME_STATE_DIR to another, and approve again."
        try:
            make_private_folder(os.path.dirname(self.path))
            with locked(f"{self.path}.lock", limits.CALL_LOCK_SECONDS) as is_locked:
                if not is_locked:
                    raise MnemeError("the approvals are in use, so nothing was saved", "Try again.", path=self.path)
                saved = self._read()
                yield saved
                keep_latest(saved.seals, limits.SAVED_SEALS)
                keep_latest(saved.requests, limits.SAVED_REQUESTS)
                save_private(self.path, store.encode(saved))
        except OSError as error:
            message = f"an approval could not be saved ({error.strerror}), so it does not count"
            raise MnemeError(message, remedy, path=self.path) from error
        self._saved = saved

    @property
    def is_empty(self) -> bool:
        return not self._saved.seals

    def has(self, seal: str) -> bool:
        return seal in self._saved.seals

    def give(self, seals: Collection[str], request: str = "") -> None:
        """Keep these seals, and drop the request that they answer."""
        if request in self._saved.requests or not all(map(self.has, seals)):
            with self._changing() as saved:
                saved.seals |= dict.fromkeys(seals, time.time())
                saved.requests.pop(request, None)

    def use_up(self, seals: Collection[str]) -> bool:
        """Whether they were all still there."""
        with self._changing() as saved:
            are_there = saved.seals.keys() >= set(seals)
            saved.seals = {seal: given for seal, given in saved.seals.items() if seal not in seals}
        return are_there

    def add(self, request: Request) -> None:
        with self._changing() as saved:
            saved.requests[request.id] = request

    def request(self, request_id: str) -> Request | None:
        return self._saved.requests.get(request_id)

    def waiting(self) -> list[Request]:
        """The listed requests that are not approved, and whose files have not changed since."""
        root = self._project.root
        return [
            request
            for request in self._saved.requests.values()
            if request.is_listed
            and not all(map(self.has, request.seals))
            and all(ctime_of(f"{root}/{path}") == ctime for path, ctime in request.files.items())
        ]


def _lifetime(seal: str) -> float:
    return _REQUEST_SECONDS if seal.startswith(ONCE) else limits.APPROVAL_DAYS * 24 * 3600
