"""How an installed entry finds mneme.

An entry may be committed, so it holds no path of one machine, and serves every system. It looks in a folder of the
user's, where `install` leaves scripts for this environment, and then on PATH. It always succeeds, since some hosts
deny a call whose hook fails.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mneme.hosts.runtime import address
from mneme.workspace import files
from mneme.workspace.platforms import PROGRAM_SUFFIX, native
from mneme.workspace.platforms.scripts import Script
from mneme.workspace.saving import replace_atomically

HOOK = "mneme-gate-hook"
FOLDER = ".local/share/mneme/bin"  # From the user's home.

_ABSENT = (
    '{"systemMessage": "mneme is not installed here, so the decisions of this project are not enforced. '
    'To get it, follow the note in .mneme/config.toml, or run pipx install on a clone of mneme-gate."}'
)
_USERS = "used-by"  # Beside the scripts: the files whose entries may need them, one on each line.

# A host starts an MCP server with no shell. Git is on every system, and runs an alias with its own sh.
# Gemini CLI would put Windows's form of PATH in the place of `$PATH`.
_MCP_ALIAS = f'cd "./$GIT_PREFIX"; unset GIT_DIR; PATH=~/{FOLDER}:$(printenv PATH) exec mneme mcp --anywhere'
MCP_COMMAND = ("git", "-c", f"alias.mneme-tools=!{_MCP_ALIAS}", "mneme-tools")


def sh_command(*arguments: str, says_if_absent: bool = False) -> str:
    """Codex ties trust to this text, so it must never change."""
    otherwise = f" || echo '{_ABSENT}'" if says_if_absent else ""
    return f'PATH="$HOME/{FOLDER}:$PATH" {HOOK} {" ".join(arguments)} 2>/dev/null{otherwise}; exit 0'


def powershell_command(*arguments: str, says_if_absent: bool = False) -> str:
    attempt = f"try {{ & $mneme {' '.join(arguments)} 2>$null; if (!$LASTEXITCODE) {{ exit 0 }} }} catch {{}}"
    otherwise = f"; '{_ABSENT}'" if says_if_absent else ""
    return f"foreach ($mneme in \"$HOME/{FOLDER}/{HOOK}\", '{HOOK}') {{ {attempt} }}{otherwise}; exit 0"


def hook_command(*arguments: str, says_if_absent: bool = False) -> str:
    """One line for a host that gives the same text to sh on one machine and to PowerShell on another.

    To sh, the `<#` is inside a string, and all from `#>` on is a comment.
    To PowerShell, the string ends at the backslash, and all between those two marks is a comment.
    """
    for_sh = sh_command(*arguments, says_if_absent=says_if_absent)
    for_powershell = powershell_command(*arguments, says_if_absent=says_if_absent)
    return f'echo "\\" >$null <#" >/dev/null; {for_sh} #>; {for_powershell}'


def _hook_script() -> Script:
    # Without `site` and pip's wrapper, the hook starts in half the time.
    start = f"import sys; sys.path.append({str(Path(__file__).parents[3])!r}); import mneme.hosts.client as c; c.main()"
    return Script(HOOK, ("-I", "-S"), start, __file__)


def _scripts() -> list[Script]:
    command_line = Script("mneme", tuple(address.python()[1:]), "from mneme.cli.main import start; start()", __file__)
    return [_hook_script(), command_line]


def script_path(home: str = "") -> str:
    return native.join(home or Path.home(), FOLDER, HOOK + PROGRAM_SUFFIX)


def starts_another_mneme() -> bool:
    return os.path.exists(script_path()) and not _hook_script().is_in(Path.home() / FOLDER)


def acquire(hooks_file: str) -> None:
    """Write the scripts, for the entries in this file."""
    for script in _scripts():
        script.write_to(Path.home() / FOLDER)
    _record_users(lambda users: users | {hooks_file})


def release(hooks_file: str) -> None:
    """Remove the scripts, if no other entry needs them."""
    folder = Path.home() / FOLDER
    if not folder.is_dir() or _record_users(lambda users: users - {hooks_file}):
        return
    (folder / _USERS).unlink()
    for script in _scripts():
        with suppress(FileNotFoundError, PermissionError):  # Windows keeps a program that is running.
            script.path_in(folder).unlink()
    with suppress(OSError):
        folder.rmdir()
        folder.parent.rmdir()


def _record_users(change: Callable[[set[str]], set[str]]) -> set[str]:
    path = str(Path.home() / FOLDER / _USERS)
    users = change(set(filter(os.path.exists, files.read_text(path).splitlines())))
    replace_atomically(path, "".join(f"{user}\n" for user in sorted(users)))
    return users
