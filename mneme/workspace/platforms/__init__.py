"""All that differs between Linux, macOS and Windows. The hook's client imports this, so it imports next to nothing."""

import sys

IS_WINDOWS = sys.platform == "win32"
IS_MAC = sys.platform == "darwin"
PROGRAM_SUFFIX = ".exe" if IS_WINDOWS else ""
