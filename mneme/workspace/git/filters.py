"""Git's clean filters, such as LFS and git-crypt, which make a commit hold other bytes than the disk does.

A filter is a program that the project or the agent may have chosen, so none is ever run.
"""

import os
import re
from collections.abc import Collection
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from mneme.model import Content
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.tree import Filtered

if TYPE_CHECKING:
    from mneme.workspace.git.repository import Blob, Repository

_POINTER = re.compile(r"version https://git-lfs\S+\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\nsize (\d+)\n")
_INDEX_ENTRY = re.compile(r"\d+ (\w+) \d\t([^\0]*)\0  ctime: .*\n  mtime: (\d+):.*\n(?:  .*\n)*?  size: (\d+)\t.*\n")
_EMPTY_VARIABLE = "MNEME_NO_FILTER"


class Pointer(NamedTuple):
    """What Git LFS commits in place of a file."""

    sha256: str
    size: int


class _CheckedOut(NamedTuple):
    """A blob in the index, with the time and the size that its file had on disk when the two were equal."""

    oid: str = ""
    modified_second: int = 0
    size: int = 0


def lfs_pointer(content: Content | None) -> Pointer | None:
    match = _POINTER.fullmatch(content) if isinstance(content, str) else None
    return Pointer(match[1], int(match[2])) if match else None


class Filters:
    """What can be known of one repository's filters from its configuration, its attributes and its index."""

    ENVIRONMENT: ClassVar = {_EMPTY_VARIABLE: ""}

    def __init__(self, repository: "Repository") -> None:
        self._git = repository

    def drivers(self) -> set[str]:
        """The names of the filters that git's configuration defines, in any scope."""
        keys = self._git.remembered("filter keys", self._configuration_files(), self._configured_keys)
        if any(key.startswith("include") for key in keys):  # An included file may have changed unnoticed.
            keys = self._configured_keys()
        return {key.removeprefix("filter.").rpartition(".")[0] for key in keys if key.startswith("filter.")}

    def _configuration_files(self) -> list[str]:
        user_folder = os.environ.get("XDG_CONFIG_HOME") or native.expanduser("~/.config")
        return [
            self._git.common_dir + "/config",
            self._git.git_dir + "/config.worktree",
            os.environ.get("GIT_CONFIG_GLOBAL") or native.expanduser("~/.gitconfig"),
            user_folder + "/git/config",
            os.environ.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig",
        ]

    def _configured_keys(self) -> list[str]:
        wanted = r"^(filter\..*\.(clean|process)|include.*\.path)$"
        return self._git.records("config", "-z", "--name-only", "--get-regexp", wanted, accept=(0, 1))

    def switched_off(self) -> list[str]:
        """Options for git that keep a command such as `status` from running any filter."""
        options = []
        for driver in sorted(self.drivers()):
            for setting in ("clean", "process", "required"):
                key = f"filter.{driver}.{setting}"
                # `-c` ends a key at its first equals sign. The other option is not in git before 2.31.
                options += [f"--config-env={key}={_EMPTY_VARIABLE}"] if "=" in key else ["-c", f"{key}="]
        return options

    def _drivers_of(self, paths: Collection[str]) -> dict[str, str]:
        """The filter of each path that has one, by the attributes in the index."""
        drivers = self.drivers() if paths else set()
        if not drivers:
            return {}

        def ask() -> dict[str, str]:
            request = [self._git.prefix + path for path in paths]
            reply = self._git.records("check-attr", "-z", "--cached", "--stdin", "filter", stdin=request)
            return dict(zip(paths, reply[2::3], strict=True))

        inputs = [self._git.index_file, self._git.common_dir + "/info/attributes"]
        attributes = self._git.remembered(("filter attributes", frozenset(paths)), inputs, ask)
        return {path: driver for path, driver in attributes.items() if driver in drivers}

    def equal_to_their_pointers(self, blobs: dict[str, "Blob"]) -> set[str]:
        """The LFS files that hold on disk just what these blobs point to. With no filter, git calls them changed."""
        stored = self._git.contents(blobs, self._drivers_of(blobs))
        pointers = {path: lfs_pointer(content) for path, content in stored.items()}
        return {path for path, pointer in pointers.items() if pointer and self._disk_has(path, pointer)}

    def _disk_has(self, path: str, pointer: Pointer) -> bool:
        full = f"{self._git.root}/{path}"
        if files.size(full) != pointer.size:
            return False
        return self._git.remembered(("sha256", path), [full], lambda: files.sha256(full)) == pointer.sha256

    def describe(self, blobs: dict[str, "Blob"]) -> dict[str, Filtered]:
        """Those of these blobs that a filter wrote, and what can be told of their files on disk."""
        drivers = self._drivers_of(blobs)
        if not drivers:
            return {}
        stored = self._git.contents(blobs, drivers)
        checked_out = self._checked_out(drivers)
        described = {}
        for path, driver in drivers.items():
            if pointer := lfs_pointer(stored[path]):
                matches = self._disk_has(path, pointer)
                differs = not matches
            else:
                entry, full = checked_out.get(path, _CheckedOut()), f"{self._git.root}/{path}"
                # Git records a size of 0 for a file that it means to look at again.
                differs = entry.oid != blobs[path].oid or entry.size not in (0, files.size(full))
                matches = not differs and entry.modified_second == files.modified_second(full)
            described[path] = Filtered(driver, disk_surely_differs=differs, disk_surely_matches=matches)
        return described

    def _checked_out(self, paths: Collection[str]) -> dict[str, _CheckedOut]:
        query = ("--literal-pathspecs", "ls-files", "-z", "--stage", "--debug", "--", *self._git.pathspecs(paths))
        entries = _INDEX_ENTRY.findall(os.fsdecode(self._git.run(*query)))
        return {
            path.removeprefix(self._git.prefix): _CheckedOut(oid, int(second), int(size))
            for oid, path, second, size in entries
        }
