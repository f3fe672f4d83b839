"""Where a hook finds its server. The client imports this, so it too imports next to nothing.

There is a server for each project that has decisions, so a slow call holds up no other project's. All other folders
share one, which holds the person's own rules. A server keeps the environment that it was started in, so hooks share
one only if they agree on everything in it that the engine reads.
"""

import os
import sys
import zlib

from mneme import version
from mneme.decisions.places import POINTER_FILE, USUAL_FOLDERS
from mneme.workspace.platforms import PROGRAM_SUFFIX, channel

# A server's reply to a client of another build. It has given up its address by then.
OUTDATED = b"outdated"
# A client's question to a server that is late, which a working one sends back.
STILL_THERE = b"still there"

_READ_BY_THE_ENGINE = ("HOME", "USERPROFILE", "LANG", "LC_", "MNEME_", "XDG_", "GIT_", "HF_", "PYTHON")
_SENT_WITH_EACH_EVENT = ("MNEME_HOOK_MODE", "MNEME_TIMEOUT")
_PROGRAMS = ("git", "sed")


def build() -> str:
    """What tells this installation of mneme from the one that replaces it, even at the same version."""
    return f"{version.VERSION}:{os.stat(version.__file__).st_mtime_ns}"


def python() -> list[str]:
    """How to start the engine's Python. PYTHONPATH and its kin are the project's, unless they lead to mneme itself."""
    installed_in = os.path.realpath(os.path.dirname(os.path.dirname(version.__file__)))
    folders = filter(os.path.isabs, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    if installed_in in map(os.path.realpath, folders):
        return [sys.executable, "-P"]
    return [sys.executable, "-E", "-P"]


def of_server(folder: str) -> str | None:
    """The address for hooks that run in `folder`, or None if there is no private place for one."""
    names = [name for name in os.environ if name.startswith(_READ_BY_THE_ENGINE) and name not in _SENT_WITH_EACH_EVENT]
    variables = [(name, os.environ[name]) for name in sorted(names)]
    identity = (_project(folder), sys.executable, __file__, variables, [_folder_of(name) for name in _PROGRAMS])
    return channel.private_path(f"{zlib.crc32(ascii(identity).encode()):08x}")


def _project(folder: str) -> str:
    """Its root, or "" if it shows no sign of decisions. Any server can judge any project, so a guess will do."""
    while not _has_any(folder, (".git", ".mneme")):
        above = os.path.dirname(folder)
        if above == folder:
            return ""
        folder = above
    return os.path.normcase(folder) if _has_any(folder, (".mneme", POINTER_FILE, *USUAL_FOLDERS)) else ""


def _has_any(folder: str, names: tuple[str, ...]) -> bool:
    return any(os.access(f"{folder}/{name}", os.F_OK) for name in names)


def _folder_of(program: str) -> str:
    """PATH as a whole would not do, since some hosts add a folder to it for each session."""
    folders = os.environ.get("PATH", "").split(os.pathsep)
    return next((folder for folder in folders if os.access(f"{folder}/{program}{PROGRAM_SUFFIX}", os.X_OK)), "")


def vacate(path: str) -> None:
    try:  # noqa: SIM105 (importing contextlib takes longer than an answer)
        os.unlink(path)
    except OSError:
        pass
