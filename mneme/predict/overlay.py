"""The disk as it would be after some pending writes. Paths are absolute and resolved."""

import copy
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN, Link, Opaque, Read, Unevaluated, Unreadable
from mneme.predict.budget import Budget, bounded
from mneme.predict.checkouts import Checkouts
from mneme.predict.mounts import is_elsewhere, local_path
from mneme.predict.trace import Trace
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.root import ancestors, is_within

FOLDER = Unreadable("a folder")
# Stands for the name that mktemp will choose, or the process id in one.
SCRATCH_NAME = "tmp.not-yet-named."
FileKind = Literal["file", "folder", "link"] | None

_LISTS_FOLDERS = re.compile(r"(glob|walk|listdir|iterdir|rmtree|readdir|readdirSync)\(")
# The predictor would see its own there, and not the command's.
_PER_PROCESS = ("/proc/", "/sys/", "/dev/fd/", "/dev/std")


class Entry(NamedTuple):
    """What is at one path."""

    options: tuple[str | Opaque | None, ...]  # What it may hold, None being absent. With no option, nothing is known.
    certain: bool = True
    origin: str | None = None  # The file on disk that was moved here.
    by_hand: bool = False  # The agent dictated an edit, whether or not the result is known.


FORGOTTEN = Entry((), certain=False)
ABSENT = Entry((None,))


