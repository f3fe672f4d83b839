"""All that differs between Linux, macOS and Windows. The hook's client imports this, so it imports next to nothing."""

import sys

IS_WINDOWS = sys.platform == "win32"
IS_MAC = sys.platform == "darwin"
HOME_VARIABLE = "USERPROFILE" if IS_WINDOWS else "HOME"
PROGRAM_SUFFIX = ".exe" if IS_WINDOWS else ""
PROGRAM_SUFFIXES = (".exe", ".cmd", ".bat") if IS_WINDOWS else ("",)  # Those that can be left off a program's name.
