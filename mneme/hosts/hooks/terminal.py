"""Following an editor's terminal, which keeps its folder between commands and does not tell the hooks."""

import re
from typing import NamedTuple

from mneme.gate.events import Origin
from mneme.hosts.hooks.calls import Call, Tools
from mneme.hosts.hooks.memory import memos

_MOVES = re.compile(r"(?i)\b(cd|pushd|popd|chdir|sl|(set|push|pop)-location)\b")
_LAST_WORD = "mneme-end-of-line"


class Terminal(NamedTuple):
    origin: Origin
    home: str

    def starting(self, call_id: str, command: str, folder: str = "") -> Call:
        """Predict a command. It runs in `folder`, or else where the last one ended."""
        tools = Tools(self.origin.cwd, self.home)
        start = folder or memos.recall(self.origin.conversation, "terminal") or tools.cwd
        if _MOVES.search(command):
            # This is worked out now, since the folders that the command makes would mislead afterwards.
            commands = tools.shell(f"{command}\n{_LAST_WORD}", start).prediction.commands
            end = next((each.cwd for each in commands if each.words == (_LAST_WORD,)), None)
            memos.keep(end or tools.cwd, self.origin.conversation, "terminal after", call_id)
        return tools.shell(command, start)

    def ran(self, call_id: str) -> None:
        if end := memos.take(self.origin.conversation, "terminal after", call_id):
            memos.keep(end, self.origin.conversation, "terminal")