class Overlay:
    """Pending writes over the disk. An entry for a folder hides what the disk has below it."""

    def __init__(self, seconds: float = limits.PREDICTION_SECONDS) -> None:
        self.budget = Budget(seconds)
        self.trace = Trace()
        self.checkouts = Checkouts()
        self.entries: dict[str, Entry] = {}  # A name that is not absolute is a pipe.
        self.gaps: dict[Unevaluated, None] = {}
        self.doubtful: set[str] = set()  # The files whose last write may not happen, and so leave an earlier version.
        self._trusts_disk = True
        self._doubts_writes = False
        self._size = 0

    @property
    def untouched(self) -> bool:
        return self._trusts_disk and not self.gaps and not self.pending()

    def pending(self) -> list[str]:
        return [path for path in self.entries if native.isabs(path)]

    def written_since(self, earlier: "Overlay") -> set[str]:
        return {path for path in self.pending() if self.entries[path] != earlier.entries.get(path)}

    def mentioned_in(self, code: str) -> list[str]:
        """The pending files that some code names, or may find by listing folders."""
        pending = self.pending()
        if not pending or _LISTS_FOLDERS.search(code):
            return pending
        mentioned = []
        for path in pending:
            self.budget.check_time()
            if _has_name(code, os.path.basename(path)):
                mentioned.append(path)
        return mentioned

    def resolve(self, path: str, follow: bool = True) -> str:
        """The path with its links followed. Without `follow`, a link at its end is left as it is."""
        if "\0" in path:
            raise OverLimit("a path holds a NUL")
        if UNKNOWN in path:
            raise CannotTell("a path is known only when it runs")
        if len(path) > limits.PATTERN_BYTES:
            raise CannotTell("a path is too long")
        drive, rest = native.split_drive(local_path(path))
        resolved, hops = drive, 0
        remaining = rest.split("/")[::-1]
        while remaining:
            name = remaining.pop()
            if name in ("", "."):
                continue
            if name == "..":
                resolved = resolved.rpartition("/")[0] if resolved != drive else drive
                continue
            step = f"{resolved}/{name}"
            self._doubt_if_uncertain(step)
            if not (remaining or follow) or self.kind(step) != "link":
                resolved = step
                continue
            hops += 1
            if hops > limits.LINK_HOPS:
                raise OverLimit("a path is a loop of symbolic links")
            target_drive, target = native.split_drive(self._link_target(step))
            remaining += reversed(target.split("/"))
            if target.startswith("/"):
                resolved = drive = target_drive or drive
        if resolved == drive:
            return f"{drive}/"
        is_a_link = not follow and self.kind(resolved) == "link"
        return resolved if is_a_link else native.on_disk(resolved)

    def note_read(self, cwd: str | None, name: str, is_shown: bool = False) -> None:
        """Record that a file's content is read by this name, if the name tells which file that is."""
        if UNKNOWN in name or "\0" in name or (cwd is None and not native.isabs(name)):
            return
        named = native.normpath(native.join(cwd or "", name))
        with suppress(CannotTell):
            target = self.fork().resolve(native.join(cwd or "", name))  # In a fork, it casts no doubt on later writes.
            moved = self.entries.get(target, ABSENT).origin
            self.trace.read_by_name.append(Read(named, moved or target, is_shown))

    def _doubt_if_uncertain(self, step: str) -> None:
        """Without a folder or link that a path leads through, a write fails or lands elsewhere."""
        entry = self.entries.get(step, ABSENT)
        if not entry.certain and self.kind(step) in ("link", "folder"):
            self.doubt_later_writes()
            self.note("a path leads through a link or folder that may not be there")

    def _link_target(self, path: str) -> str:
        link = self.entries[path].options[0] if path in self.entries else None
        return link.target if isinstance(link, Link) else os.readlink(path)

    def covering(self, path: str) -> Entry | None:
        """The entry that speaks for this path, or None if the disk does."""
        if path in self.entries or not self.entries:
            return self.entries.get(path)
        for folder in ancestors(path):
            above = self.entries.get(folder)
            if above is not None:
                return Entry((None,), above.certain) if above.options else FORGOTTEN
        return None

    def kind(self, path: str) -> FileKind:
        """What is most likely there. `knows` says whether that is certain."""
        entry = self.covering(path)
        if entry is None:
            return _kind_on_disk(path)
        first = entry.options[0] if entry.options else UNKNOWN
        if first is None:
            return None
        if first is FOLDER:
            return "folder"
        return "link" if isinstance(first, Link) else "file"

    def knows(self, path: str) -> bool:
        if path in self.entries:
            return self.entries[path].certain
        return self._trusts_disk and not is_elsewhere(path) and (self.covering(path) or ABSENT).certain

    def entry(self, path: str) -> Entry:
        self.trace.reads.append(path)
        if path in self.entries:
            return self.entries[path]
        if not self.knows(path):
            return Entry((UNKNOWN,), certain=False, origin=path)
        if path == "/dev/null":
            return Entry(("",))
        if path.startswith(_PER_PROCESS):
            return Entry((UNKNOWN,))
        hidden = self.covering(path)
        if hidden is not None:
            return hidden
        content = files.read(path)
        if isinstance(content, str):
            self.trace.texts_on_disk[path] = content
        return Entry((content,), origin=path)

    def read(self, path: str) -> str | None:
        """The text, which may be or hold UNKNOWN. None if there is no such file."""
        entry = self.entry(path)
        if not entry.certain:
            return UNKNOWN
        content = entry.options[0]
        return UNKNOWN if isinstance(content, Opaque) else content

    def names_in(self, folder: str) -> list[str]:
        self.budget.check_time()
        self.trace.reads.append(folder)
        names = {os.path.basename(path) for path in self.entries if os.path.dirname(path) == folder}
        if not self.covering(folder) and os.access(folder, os.R_OK) and os.path.isdir(folder):
            names.update(os.listdir(folder))
        return sorted(name for name in names if self.kind(native.join(folder, name)))

    def below(self, folder: str) -> Iterator[str]:
        """Everything under a folder, each subfolder before its content."""
        for name in self.names_in(folder):
            path = native.join(folder, name)
            yield path
            if self.kind(path) == "folder":
                yield from self.below(path)

    def put(self, path: str, entry: Entry) -> None:
        self._store(path, entry)
        if not native.isabs(path):
            return
        self.trace.writes.append(path)
        if self._doubts_writes or not entry.certain:
            self.doubtful.add(path)
        else:
            self.doubtful.discard(path)

    def _store(self, path: str, entry: Entry) -> None:
        self.budget.check_time()
        self._size += _size_of(entry) - _size_of(self.entries.get(path, ABSENT))
        if self._size > limits.PENDING_BYTES or len(self.entries) >= limits.PENDING_FILES:
            most = f"{limits.PENDING_FILES:,} files or {limits.PENDING_BYTES // limits.MIB} MiB"
            raise OverLimit(f"it writes more than {most}")
        self.entries[path] = entry

    def write(self, path: str, content: str | Link) -> None:
        if isinstance(content, str):
            bounded(len(content))
        # After an unknown step the path may have become a link or a folder, so the write is not sure to land there.
        if native.isabs(path) and not self.knows(path):
            self.doubt_later_writes()
        self.put(path, Entry((content,), origin=self.entries.get(path, ABSENT).origin))

    def edit(self, path: str, change: Callable[[str], str]) -> None:
        """Apply `change` to each text that the file may hold. A missing file is empty."""
        entry = self.entry(path)
        texts = [_as_text(option) for option in entry.options or [UNKNOWN]]
        options = tuple(dict.fromkeys(map(change, texts)))
        bounded(max(map(len, options)))
        self.put(path, entry._replace(options=options))

    def mark_by_hand(self, path: str) -> None:
        """Record that the agent dictated what was just done to this file."""
        self.entries[path] = self.entries[path]._replace(by_hand=True)

    def note_edits_by_hand(self, paths: Iterable[str]) -> None:
        """A step that is not followed writes these files by the agent's script, so the result is not known."""
        for path in map(self.resolve, paths):
            if self.kind(path) != "folder" and not path.startswith("/dev/"):
                self.edit(path, lambda _: UNKNOWN)
                self.mark_by_hand(path)

    def remove(self, path: str) -> None:
        self.trace.removals.append(path)
        if not self.knows(path):
            self.doubt_later_writes()
        if self.kind(path) == "folder":
            for inner in [name for name in self.entries if is_within(path, name)]:
                self.put(inner, ABSENT)
                del self.entries[inner]
        self.put(path, ABSENT)

    def make_folders(self, folder: str) -> None:
        for path in reversed(list(ancestors(folder))):
            if not self.kind(path):
                self._store(path, Entry((FOLDER,)))
                self.trace.writes.append(path)

    def open_pipe(self) -> str:
        pipe = f"pipe {self.budget.step()}"
        self.write(pipe, "")
        return pipe

    def close_pipe(self, pipe: str) -> str:
        """Return what was written to it."""
        text = self.read(pipe) or ""
        self._size -= _size_of(self.entries.pop(pipe))
        return text

    def note(self, reason: str, path: str | None = None) -> None:
        self.gaps[Unevaluated(path, reason)] = None

    def doubt_later_writes(self) -> None:
        """The call may have stopped here, or gone another way. What it writes from now on is judged, and reported."""
        self._doubts_writes = True

    def forget(self, paths: Iterable[str], reason: str) -> None:
        """Something may have rewritten these files, so what they held is no longer judged."""
        for path in paths:
            if self.kind(path) != "folder":
                self._store(path, FORGOTTEN)
                self.trace.writes.append(path)
                self.note(reason, path)

    def distrust(self, reason: str, is_meant_to_write: bool = True) -> None:
        """Something unknown ran. What was written is still judged, but no file can be read back."""
        self.note(reason)
        self._trusts_disk = False
        if is_meant_to_write:
            self.trace.note_unknown_writes()
        for path, entry in self.entries.items():
            if entry.certain and native.isabs(path):
                self.entries[path] = entry._replace(certain=False)

    def fork(self) -> "Overlay":
        fork = copy.copy(self)
        fork.entries = dict(self.entries)
        fork.checkouts = self.checkouts.fork()
        fork.gaps = dict(self.gaps)
        fork.doubtful = set(self.doubtful)
        return fork

    def merge(self, forks: Sequence["Overlay"]) -> None:
        """Take in what these forks wrote, not knowing which of them will happen."""
        self.doubtful = {path for fork in forks for path in fork.doubtful}
        for path in dict.fromkeys(path for fork in forks for path in fork.entries):
            earlier = self.entries.get(path)
            if any(fork.entries.get(path) is not earlier for fork in forks):
                self._merge_file(path, [fork.covering(path) for fork in forks])
        self.checkouts.merge([fork.checkouts for fork in forks])
        for fork in forks:
            self.gaps |= fork.gaps
        self._trusts_disk = all(fork._trusts_disk for fork in forks)
        self._doubts_writes = any(fork._doubts_writes for fork in forks)

    def _merge_file(self, path: str, outcomes: list[Entry | None]) -> None:
        """An earlier write that only some branches replace is not judged, since they may well mend it."""
        written = [entry for entry in outcomes if entry is not None and entry != self.entries.get(path)]
        if not written:
            return
        if all(entry == written[0] for entry in outcomes):
            self._store(path, written[0])
            return
        options = tuple(dict.fromkeys(option for entry in written for option in entry.options))
        by_hand = any(entry.by_hand for entry in written)
        is_same_everywhere = all(entry is not None and entry.options == options for entry in outcomes)
        is_new_folder = options == (FOLDER,) and path not in self.entries and _kind_on_disk(path) is None
        self._store(path, Entry(options[: limits.FILE_VERSIONS], False, written[0].origin, by_hand))
        if native.isabs(path) and not is_same_everywhere and not is_new_folder:
            self.doubtful.add(path)


def _kind_on_disk(path: str) -> FileKind:
    try:
        mode = os.lstat(path).st_mode
    except OSError:
        return None
    if stat.S_ISDIR(mode):
        return "folder"
    return "link" if stat.S_ISLNK(mode) else "file"


def _has_name(code: str, name: str) -> bool:
    if name not in code:
        return False
    # The name comes first, so that the search can skip to it. What precedes it is tested afterwards.
    escaped = re.escape(name)
    return re.search(rf"{escaped}(?<![\w.-]{escaped})(?![\w-])", code) is not None


def _as_text(option: str | Opaque | None) -> str:
    if option is None:
        return ""
    return option if isinstance(option, str) else UNKNOWN


def _size_of(entry: Entry) -> int:
    return sum(len(option) for option in entry.options if isinstance(option, str))
