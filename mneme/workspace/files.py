"""Reading files without hanging on, or loading, what is not text."""

import os
import stat
import time
import zlib
from collections.abc import Iterator

from mneme import limits
from mneme.model import Binary, Content, Link, Opaque, Unreadable

Stamp = tuple[int, ...] | None

_SNIFFED = 8000  # As git does, call a file binary if a NUL is this near its start.
_UNTRACKED_FOLDERS = {"node_modules", "__pycache__", ".venv", "venv", ".tox", ".git", ".hg", ".svn"}


def decode(data: bytes) -> str | Binary:
    if b"\0" in data[:_SNIFFED]:
        return Binary(f"{len(data)}:{zlib.crc32(data)}")
    return decode_text(data)


def decode_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def oversized(start: bytes, size: int) -> Binary | Unreadable:
    if b"\0" in start[:_SNIFFED]:
        return Binary(str(size))
    return Unreadable(f"larger than {limits.FILE_BYTES // limits.MIB} MiB", str(size))


def as_stored(content: Content) -> Content:
    """Content as it would read once it is in a file: text that is handed in may be binary, or too large."""
    if not isinstance(content, str):
        return content
    if "\0" in content[:_SNIFFED]:
        return Binary()
    if len(content) > limits.FILE_BYTES:
        return oversized(b"", len(content))
    return content


def read(path: str) -> str | Opaque | None:
    """A file's content, not following a final link. None for a folder or a missing file."""
    try:
        status = os.lstat(path)
        if stat.S_ISDIR(status.st_mode):
            return None
        if stat.S_ISLNK(status.st_mode):
            return Link(os.readlink(path))
        if not stat.S_ISREG(status.st_mode):
            return Unreadable("not a regular file")
        with open(path, "rb") as file:
            if status.st_size > limits.FILE_BYTES:
                return oversized(file.read(_SNIFFED), status.st_size)
            return decode(file.read())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        return Unreadable(f"unreadable ({error.strerror})")


def read_text(path: str) -> str:
    """A file's text, following links. It is "" if there is none."""
    content = read(os.path.realpath(path))
    return content if isinstance(content, str) else ""


def stamp(path: str, follow: bool = False) -> Stamp:
    """Equal stamps mean equal content."""
    try:
        status = os.stat(path, follow_symlinks=follow)
    except OSError:
        return None
    now = time.time_ns()
    # A file can change twice within one tick of its clock, so a fresh one never matches.
    tick = 20_000_000 if status.st_ctime_ns % 1_000_000_000 else 2_000_000_000
    fresh = abs(now - status.st_ctime_ns) < tick
    return (status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino, now if fresh else 0)


def walk(root: str) -> Iterator[str]:
    """Every file below `root`, less the folders that tools generate."""
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(n for n in subfolders if n not in _UNTRACKED_FOLDERS and not n.endswith("_cache"))
        prefix = folder[len(root) :].strip("/")
        yield from (f"{prefix}/{name}" if prefix else name for name in sorted(names))


def replace_atomically(path: str, text: str) -> None:
    """Write through any link and keep the permissions, so that a failure leaves the old file whole."""
    path = os.path.realpath(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    scratch = f"{path}.{os.getpid()}.tmp"
    try:
        with open(scratch, "wb") as file:
            if os.path.exists(path):
                os.chmod(scratch, stat.S_IMODE(os.stat(path).st_mode))
            file.write(encode(text))
            file.flush()
            os.fsync(file.fileno())
        os.replace(scratch, path)
    finally:
        if os.path.exists(scratch):
            os.unlink(scratch)
