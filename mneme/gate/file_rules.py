"""Giving an agent the rules that cover a file, when it first reads or writes that file."""

import os
from collections.abc import Iterable, Iterator

from mneme import limits
from mneme.check.checker import applies, is_exempt
from mneme.decisions.corpus import Corpus
from mneme.gate.state import Told
from mneme.gate.storage.journal import digest
from mneme.model import UNKNOWN, Command
from mneme.render import context
from mneme.workspace.platforms import native

_VIEWERS = ("cat", "head", "tail", "sed", "nl", "less", "more", "bat")


def files_shown_by(commands: Iterable[Command]) -> Iterator[str]:
    """Some agents read files only through the shell."""
    for command in commands:
        if command.words[0] in _VIEWERS and command.cwd:
            paths = (native.join(command.cwd, word) for word in command.words[1:] if UNKNOWN not in word)
            yield from (native.realpath(path) for path in paths if os.path.isfile(path))


def untold_rules(policy: Corpus, path: str, told: Told) -> str:
    """The file's rules that this agent has not been given yet, or ""."""
    if path in told.files or is_exempt(policy, path):
        return ""
    told.files = [*told.files, path][-limits.REMEMBERED_FILES :]
    covering = {
        digest(decision.id, rule._replace(line=None)): (decision, rule)
        for decision, rule in policy.rules
        if applies(rule, path)
    }
    given = set(told.rules)
    untold = [name for name in covering if name not in given]
    told.rules += untold
    return context.for_file(path, [covering[name] for name in untold])
