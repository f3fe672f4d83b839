"""Native paths, in the one spelling that mneme has for them: `/work/shop`, `C:/work/shop` or `//server/share/shop`.

These stand in for the functions of `os.path` that would bring in a backslash on Windows. Elsewhere they are the same.
"""

import os

from mneme.workspace.platforms import IS_WINDOWS

_LONG_PREFIX, _LONG_SHARE_PREFIX = "//?/", "//?/UNC/"
_LONGEST_PLAIN_PATH = 240  # The limit is 260 for a file, and 248 for a folder.


def spelt(path: "str | os.PathLike[str]") -> str:
    """A path from the system, a host or a person, as mneme spells it."""
    text = os.fspath(path)
    if not IS_WINDOWS:
        return text
    text = text.replace("\\", "/")
    if text.startswith(_LONG_SHARE_PREFIX):
        return "//" + text.removeprefix(_LONG_SHARE_PREFIX)
    text = text.removeprefix(_LONG_PREFIX)
    return text[0].upper() + text[1:] if text[1:3] == ":/" else text


def isabs(path: str) -> bool:
    """On Windows, `/work` counts too: it is from the top of the current drive."""
    if not IS_WINDOWS:
        return path.startswith("/")
    path = spelt(path)
    return path.startswith("/") or path[1:3] == ":/"


def split_drive(path: str) -> tuple[str, str]:
    """The drive or share, which is "" on other systems, and the rest."""
    return os.path.splitdrive(spelt(path))


def join(path: "str | os.PathLike[str]", *others: "str | os.PathLike[str]") -> str:
    return spelt(os.path.join(path, *others))


def normpath(path: str) -> str:
    return spelt(os.path.normpath(path))


def abspath(path: str) -> str:
    return spelt(os.path.abspath(path))


def realpath(path: "str | os.PathLike[str]") -> str:
    try:
        return spelt(os.path.realpath(path))
    except OSError:  # On Windows, not every drive can give the final name of every file, such as a long one.
        folder, name = os.path.split(os.path.abspath(path))
        return join(realpath(folder), name) if name else spelt(folder)


def relpath(path: str, start: str = ".") -> str:
    """A path on another drive stays absolute."""
    try:
        return spelt(os.path.relpath(path, start))
    except ValueError:
        return abspath(path)


def expanduser(path: str) -> str:
    return spelt(os.path.expanduser(path))


def getcwd() -> str:
    return spelt(os.getcwd())


def for_the_system(path: str) -> str:
    """A path to open. Unless it is set up otherwise, Windows takes a long one only in a form of its own."""
    if not IS_WINDOWS or len(path) < _LONGEST_PLAIN_PATH:
        return path
    full = abspath(path)
    long_form = _LONG_SHARE_PREFIX + full.removeprefix("//") if full.startswith("//") else _LONG_PREFIX + full
    return long_form.replace("/", "\\")


def on_disk(path: str) -> str:
    """One of a file's names. Windows has others, by letter case, a short name, a junction or a mapped drive."""
    return realpath(for_the_system(path)) if IS_WINDOWS and split_drive(path)[0] else path


def exists(path: str) -> bool:
    """As `os.path.lexists`, but quicker where the system allows."""
    if IS_WINDOWS:
        return os.path.lexists(for_the_system(path))
    return os.access(path, os.F_OK, follow_symlinks=False)


def from_git_bash(path: str) -> str:
    """What a path means to bash. On Windows that is Git Bash, where `/c/work` is `C:/work`."""
    if not IS_WINDOWS or not path.startswith("/"):
        return path
    first, _, rest = path[1:].partition("/")
    if len(first) == 1 and first.isalpha():
        return f"{first.upper()}:/{rest}"
    if first == "tmp":
        import tempfile

        return f"{realpath(tempfile.gettempdir())}/{rest}".removesuffix("" if path.endswith("/") else "/")
    return path


def to_git_bash(path: str) -> str:
    """A path as bash prints it."""
    return f"/{path[0].lower()}{path[2:]}" if IS_WINDOWS and path[1:3] == ":/" else path


def changed_at(status: os.stat_result) -> int:
    """When a file last changed, in nanoseconds. On Windows `ctime` is when it was made, as by a copy."""
    return max(status.st_ctime_ns, status.st_mtime_ns) if IS_WINDOWS else status.st_ctime_ns


def is_hidden(name: str) -> bool:
    """Whether a listing leaves it out unless asked. On Windows that is an attribute, which git gives its own folder."""
    return name == ".git" if IS_WINDOWS else name.startswith(".")
