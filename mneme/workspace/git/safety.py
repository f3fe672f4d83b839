"""Keeping git from starting a program that a repository's own settings name. A folder may arrive with its `.git`."""

import os
import re
from collections.abc import Callable, Sequence

# Git would otherwise refresh the index, ask a monitor, run hooks, verify signatures and tidy up after a fetch.
_SETTINGS = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "log.showSignature=false",
    "submodule.recurse=false",
    "maintenance.auto=false",
    "gc.auto=0",
)
_LONG_PATHS = "core.longpaths=true"  # Without it, git on Windows passes over a file with a long path.
OPTIONS = ("--no-optional-locks", "--no-pager", *(word for each in (*_SETTINGS, _LONG_PATHS) for word in ("-c", each)))

_NO_DIFF_PROGRAMS = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=all")
_OPTIONS_BY_COMMAND = {
    "diff": _NO_DIFF_PROGRAMS,
    "diff-files": _NO_DIFF_PROGRAMS,
    "diff-index": _NO_DIFF_PROGRAMS,
    "log": ("--no-ext-diff", "--no-textconv", "--submodule=short"),
    "show": ("--no-ext-diff", "--no-textconv", "--submodule=short"),
    "blame": ("--no-textconv",),
    "status": ("--ignore-submodules=all",),
}
_RUN_FILTERS = ("status", "diff", "diff-files", "diff-index", "blame")  # They compare files on the disk.

# Each of these can make a fetch start a program, or send the person's login somewhere else.
FETCH_SETTINGS = (
    r"^(remote\..*\.(uploadpack|vcs|proxy.*)|core\.(sshcommand|gitproxy|askpass|alternaterefscommand)"
    r"|credential\..*|http\..*|url\..*|hook\..*|.*\.bundleuri|include.*\.path)$"
)
_HARMLESS = re.compile(
    r"http\.(.*\.)?(extraheader|version|postbuffer)|include.*|credential\.(.*\.)?(username|validate)"
)
_GITS_OWN_PROTOCOLS = "file:git:http:https:ssh"


def guarded(args: Sequence[str], filters_off: Callable[[], list[str]]) -> list[str]:
    """Git's arguments, with the options that keep that command from running filters and diff programs."""
    place = next(place for place, word in enumerate(args) if not word.startswith("-") and "=" not in word)
    command = args[place]
    filters = filters_off() if command in _RUN_FILTERS else []
    return [*filters, *args[: place + 1], *_OPTIONS_BY_COMMAND.get(command, ()), *args[place + 1 :]]


def obstacles_to_fetching(records: Sequence[str]) -> list[str]:
    """The repository's own among FETCH_SETTINGS. `records` are each key's scope and then its name."""
    own = [key for scope, key in zip(records[::2], records[1::2], strict=True) if scope in ("local", "worktree")]
    return [key for key in own if not _HARMLESS.fullmatch(key)]


def environment(may_fetch: bool) -> dict[str, str]:
    """In a partial clone, any command fetches what it lacks. The first variable is not known to git before 2024."""
    if may_fetch:
        return {"GIT_ALLOW_PROTOCOL": os.environ.get("GIT_ALLOW_PROTOCOL", _GITS_OWN_PROTOCOLS)}
    return {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
