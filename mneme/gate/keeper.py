"""The gate as a host meets it: each event loads its conversation, is answered, and saves what has changed."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from mneme import limits
from mneme.gate.approval.obstacles import report_of
from mneme.gate.conversation import Conversation, merged
from mneme.gate.events import Action, CallStarting, ConversationEnded, Event, Origin, Outcome
from mneme.gate.handlers import conduct
from mneme.gate.project import Project
from mneme.gate.state import ConversationState
from mneme.gate.storage import store
from mneme.gate.storage.journal import Recorder
from mneme.gate.storage.migration import load_conversation
from mneme.gate.storage.resources import Resources
from mneme.gate.storage.store import Store
from mneme.gate.switches import Switches
from mneme.model import Report
from mneme.workspace.comparison import Occasion
from mneme.workspace.root import find_root

_REMEDY = "Run `mneme check` to see where things stand."
NO_SWITCHES = Switches()


class Standing(NamedTuple):
    """Where a conversation stands in the project that it is in."""

    project: Project
    mode: str | None
    report: Report


class _Overtaken(Exception):
    """Another event of the conversation has come between."""


class Gatekeeper:
    """Any number of these, in any threads and processes, may serve the same conversations."""

    def __init__(self, saved: Store | None = None, recorder: Recorder | None = None) -> None:
        self._store = saved or Store()
        self._resources = Resources(self._store, recorder or Recorder())

    def handle(self, event: Event, switches: Switches = NO_SWITCHES) -> Outcome:
        folder = self._store.conversation_folder(event.origin.conversation)
        if isinstance(event, ConversationEnded):
            self._store.remove(folder)
            return Outcome()
        is_new = not self._store.has(f"{folder}/state")
        if is_new and not _may_concern_a_project(event):
            return Outcome()
        if isinstance(event, CallStarting) and not is_new:
            with suppress(_Overtaken):
                return self._handle_before_locking(folder, event, switches)
        with self._store.lock(folder, self._patience(event)) as is_locked:
            if is_locked:
                outcome = self._handle_and_save(folder, self._store.read(f"{folder}/state"), event, switches)
            else:
                outcome = self._handle_unsaved(folder, event, switches)
        if is_new:
            self._store.tidy()
        return outcome

    def _patience(self, event: Event) -> float:
        """How long to wait for another event of the same conversation."""
        return limits.CALL_LOCK_SECONDS if isinstance(event, CallStarting) else limits.LOCK_SECONDS

    def _is_awaited(self) -> bool:
        """Whether the host is still waiting for the event that this thread is handling."""
        return True

    def _handle_before_locking(self, folder: str, event: CallStarting, switches: Switches) -> Outcome:
        """Most refusals change nothing, so they need not pay for the lock, or wait for a look that holds it."""
        saved = self._store.read(f"{folder}/state")
        with ExitStack() as stack:

            def lock() -> None:
                is_locked = stack.enter_context(self._store.lock(folder, 0))
                if not is_locked or self._store.read(f"{folder}/state") != saved:
                    raise _Overtaken

            return self._handle_and_save(folder, saved, event, switches, lock)

    def _handle_and_save(
        self, folder: str, saved: bytes | None, event: Event, switches: Switches, lock: Callable[[], None] | None = None
    ) -> Outcome:
        """Give `lock` if the conversation's lock is not held yet."""
        loaded = load_conversation(self._store, folder, saved)
        is_lost = saved is not None and loaded is None
        state = loaded or ConversationState()
        parts = _saved_parts(state)

        @cache
        def take_lock() -> None:
            if lock:
                lock()
                # Whoever had the lock may have cleared away a part that was written without it.
                if not all(self._store.has(f"{folder}/{part}") for part in _saved_parts(state) - parts):
                    raise _Overtaken

        outcome = conduct.handle(state, event, switches, self._resources, take_lock)
        if outcome.action is not Action.ALLOW and not self._is_awaited():
            return outcome  # Nobody has seen this refusal, question or hold, so it must not count as given.
        data = store.encode(state)
        if data != saved:
            take_lock()
            self._store.write(f"{folder}/state", data)
        if _saved_parts(state) != parts:
            self._store.keep_only(folder, {"state", "lock", *_saved_parts(state)})
        if is_lost:
            notice = f"this conversation's saved state could not be read, so it starts afresh. {_REMEDY}"
            return replace(outcome, notices=(notice, *outcome.notices))
        return outcome

    def _handle_unsaved(self, folder: str, event: Event, switches: Switches) -> Outcome:
        """Another event of this conversation is taking long. A call can be judged all the same."""
        if not isinstance(event, CallStarting):
            return Outcome(notices=(f"a check was skipped, since an earlier one is still running. {_REMEDY}",))
        # An approval could not be remembered, so none is asked for.
        return conduct.handle(self._load(folder), replace(event, can_ask=False), switches, self._resources)

    def _load(self, folder: str) -> ConversationState:
        return load_conversation(self._store, folder, self._store.read(f"{folder}/state")) or ConversationState()

    def standing(self, origin: Origin) -> Standing | None:
        """For the agent's tools and the user's status command. Nothing is saved. None outside a project."""
        root = find_root(origin.cwd)
        if root is None:
            return None
        state = self._load(self._store.conversation_folder(origin.conversation))
        conversation = Conversation(state, origin, NO_SWITCHES, self._resources)
        reports = {watch: report_of(watch.look(Occasion.END).obstacles) for watch in conversation.watches()}
        here = conversation.existing_watch_at(origin.cwd)
        project = self._resources.projects.get(root, lambda: Project(root))
        return Standing(project, conversation.mode(here) if here else None, merged(reports))

    def close(self) -> None:
        self._resources.recorder.flush(limits.JOURNAL_FLUSH_SECONDS * 4)


def _may_concern_a_project(event: Event) -> bool:
    """A conversation that never touches a project leaves nothing in the store."""
    places = [event.origin.cwd]
    if isinstance(event, CallStarting):
        places += [os.path.dirname(change.path) for change in event.prediction.changes]
        places += [command.cwd for command in event.prediction.commands if command.cwd]
    return any(map(find_root, dict.fromkeys(places)))


def _saved_parts(state: ConversationState) -> set[str]:
    return {
        part
        for watch in state.watches.values()
        for part in (watch.snapshot, watch.work, watch.policy, watch.seen_policy)
    }
