"""Reading files without hanging on, or loading, what is not text."""

import errno
import os
import stat
import time
import zlib
from collections.abc import Iterator
from itertools import accumulate

from mneme import limits
from mneme.model import Binary, Content, Link, Opaque, Unreadable
from mneme.workspace.installed import is_environment
from mneme.workspace.platforms import native

Stamp = tuple[int, ...] | None

_SNIFFED = 8000  # As git does, call a file binary if a NUL is this near its start.
_UTF_16 = "utf-16:"
_SECOND = 1_000_000_000
_FINE_TICK, _COARSE_TICK = _SECOND // 50, 2 * _SECOND
_GENERATED_FOLDERS = {"node_modules", "__pycache__", ".venv", ".tox", ".git", ".hg", ".svn"}


def decode(data: bytes) -> str | Binary:
    if b"\0" in data[:_SNIFFED]:
        mark = _UTF_16 if data.startswith((b"\xff\xfe", b"\xfe\xff")) else ""
        return Binary(f"{mark}{len(data)}:{zlib.crc32(data)}")
    return decode_text(data)


def is_utf_16(content: Binary) -> bool:
    """Whether it starts with the byte order mark that such text has."""
    return content.fingerprint.startswith(_UTF_16)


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
    """A file's content, not following a final link. None for a folder or a missing file.

    Listings give a folder that cannot be read with a final slash, and such a path reads as Unreadable.
    """
    is_listed_folder = path.endswith("/")
    path = native.for_the_system(path)
    try:
        status = os.lstat(path)
        if stat.S_ISDIR(status.st_mode):
            if is_listed_folder:
                os.scandir(path).close()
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
        is_no_name = error.errno == errno.EINVAL  # As one with a `?` is on Windows.
        return None if is_no_name else Unreadable(f"unreadable ({error.strerror})")


def read_text(path: str) -> str:
    """A file's text, following links. It is "" if there is none."""
    content = read(native.realpath(path))
    return content if isinstance(content, str) else ""


def stamp(path: str, follow: bool = False) -> Stamp:
    """Equal stamps mean equal content."""
    try:
        status = os.stat(native.for_the_system(path), follow_symlinks=follow)
    except (OSError, ValueError):
        return None
    now, changed_at = time.time_ns(), native.changed_at(status)
    # A file can change twice within one tick of its clock, so a fresh one never matches.
    has_fine_clock = changed_at % _SECOND != 0
    tick = _FINE_TICK if has_fine_clock else _COARSE_TICK
    is_fresh = abs(now - changed_at) < tick
    return (changed_at, status.st_mtime_ns, status.st_size, status.st_ino, now if is_fresh else 0)


def modified_second(path: str) -> int | None:
    try:
        return os.lstat(native.for_the_system(path)).st_mtime_ns // _SECOND
    except OSError:
        return None


def size(path: str) -> int | None:
    try:
        return os.lstat(native.for_the_system(path)).st_size
    except OSError:
        return None


def sha256(path: str) -> str | None:
    import hashlib

    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def walk(root: str) -> Iterator[str]:
    """Every file below `root`, less the folders that tools generate. A folder that cannot be read ends in a slash."""
    failures: list[OSError] = []
    for folder, subfolders, names in os.walk(root, onerror=failures.append):
        subfolders[:] = sorted(name for name in subfolders if not _is_generated_folder(f"{folder}/{name}"))
        prefix = native.spelt(folder)[len(root) :].strip("/")
        yield from (f"{prefix}/{name}" if prefix else name for name in sorted(names))
    for failure in failures:
        if isinstance(failure, PermissionError) and failure.filename != root:
            yield native.spelt(failure.filename)[len(root) :].strip("/") + "/"


def is_generated(root: str, path: str) -> bool:
    """Whether `walk` leaves a file out."""
    folders = accumulate(path.split("/")[:-1], lambda above, name: f"{above}/{name}")
    return any(_is_generated_folder(f"{root}/{folder}") for folder in folders)


def _is_generated_folder(folder: str) -> bool:
    name = os.path.basename(folder)
    is_hidden_cache = name.startswith(".") and name.endswith("_cache")  # Such as .mypy_cache.
    return name in _GENERATED_FOLDERS or is_hidden_cache or is_environment(folder)
