"""Which conversation a hook belongs to, and what it has yet to be told."""

import threading
from dataclasses import dataclass, field

from . import limits


@dataclass
class Conversation:
    id: str
    task_id: str = ""
    turn_id: str = ""
    finished: bool = False
    has_run_code: bool = False
    has_changed_folder_in_code: bool = False
    for_user: list[str] = field(default_factory=list)  # Not shown yet.
    for_model: list[str] = field(default_factory=list)  # What looks found after their calls had been answered.
    outages: set[str] = field(default_factory=set)  # Those that have been reported and have not ended.
    summaries: set[int] = field(default_factory=set)  # The hashes of those that compactions have made.
    said_once: set[str] = field(default_factory=set)

    def tell_user(self, text: str) -> None:
        if text not in self.for_user and len(self.for_user) < limits.NOTICES:
            self.for_user.append(text)

    def report_outage(self, text: str) -> None:
        if text not in self.outages:
            self.outages.add(text)
            self.tell_user(text)

    def say_once(self, text: str) -> None:
        if text not in self.said_once:
            self.said_once.add(text)
            self.tell_user(text)

    def take_for_user(self) -> list[str]:
        taken, self.for_user = self.for_user, []
        return taken

    def take_for_model(self) -> list[str]:
        taken, self.for_model = self.for_model, []
        return taken


class Sessions:
    """Hooks carry a session id, a task id or both. A script's calls have only the task's."""

    def __init__(self) -> None:
        self.latest = Conversation("")
        self._lock = threading.Lock()
        self._by_name: dict[str, tuple[Conversation, bool]] = {}

    def find(self, session_id: str, task_id: str = "", turn_id: str = "") -> tuple[Conversation, bool]:
        """The conversation, and whether this is one of its sub-agents."""
        names = []
        if session_id:
            names.append(f"session {session_id}")
        if task_id:
            names.append(f"task {task_id}")
        with self._lock:
            found = self._known(names, turn_id) or (Conversation(session_id or task_id), False)
            for name in names:
                self._remember(name, found)
            conversation, is_subagent = found
            if not is_subagent:
                conversation.task_id = task_id or conversation.task_id
                conversation.turn_id = turn_id or conversation.turn_id
                self.latest = conversation
            return found

    def _known(self, names: list[str], turn_id: str) -> tuple[Conversation, bool] | None:
        if not names:
            return None
        if names[0] in self._by_name:
            return self._by_name[names[0]]
        # Compressing the context gives a running turn a new session id.
        by_task = self._by_name.get(names[-1])
        return by_task if by_task and turn_id and by_task[0].turn_id == turn_id else None

    def adopt(self, child_session_id: str, parent: Conversation) -> None:
        with self._lock:
            self._remember(f"session {child_session_id}", (parent, True))

    def release(self, conversation: Conversation) -> None:
        with self._lock:
            self._by_name = {name: entry for name, entry in self._by_name.items() if entry[0] is not conversation}

    def _remember(self, name: str, entry: tuple[Conversation, bool]) -> None:
        self._by_name.pop(name, None)
        self._by_name[name] = entry
        if len(self._by_name) > limits.SESSIONS:
            del self._by_name[next(iter(self._by_name))]
