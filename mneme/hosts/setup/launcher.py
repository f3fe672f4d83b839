"""How an installed entry finds mneme.

An entry may be committed, and Codex ties trust to its text, so it never changes and holds no path of one machine.
It looks in a folder of the user's, where `install` leaves scripts for this environment, and then on PATH.
"""

import os
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mneme.hosts.runtime import address
from mneme.workspace import files
from mneme.workspace.saving import replace_atomically

HOOK = "mneme-gate-hook"
FOLDER = ".local/share/mneme/bin"  # From the user's home.

_SEARCH = f'PATH="$HOME/{FOLDER}:$PATH"'
_ABSENT = '{"systemMessage": "mneme is not installed here, so the decisions of this project are not enforced."}'
_SCRIPT = """\
#!/bin/sh
# Written by `mneme install`. Once that mneme is gone, the next one on PATH takes over.
[ -x {python} ] && [ -f {module} ] && exec {python} {arguments} "$@"
[ "${{PATH%%:*}}" = "${{0%/*}}" ] && PATH=${{PATH#*:}} exec {name} "$@"
exit 127
"""
_USERS = "used-by"  # Beside the scripts: the files whose entries may need them, one on each line.

MCP_COMMAND = ("sh", "-c", f"{_SEARCH} exec mneme mcp --anywhere")


def hook_command(*arguments: str, says_if_absent: bool = False) -> str:
    """A shell command that always succeeds, since some hosts deny a call whose hook fails."""
    otherwise = f" || echo '{_ABSENT}'" if says_if_absent else ""
    # Unlike `|| true`, this also succeeds in the PowerShell of a teammate on Windows.
    return f"{_SEARCH} {HOOK} {' '.join(arguments)} 2>/dev/null{otherwise}; exit 0"


def scripts() -> dict[str, str]:
    """The text of each script, by its name."""
    # Without `site` and pip's wrapper, the hook starts in half the time.
    start = f"import sys; sys.path.append({str(Path(__file__).parents[3])!r}); import mneme.hosts.client as c; c.main()"
    arguments = {HOOK: ["-I", "-S", "-c", start], "mneme": [*address.python()[1:], "-m", "mneme"]}
    places = {"python": shlex.quote(sys.executable), "module": shlex.quote(__file__)}
    return {name: _SCRIPT.format(name=name, arguments=shlex.join(words), **places) for name, words in arguments.items()}


def script_path() -> str:
    return str(Path.home() / FOLDER / HOOK)


def acquire(hooks_file: str) -> None:
    """Write the scripts, for the entries in this file."""
    folder = Path.home() / FOLDER
    for name, script in scripts().items():
        replace_atomically(str(folder / name), script)
        (folder / name).chmod(0o755)
    _record_users(lambda users: users | {hooks_file})


def release(hooks_file: str) -> None:
    """Remove the scripts, if no other entry needs them."""
    folder = Path.home() / FOLDER
    if not folder.is_dir() or _record_users(lambda users: users - {hooks_file}):
        return
    for name in (*scripts(), _USERS):
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
        folder.parent.rmdir()


def _record_users(change: Callable[[set[str]], set[str]]) -> set[str]:
    path = str(Path.home() / FOLDER / _USERS)
    users = change(set(filter(os.path.exists, files.read_text(path).splitlines())))
    replace_atomically(path, "".join(f"{user}\n" for user in sorted(users)))
    return users
