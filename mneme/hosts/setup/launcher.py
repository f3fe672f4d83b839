"""How an installed entry finds mneme.

An entry may be committed, and Codex ties trust to its text, so it never changes and holds no path of one machine.
It looks on PATH, and then in a folder of the user's where `install` leaves a script for this environment.
"""

import os
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mneme.workspace import files

HOOK = "mneme-gate-hook"
FOLDER = ".local/share/mneme/bin"  # From the user's home.

_SEARCH = f'PATH="$PATH:$HOME/{FOLDER}"'
_ABSENT = '{"systemMessage": "mneme is not installed here, so the decisions of this project are not enforced."}'
_SCRIPTS = {HOOK: "-c 'from mneme.hosts.client import main; main()'", "mneme": "-m mneme"}
_USERS = "used-by"  # Beside the scripts: the files whose entries may need them, one on each line.

MCP_COMMAND = ("sh", "-c", f"{_SEARCH} exec mneme mcp --anywhere")


def hook_command(*arguments: str, says_if_absent: bool = False) -> str:
    """A shell command that always succeeds, since some hosts deny a call whose hook fails."""
    otherwise = f"echo '{_ABSENT}'" if says_if_absent else "true"
    return f"{_SEARCH} {HOOK} {' '.join(arguments)} 2>/dev/null || {otherwise}"


def acquire(hooks_file: str) -> None:
    """Write the scripts, for the entries in this file."""
    folder = Path.home() / FOLDER
    for name, arguments in _SCRIPTS.items():
        script = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P {arguments} "$@"\n'
        files.replace_atomically(str(folder / name), script)
        (folder / name).chmod(0o755)
    _record_users(lambda users: users | {hooks_file})


def release(hooks_file: str) -> None:
    """Remove the scripts, if no other entry needs them."""
    folder = Path.home() / FOLDER
    if not folder.is_dir() or _record_users(lambda users: users - {hooks_file}):
        return
    for name in (*_SCRIPTS, _USERS):
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
        folder.parent.rmdir()


def _record_users(change: Callable[[set[str]], set[str]]) -> set[str]:
    path = str(Path.home() / FOLDER / _USERS)
    users = change(set(filter(os.path.exists, files.read_text(path).splitlines())))
    files.replace_atomically(path, "".join(f"{user}\n" for user in sorted(users)))
    return users
