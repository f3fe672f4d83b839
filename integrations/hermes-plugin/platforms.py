"""What differs on Windows. The plugin cannot import mneme's own module for that."""

import os
import re
import subprocess
import sys
from typing import Any

PROGRAM_SUFFIX = ".exe" if sys.platform == "win32" else ""

# A worker is kept from the terminal's Ctrl-C, and can be ended together with its children.
if sys.platform == "win32":
    APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
else:
    APART: dict[str, Any] = {"start_new_session": True}


def kill(child: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        child.kill()  # If that was a launcher, the Python that it started ends with it.
    else:
        os.killpg(child.pid, 9)


def absolute(folder: str) -> str:
    """On Windows, Hermes's shell is Git Bash, which has `/c/work` for `C:/work`."""
    if sys.platform == "win32":
        folder = re.sub(r"^/([a-zA-Z])(/|$)", r"\1:/", folder)
    return os.path.abspath(folder)


def default_home() -> str:
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local"), "hermes")
    return os.path.expanduser("~/.hermes")
