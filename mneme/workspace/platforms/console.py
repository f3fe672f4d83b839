"""Making the standard streams take any text, and colour."""

import io
import os
import sys

from mneme.workspace.platforms import IS_WINDOWS


def prepare_streams() -> None:
    """On Windows a pipe would get the system's code page, while agents, Git Bash and editors read UTF-8."""
    encoding = "utf-8" if IS_WINDOWS and "PYTHONIOENCODING" not in os.environ else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if sys.platform == "win32" and (sys.stdout.isatty() or sys.stderr.isatty()):
        import colorama

        colorama.just_fix_windows_console()  # An old console would print the codes for colour and progress.


def takes_colour() -> bool:
    """Whether the standard output does."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")
