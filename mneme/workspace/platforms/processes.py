"""Starting and ending mneme's own processes."""

import subprocess
import sys
from collections.abc import Sequence
from typing import Any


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
