"""Read-only questions to git. Paths in and out are relative to the project's root."""

import io
import os
import re
import subprocess
from collections.abc import Callable, Collection, Hashable, Iterable
from threading import Lock
from typing import Any, NamedTuple, TypeVar, cast

from cachetools import LRUCache

from mneme import limits
from mneme.errors import MnemeError
from mneme.model import Content, Link
from mneme.workspace import files
from mneme.workspace.git import safety
from mneme.workspace.git.filters import Filters
from mneme.workspace.installed import installed_among
from mneme.workspace.platforms import native
from mneme.workspace.programs import find_program
from mneme.workspace.root import ancestors

T = TypeVar("T")


_SUBMODULE, _SYMLINK = "160000", "120000"
_EMPTY_BLOBS = ("e69de29bb2d1d643", "473a0f4c3be8a936")  # How its id starts, with SHA-1 and with SHA-256.
_UNREADABLE_FOLDER = re.compile(r"could not open directory '(.*/)': Permission denied")


class Blob(NamedTuple):
    """One file in a commit or in the index."""

    mode: str
    oid: str

    @property
    def is_link(self) -> bool:
        return self.mode == _SYMLINK


class Repository:
    """One git checkout. `top` is its top folder, and `prefix` leads from there to the project's root."""

    def __init__(self, top: str, root: str) -> None:
        self.top, self.root = top, root
        self.prefix = "" if root == top else native.relpath(root, top) + "/"
        self._program = find_program("git")
        self._answers: LRUCache[Hashable, tuple[list[files.Stamp], Any]] = LRUCache(limits.REMEMBERED_GIT_ANSWERS)
        self._lock = Lock()
        self.filters = Filters(self)
        self.git_dir, self.common_dir = self._folders()
        self.index_file = self.git_dir + "/index"
        self._last_listed: list[str] = []
        self._listed_folders = [self.index_file]

    @classmethod
    def around(cls, root: str) -> "Repository | None":
        """The checkout that holds a project. None if there is none, or it ignores the whole project."""
        for folder in ancestors(root):
            if os.path.isfile(folder + "/.git") or os.path.isfile(folder + "/.git/HEAD"):
                repository = cls(folder, root)
                is_ignored = repository.prefix and repository.ignored([""])
                return None if is_ignored else repository
        return None

    def _folders(self) -> tuple[str, str]:
        plain = self.top + "/.git"
        if os.path.isdir(plain):
            return plain, plain
        own, common = self.lines("rev-parse", "--git-dir", "--git-common-dir")
        return native.join(self.top, own), native.join(self.top, common)

    def _execute(
        self, *args: str, stdin: bytes = b"", accept: Collection[int] = (0,)
    ) -> subprocess.CompletedProcess[bytes]:
        if self._program is None:
            raise MnemeError("git is not on PATH", "Install git.")
        arguments = safety.guarded(args, self.filters.switched_off)
        command = [self._program, *safety.OPTIONS, "-C", self.top, *arguments]
        may_fetch = "config" not in args[:2] and "--git-dir" not in args and self._may_fetch()
        environment = {**os.environ, "LC_ALL": "C", **Filters.ENVIRONMENT, **safety.environment(may_fetch)}
        done = subprocess.run(command, input=stdin, capture_output=True, env=environment, check=False)
        if done.returncode and b"safe.directory" in done.stderr:
            raise self._owned_by_another()
        if done.returncode not in accept:
            if b"lazy fetching" in done.stderr or b"promisor" in done.stderr:
                self._explain_if_not_fetched()
            cause = " ".join(done.stderr.decode(errors="replace").split())
            raise MnemeError(f"git failed: {cause}", "Make `git status` work in this folder, then try again.")
        return done

    def _may_fetch(self) -> bool:
        return self.is_partial_clone and not self._obstacles_to_fetching()

    def _obstacles_to_fetching(self) -> list[str]:
        def ask() -> list[str]:
            query = ("config", "-z", "--show-scope", "--name-only", "--get-regexp", safety.FETCH_SETTINGS)
            return self.records(*query, accept=(0, 1))

        inputs = [self.common_dir + "/config", self.git_dir + "/config.worktree"]
        records = self.remembered("fetch settings", inputs, ask)
        has_includes = any(key.startswith("include") for key in records)  # Such a file may have changed unnoticed.
        return safety.obstacles_to_fetching(ask() if has_includes else records)

    def _explain_if_not_fetched(self) -> None:
        if self.is_partial_clone and (settings := self._obstacles_to_fetching()):
            message = f"git lacks a file, and mneme does not let it fetch with this repository's own {settings[0]}"
            raise MnemeError(message, "Move that setting to your global git settings, or fetch the files yourself.")

    def _owned_by_another(self) -> MnemeError:
        import shlex

        command = f"git config --global --add safe.directory {shlex.quote(self.top)}"
        return MnemeError(
            "git will not read this repository, as another user owns it", f"If you trust it: `{command}`."
        )

    def run(self, *args: str, stdin: bytes = b"", accept: Collection[int] = (0,)) -> bytes:
        return self._execute(*args, stdin=stdin, accept=accept).stdout

    def lines(self, *args: str, stdin: Iterable[str] = (), accept: Collection[int] = (0,)) -> list[str]:
        output = self.run(*args, stdin=os.fsencode("".join(f"{line}\n" for line in stdin)), accept=accept)
        return os.fsdecode(output).splitlines()

    def records(self, *args: str, stdin: Iterable[str] = (), accept: Collection[int] = (0,)) -> list[str]:
        """As `lines`, for a command that is given `-z`."""
        request = os.fsencode("".join(f"{record}\0" for record in stdin))
        return _split(self.run("--literal-pathspecs", *args, stdin=request, accept=accept))

    def remembered(self, question: Hashable, inputs: Iterable[str], ask: Callable[[], T]) -> T:
        """The answer of `ask`, which is kept until one of the files in `inputs` changes."""
        stamps = [files.stamp(name, follow=True) for name in inputs]
        with self._lock:
            kept = self._answers.get(question)
        if kept is None or kept[0] != stamps:
            kept = (stamps, ask())
            with self._lock:
                self._answers[question] = kept
        return cast(T, kept[1])

    def _own(self, paths: Iterable[str]) -> list[str]:
        """Those within the project, from its root. Git lists a repository inside this one with a final slash."""
        inside = [path for path in paths if path.startswith(self.prefix) and not path.endswith("/")]
        return [path.removeprefix(self.prefix) for path in inside]

    def _scan(self, *args: str) -> tuple[list[str], list[str]]:
        """Run a command that searches the project's folders. Returns its records, and the folders it could not open."""
        done = self._execute("--literal-pathspecs", *args, "--", self.prefix or ".")
        unreadable = _UNREADABLE_FOLDER.findall(os.fsdecode(done.stderr))
        return _split(done.stdout), [folder.removeprefix(self.prefix) for folder in unreadable]

    def _without_installed(self, untracked: list[str]) -> list[str]:
        installed = installed_among(self.root, untracked)
        return [path for path in untracked if path not in installed]

    def commit_id(self, revision: str) -> str | None:
        query = ("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        found = self.lines(*query, accept=(0, 1, 128))
        return found[0] if len(found) == 1 and found[0].isalnum() else None  # A range prints several.

    def status(self) -> tuple[str | None, list[str]]:
        """HEAD (None before the first commit), and the paths that differ from it, untracked ones included.

        A folder that cannot be read is listed with a final slash.
        """
        options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all")
        records, unreadable = self._scan("status", *options)
        head = None
        tracked, untracked = [], []
        only_on_disk: dict[str, Blob] = {}
        for record in records:
            if record.startswith("# branch.oid ") and not record.endswith("(initial)"):
                head = record.split()[2]
            elif record.startswith("1 "):
                _, state, _, _, index_mode, disk_mode, _, index_oid, path = record.split(" ", 8)
                tracked.append(path)
                if state == ".M" and index_mode == disk_mode:
                    only_on_disk[path.removeprefix(self.prefix)] = Blob(index_mode, index_oid)
            elif record.startswith("u "):
                tracked.append(record.split(" ", 10)[-1])
            elif record.startswith("? "):
                untracked.append(record[2:])
        unchanged = self.filters.equal_to_their_pointers(only_on_disk)
        changed = [path for path in self._own(tracked) if path not in unchanged]
        return head, [*changed, *self._without_installed(self._own(untracked)), *unreadable]

    def changed_between(self, old: str | None, new: str | None) -> list[str]:
        if old == new:
            return []
        if old is None or new is None:
            return list(self.tree(old or new))
        return self._own(self.records("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new))

    def tree(self, commit: str | None, paths: Collection[str] | None = None) -> dict[str, Blob]:
        """The files of a commit: all, or at least those at or below `paths`."""
        if commit is None or (paths is not None and not paths):
            return {}
        blobs = {}
        for record in self.records("ls-tree", "-r", "-z", commit, "--", *self.pathspecs(paths)):
            fields, _, path = record.partition("\t")
            mode, _, oid = fields.split()
            if mode != _SUBMODULE:
                blobs[path.removeprefix(self.prefix)] = Blob(mode, oid)
        return blobs

    def pathspecs(self, paths: Collection[str] | None) -> list[str]:
        """Arguments that select these paths or, if they are None or too many for a command line, the project."""
        if paths is None or len(paths) > limits.GIT_ARGUMENT_PATHS:
            return [self.prefix or "."]
        return [self.prefix + path or "." for path in paths]

    def index(self) -> dict[str, Blob]:
        """The files of the index. One that is in conflict has the version of the current branch."""
        blobs = {path: blob for _, path, blob in self._index_entries()}
        if any(blob.oid.startswith(_EMPTY_BLOBS) for blob in blobs.values()):
            # `git add -N` puts an empty file in the index, which a commit leaves out.
            query = ("diff-files", "-z", "--name-only", "--ita-invisible-in-index", "--diff-filter=A")
            for path in self._own(self.records(*query)):
                blobs.pop(path, None)
        return blobs

    def _index_entries(self) -> Iterable[tuple[str, str, Blob]]:
        for record in self.records("ls-files", "-z", "-t", "--stage", "--", self.prefix or "."):
            fields, _, path = record.partition("\t")
            tag, mode, oid, stage = fields.split()
            if mode != _SUBMODULE and stage in ("0", "2"):
                yield tag, path.removeprefix(self.prefix), Blob(mode, oid)

    def left_out(self) -> dict[str, Blob]:
        """The tracked files that a sparse checkout keeps off the disk."""
        return {path: blob for tag, path, blob in self._index_entries() if tag == "S"}

    def tracked(self, path_from_top: str) -> list[str]:
        """The tracked files at or below a path. Both are from the top of the repository."""
        return self.records("ls-files", "-z", "--", path_from_top)

    def holds_no_copy(self, path: str) -> bool:
        """Whether a path is ignored or in a submodule, so that no commit here has its content."""
        folders = [folder for folder in ancestors(path) if folder]
        in_submodule = any(os.path.exists(f"{self.root}/{folder}/.git") for folder in folders)
        return in_submodule or bool(self.ignored([path]))

    def visible_files(self) -> list[str]:
        """Tracked files, untracked ones that are not ignored and, with a final slash, folders that cannot be read."""
        records, unreadable = self._scan("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
        tracked = self._own(record[2:] for record in records if not record.startswith("?"))
        untracked = self._own(record[2:] for record in records if record.startswith("?"))
        return sorted({*tracked, *self._without_installed(untracked), *unreadable})

    def visible_files_lately(self) -> list[str]:
        """As `visible_files`, but git is asked again only once the index or a folder with such files has changed."""
        listed = self.remembered("visible", self._listed_folders, self.visible_files)
        if listed is not self._last_listed:
            folders = {folder for parent in set(map(os.path.dirname, listed)) for folder in ancestors(parent)}
            self._listed_folders = [self.index_file, *(f"{self.root}/{folder}" for folder in sorted(folders))]
            self._last_listed = listed
        return listed

    def contents(self, blobs: dict[str, Blob], paths: Collection[str]) -> dict[str, Content]:
        wanted = {path: blobs[path] for path in paths if path in blobs}
        if not wanted:
            return {}
        request = "".join(f"{blob.oid}\n" for blob in wanted.values()).encode()
        if len(wanted) > 1 and self.is_partial_clone:
            # `cat-file` fetches each missing blob by itself. This fetches them together, and its output is not needed.
            self.run("pack-objects", "--stdout", "--quiet", "--window=0", stdin=request, accept=(0, 128))
        stream = io.BytesIO(self.run("cat-file", "--batch", stdin=request))
        contents: dict[str, Content] = {}
        for path, blob in wanted.items():
            size = stream.readline().split()[-1]
            if not size.isdigit():
                self._explain_if_not_fetched()
                raise MnemeError("git does not have this file's content", "Run `git fetch`.", path=path)
            contents[path] = _content(blob, stream.read(int(size)))
            stream.readline()
        return contents

    @property
    def is_partial_clone(self) -> bool:
        packs = self.common_dir + "/objects/pack"
        return os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs))

    def ignored_now(self) -> list[str]:
        """The ignored files and, with a final slash, folders."""
        records, _ = self._scan("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        return [path.removeprefix(self.prefix) for path in records]

    def ignored_files(self) -> list[str]:
        records, _ = self._scan("ls-files", "-z", "--others", "--ignored", "--exclude-standard")
        return [path.removeprefix(self.prefix) for path in records]

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Those that git ignores, and untracked ones that a package manager installed."""
        folders: set[str] = set()
        for folder in {(self.prefix + path).rpartition("/")[0] for path in paths}:
            folders.update(ancestors(folder))
        inputs = [self.index_file, self.common_dir + "/info/exclude"]
        inputs += [f"{self.top}/{folder}/.gitignore" for folder in sorted(folders)]
        by_git = self.remembered(("ignored", frozenset(paths)), inputs, lambda: self._check_ignore(paths))
        installed = installed_among(self.root, paths) - by_git
        if installed:
            installed -= set(self._own(self.records("ls-files", "-z", "--", *self.pathspecs(installed))))
        return by_git | installed

    def _check_ignore(self, paths: Collection[str]) -> set[str]:
        lead = "./" + self.prefix  # It keeps a name that starts with a colon from being read as a pattern.
        request = os.fsencode("".join(f"{lead}{path}\0" for path in paths))
        reply = self.run("check-ignore", "-z", "--stdin", stdin=request, accept=(0, 1, 128))
        return {path.removeprefix(lead) for path in _split(reply)}


def _split(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _content(blob: Blob, data: bytes) -> Content:
    if blob.is_link:
        return Link(os.fsdecode(data))
    if len(data) > limits.FILE_BYTES:
        return files.oversized(data, len(data))
    return files.decode(data)
