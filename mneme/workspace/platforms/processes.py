"""Starting and ending mneme's own processes."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import Any

_PARENT_POLL_SECONDS = 0.5


def start_detached(command: Sequence[str]) -> "subprocess.Popen[bytes]":
    """Start a process that outlives this one, and holds none of its streams: some hosts wait for those to close."""
    nowhere = subprocess.DEVNULL
    options: dict[str, Any] = {"stdin": nowhere, "stdout": nowhere, "stderr": nowhere, "cwd": "/"}
    if sys.platform != "win32":
        return subprocess.Popen(command, start_new_session=True, **options)
    # With no console at all, rather than a hidden one, each git that it runs would open a window.
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    try:
        return subprocess.Popen(command, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **options)
    except PermissionError:  # The host lets nothing leave its job.
        return subprocess.Popen(command, creationflags=flags, **options)


def in_the_usual_shell(line: str) -> list[str]:
    """The command with which an agent would run a line of the shell here."""
    if sys.platform != "win32":
        return ["/bin/sh", "-c", line]
    from mneme.workspace.programs import find_program

    powershell = find_program("pwsh") or find_program("powershell") or "powershell"
    return [powershell, "-NoProfile", "-NonInteractive", "-Command", line]


def wait_for_the_parent_to_end() -> None:
    parent = os.getppid()
    if sys.platform == "win32":  # There a process keeps its parent's id for ever.
        import _winapi

        _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE)
        return
    while os.getppid() == parent:
        time.sleep(_PARENT_POLL_SECONDS)
