"""The gate in a process that stays: it works ahead while the model thinks, and finishes what it is late with."""

import gc
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from weakref import WeakSet

from cachetools import LRUCache

from mneme import limits
from mneme.decisions.corpus import Corpus
from mneme.errors import MnemeError
from mneme.gate.events import CallEnded, CallStarting, Event, Outcome, PromptSubmitted
from mneme.gate.keeper import NO_SWITCHES, Gatekeeper
from mneme.gate.project import Project
from mneme.gate.switches import Switches
from mneme.workspace.root import find_root


class ResidentKeeper(Gatekeeper):
    """With `keeps_late_outcomes`, what the host no longer waited for is told with a later event."""

    def __init__(self, keeps_late_outcomes: bool) -> None:
        super().__init__()
        self._keeps_late_outcomes = keeps_late_outcomes
        self._lock = threading.Lock()
        self._deadlines: dict[int, float] = {}  # By thread, as are the conversations that are being served.
        self._serving: dict[int, str] = {}
        self._behind: set[int] = set()
        self._untold: LRUCache[str, Outcome] = LRUCache(limits.LATE_OUTCOMES)
        self._folders: LRUCache[str, bool] = LRUCache(limits.CACHED_PROJECTS)  # Whether each is to be prepared.
        self._prepared: WeakSet[Corpus] = WeakSet()
        self._has_garbage = False

    @contextmanager
    def awaited_until(self, deadline: float, is_behind: bool = False) -> Iterator[None]:
        """The host gives up on this thread's events at that reading of the monotonic clock.

        `is_behind` says that another process is overdue with an event of the same project.
        """
        began = time.monotonic()
        with self._lock:
            self._deadlines[threading.get_ident()] = deadline
            if is_behind:
                self._behind.add(threading.get_ident())
        try:
            yield
        finally:
            with self._lock:
                del self._deadlines[threading.get_ident()]
                self._serving.pop(threading.get_ident(), None)
                self._behind.discard(threading.get_ident())
                self._has_garbage |= time.monotonic() - began > limits.HEAVY_EVENT_SECONDS

    def handle(self, event: Event, switches: Switches = NO_SWITCHES) -> Outcome:
        folder = event.origin.cwd
        with self._lock:
            self._serving[threading.get_ident()] = event.origin.conversation
            self._folders[folder] = self._folders.get(folder, True) or isinstance(event, PromptSubmitted)
        outcome = super().handle(event, switches)
        return self._with_what_was_late(event, outcome) if self._keeps_late_outcomes else outcome

    def _is_awaited(self) -> bool:
        return time.monotonic() < self._deadlines.get(threading.get_ident(), math.inf)

    def _patience(self, event: Event) -> float:
        """An event that is overdue may have hung, and must not cost each later one a time-out too."""
        if threading.get_ident() in self._behind:
            return limits.BEHIND_LOCK_SECONDS
        with self._lock:
            overdue = [thread for thread, deadline in self._deadlines.items() if deadline < time.monotonic()]
            is_behind_one = event.origin.conversation in map(self._serving.get, overdue)
        return min(super()._patience(event), limits.LATE_LOCK_SECONDS if is_behind_one else math.inf)

    def _with_what_was_late(self, event: Event, outcome: Outcome) -> Outcome:
        """What was said after a call waits for the end of another. A call that has run needs no refusal."""
        conversation = event.origin.conversation
        if isinstance(event, CallStarting):
            return outcome
        with self._lock:
            untold = self._untold.pop(conversation, Outcome())
            outcome = replace(outcome, notices=(*untold.notices, *outcome.notices))
            message = untold.message
            if isinstance(event, CallEnded):
                outcome = replace(outcome, message="\n\n".join(filter(None, [message, outcome.message])))
                message = "" if self._is_awaited() else outcome.message
            notices = () if self._is_awaited() else (*outcome.notices, *filter(None, [outcome.report]))
            if message or notices:
                self._untold[conversation] = Outcome(message=message, notices=notices)
        return outcome

    def work_ahead(self, folder: str | None = None) -> None:
        """Call this once a reply is out. It prepares this folder's project, and those that events have come from."""
        with self._lock:
            if folder:
                self._folders.setdefault(folder, True)
            due = [folder for folder, is_due in self._folders.items() if is_due]
            self._folders.update(dict.fromkeys(due, False))
            has_garbage, self._has_garbage = self._has_garbage, False
        if has_garbage:  # A tree and its graph refer to each other, and Python would let many of them pile up.
            gc.collect()
        if due:
            threading.Thread(target=self._prepare, args=[due], name="mneme-ahead", daemon=True).start()

    def _prepare(self, folders: list[str]) -> None:
        from mneme.check.preparing import prepare

        for root in set(filter(None, map(find_root, folders))):
            with suppress(MnemeError, OSError):  # The event that needs the project meets the same failure.
                project = self._resources.projects.get(root, partial(Project, root))
                corpus = project.corpus
                if corpus.rules and corpus not in self._prepared:
                    self._prepared.add(corpus)
                    if prepare(corpus, project.disk()):
                        gc.collect()
                        gc.freeze()  # The index stays, so no later collection need go through it.
