"""Which conversation a hook belongs to, and what its user has yet to be told."""

import threading
from dataclasses import dataclass, field

_MOST_REMEMBERED, _MOST_NOTICES = 512, 200


@dataclass
class Conversation:
    id: str
    task_id: str = ""
    turn_id: str = ""
    finished: bool = False
    notices: dict[str, bool] = field(default_factory=dict)  # Each with whether it has been shown.

    def note(self, notice: str) -> None:
        if len(self.notices) < _MOST_NOTICES:
            self.notices.setdefault(notice, False)

    def unshown(self) -> list[str]:
        fresh = [notice for notice, shown in list(self.notices.items()) if not shown]
        self.notices.update(dict.fromkeys(fresh, True))
        return fresh


class Sessions:
    """Hooks carry a session id, a task id or both. A script's calls have only the task's."""

    def __init__(self) -> None:
        self.latest = Conversation("")
        self._lock = threading.Lock()
        self._by_name: dict[str, tuple[Conversation, bool]] = {}

    def find(self, session_id: str, task_id: str = "", turn_id: str = "") -> tuple[Conversation, bool]:
        """The conversation, and whether this is one of its sub-agents."""
        names = [name for name in (session_id and f"session {session_id}", task_id and f"task {task_id}") if name]
        with self._lock:
            found, by_task = (self._by_name.get(names[index]) if names else None for index in (0, -1))
            # Compressing the context gives a running turn a new session id.
            if not found and by_task and turn_id and by_task[0].turn_id == turn_id:
                found = by_task
            conversation, is_subagent = found = found or (Conversation(session_id or task_id), False)
            for name in names:
                self._remember(name, found)
            if not is_subagent:
                conversation.task_id = task_id or conversation.task_id
                conversation.turn_id = turn_id or conversation.turn_id
                self.latest = conversation
            return found

    def adopt(self, child_session_id: str, parent: Conversation) -> None:
        with self._lock:
            self._remember(f"session {child_session_id}", (parent, True))

    def release(self, conversation: Conversation) -> None:
        with self._lock:
            self._by_name = {name: entry for name, entry in self._by_name.items() if entry[0] is not conversation}

    def _remember(self, name: str, entry: tuple[Conversation, bool]) -> None:
        self._by_name.pop(name, None)
        self._by_name[name] = entry
        if len(self._by_name) > _MOST_REMEMBERED:
            del self._by_name[next(iter(self._by_name))]
