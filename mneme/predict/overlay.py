"""The disk as it would be after some pending writes. Paths are absolute and resolved."""

import copy
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN, Link, Opaque, Unevaluated, Unreadable
from mneme.predict.budget import Budget, bounded
from mneme.predict.trace import Trace
from mneme.workspace import files
from mneme.workspace.root import ancestors, is_within

FOLDER = Unreadable("a folder")
# Stands for the name that mktemp will choose, or the process id in one.
SCRATCH_NAME = "tmp.not-yet-named."
Kind = Literal["file", "folder", "link"] | None

_LINK_HOPS = 40
_MOST_OPTIONS = 16  # Each condition can double them.


class Entry(NamedTuple):
    options: tuple[str | Opaque | None, ...]  # What it may hold, None being absent. With no option, nothing is known.
    certain: bool = True
    origin: str | None = None  # The file on disk that was moved here.


FORGOTTEN, ABSENT = Entry((), certain=False), Entry((None,))


class Overlay:
    """A name with no leading slash is a pipe. An entry for a folder hides what the disk has below it."""

    def __init__(self, seconds: float = limits.PREDICTION_SECONDS) -> None:
        self.budget = Budget(seconds)
        self.trace = Trace()
        self.entries: dict[str, Entry] = {}
        self.gaps: list[Unevaluated] = []
        self.trusts_disk = True
        self.may_stop_early = False
        self._size = 0

    @property
    def untouched(self) -> bool:
        return self.trusts_disk and not self.gaps and not self.pending()

    def pending(self) -> list[str]:
        return [path for path in self.entries if path.startswith("/")]

    def written_since(self, earlier: "Overlay") -> set[str]:
        return {path for path in self.pending() if self.entries[path] != earlier.entries.get(path)}

    def mentioned_in(self, code: str) -> list[str]:
        """The pending files that some code names, or may find by listing folders."""
        if re.search(r"\b(r?glob|walk|listdir|iterdir|rmtree|readdir(Sync)?)\(", code):
            return self.pending()
        names = {path: re.escape(os.path.basename(path)) for path in self.pending()}
        return [path for path, name in names.items() if re.search(rf"{name}(?<![\w.-]{name})(?![\w-])", code)]

    def is_sure(self, path: str) -> bool:
        return not self.may_stop_early and (self.covering(path) or FORGOTTEN).certain

    def resolve(self, path: str, follow: bool = True) -> str:
        if "\0" in path:
            raise OverLimit("a path holds a NUL")
        if UNKNOWN in path:
            raise CannotTell("a path is known only when it runs")
        done, todo, hops = "", path.split("/")[::-1], 0
        while todo:
            if (name := todo.pop()) == "..":
                done = done.rpartition("/")[0]
            elif name not in ("", "."):
                step = f"{done}/{name}"
                if not self.entries.get(step, ABSENT).certain and self.kind(step) in ("link", "folder"):
                    self.may_stop_early = True  # Without it, a write fails or lands elsewhere.
                    self.note("a path leads through a link or folder that may not be there")
                if (todo or follow) and self.kind(step) == "link":
                    if (hops := hops + 1) > _LINK_HOPS:
                        raise OverLimit("a path is a loop of symbolic links")
                    target = self._link_target(step)
                    todo += reversed(target.split("/"))
                    done = "" if target.startswith("/") else done
                else:
                    done = step
        return done or "/"

    def _link_target(self, path: str) -> str:
        link = self.entries[path].options[0] if path in self.entries else None
        return link.target if isinstance(link, Link) else os.readlink(path)

    def covering(self, path: str) -> Entry | None:
        """The entry that speaks for this path, or None if the disk does."""
        if path in self.entries or not self.entries:
            return self.entries.get(path)
        above = next((self.entries[folder] for folder in ancestors(path) if folder in self.entries), None)
        return above and (Entry((None,), above.certain) if above.options else FORGOTTEN)

    def kind(self, path: str) -> Kind:
        """What is most likely there. `knows` says whether that is certain."""
        if entry := self.covering(path):
            first = entry.options[0] if entry.options else UNKNOWN
            if first is None:
                return None
            return "folder" if first is FOLDER else "link" if isinstance(first, Link) else "file"
        try:
            mode = os.lstat(path).st_mode
        except OSError:
            return None
        return "folder" if stat.S_ISDIR(mode) else "link" if stat.S_ISLNK(mode) else "file"

    def knows(self, path: str) -> bool:
        return (
            self.entries[path].certain
            if path in self.entries
            else (self.trusts_disk and (self.covering(path) or ABSENT).certain)
        )

    def entry(self, path: str) -> Entry:
        self.trace.reads.append(path)
        if path in self.entries:
            return self.entries[path]
        if not self.knows(path):
            return Entry((UNKNOWN,), certain=False, origin=path)
        # The worker would see its own, not the command's.
        if path.startswith(("/proc/", "/sys/", "/dev/fd/", "/dev/std")) or path == "/dev/null":
            return Entry(("" if path == "/dev/null" else UNKNOWN,))
        return self.covering(path) or Entry((files.read(path),), origin=path)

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
        return sorted(name for name in names if self.kind(os.path.join(folder, name)))

    def below(self, folder: str) -> Iterator[str]:
        """Everything under a folder, each subfolder before its content."""
        for name in self.names_in(folder):
            yield (path := os.path.join(folder, name))
            if self.kind(path) == "folder":
                yield from self.below(path)

    def put(self, path: str, entry: Entry) -> None:
        self.budget.check_time()
        if path.startswith("/"):
            self.trace.writes.append(path)
        self._size += _size_of(entry) - _size_of(self.entries.get(path, ABSENT))
        if self._size > limits.PENDING_BYTES or len(self.entries) >= limits.PENDING_FILES:
            most = f"{limits.PENDING_FILES:,} files or {limits.PENDING_BYTES // limits.MIB} MiB"
            raise OverLimit(f"it writes more than {most}")
        self.entries[path] = entry

    def write(self, path: str, content: str | Link) -> None:
        bounded(len(content) if isinstance(content, str) else 0)
        # After an unknown step the path may have become a link or a folder, so the write is not sure to land there.
        self.may_stop_early |= path.startswith("/") and not self.knows(path)
        self.put(path, Entry((content,), origin=self.entries.get(path, ABSENT).origin))

    def edit(self, path: str, change: Callable[[str], str]) -> None:
        """Apply `change` to each text that the file may hold. A missing file is empty."""
        entry = self.entry(path)
        texts = [UNKNOWN if isinstance(text, Opaque) else text or "" for text in entry.options or [UNKNOWN]]
        options = tuple(dict.fromkeys(map(change, texts)))
        bounded(max(map(len, options)))
        self.put(path, entry._replace(options=options))

    def remove(self, path: str) -> None:
        self.trace.removals.append(path)
        self.may_stop_early |= not self.knows(path)
        if self.kind(path) == "folder":
            self.entries = {name: entry for name, entry in self.entries.items() if not is_within(path, name)}
        self.put(path, ABSENT)

    def make_folders(self, folder: str) -> None:
        for path in reversed(list(ancestors(folder))):
            if not self.kind(path):
                self.put(path, Entry((FOLDER,)))

    def note(self, reason: str, path: str | None = None) -> None:
        self.gaps.append(Unevaluated(path, reason))

    def forget(self, paths: Iterable[str], reason: str) -> None:
        for path in paths:
            if self.kind(path) != "folder":
                self.put(path, FORGOTTEN)
                self.note(reason, path)

    def distrust(self, reason: str, is_meant_to_write: bool = True) -> None:
        """Something unknown ran. What was written is still judged, but no file can be read back."""
        self.note(reason)
        self.trusts_disk = False
        if is_meant_to_write:
            self.trace.writes.append(None)
        self.entries |= {path: self.entries[path]._replace(certain=False) for path in self.pending()}

    def doubt_later_writes(self) -> None:
        self.may_stop_early = True

    def open_pipe(self) -> str:
        pipe = f"pipe {self.budget.step()}"
        self.write(pipe, "")
        return pipe

    def close_pipe(self, pipe: str) -> str:
        """Return what was written to it."""
        text = self.read(pipe) or ""
        self._size -= _size_of(self.entries.pop(pipe))
        return text

    def fork(self) -> "Overlay":
        fork = copy.copy(self)
        fork.entries, fork.gaps = dict(self.entries), list(self.gaps)
        return fork

    def merge(self, forks: Sequence["Overlay"]) -> None:
        """Take in what these forks wrote, not knowing which of them will happen."""
        for path in dict.fromkeys(path for fork in forks for path in fork.entries):
            outcomes = [fork.covering(path) for fork in forks]
            written = [entry for entry in outcomes if entry and entry != self.entries.get(path)]
            if written:
                options = tuple(dict.fromkeys(option for entry in written for option in entry.options))[:_MOST_OPTIONS]
                # An earlier write that only some branches replace is not judged, since they may well mend it.
                possible = {option for entry in outcomes if entry for option in entry.options or [UNKNOWN]}
                if path.startswith("/") and possible - {None, FOLDER, *options}:
                    self.note("a condition leaves a file with a version that is not judged")
                agreed = all(entry == written[0] for entry in outcomes)
                with self.trace.unrecorded():
                    self.put(path, written[0] if agreed else Entry(options, False, written[0].origin))
        self.gaps = list(dict.fromkeys(gap for fork in (self, *forks) for gap in fork.gaps))
        self.trusts_disk &= all(fork.trusts_disk for fork in forks)
        self.may_stop_early |= any(fork.may_stop_early for fork in forks)


def _size_of(entry: Entry) -> int:
    return sum(len(option) for option in entry.options if isinstance(option, str))
