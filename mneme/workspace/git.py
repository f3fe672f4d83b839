"""Read-only questions to git. Paths in and out are relative to the project's root."""

import io
import os
import subprocess
from collections.abc import Collection, Iterable
from typing import NamedTuple

from mneme import limits
from mneme.errors import MnemeError
from mneme.model import Content, Link
from mneme.workspace import files
from mneme.workspace.programs import find_program
from mneme.workspace.root import ancestors

_SUBMODULE, _SYMLINK = "160000", "120000"
_PATHS_PER_CALL, _REMEMBERED_IGNORES = 200, 200


class Blob(NamedTuple):
    mode: str
    oid: str

    @property
    def is_link(self) -> bool:
        return self.mode == _SYMLINK


class Repository:
    def __init__(self, top: str, root: str) -> None:
        self.top = top
        self.prefix = "" if root == top else os.path.relpath(root, top) + "/"
        self._program = find_program("git")
        self._filter_overrides: tuple[files.Stamp, list[str]] = (None, [])
        self._ignored: dict[str, tuple[list[files.Stamp], bool]] = {}
        self.git_dir, self.common_dir = self._folders()

    @classmethod
    def around(cls, root: str) -> "Repository | None":
        for folder in ancestors(root):
            if os.path.isfile(folder + "/.git") or os.path.isfile(folder + "/.git/HEAD"):
                repository = cls(folder, root)
                return None if repository.prefix and repository.ignored([""]) else repository
        return None

    def _folders(self) -> tuple[str, str]:
        if os.path.isdir(plain := self.top + "/.git"):
            return plain, plain
        own, common = self.lines("rev-parse", "--git-dir", "--git-common-dir")
        return os.path.join(self.top, own), os.path.join(self.top, common)

    def run(self, *args: str, stdin: bytes = b"", accept: Collection[int] = (0,)) -> bytes:
        if self._program is None:
            raise MnemeError("git is not on PATH", "Install git.")
        # No optional locks: git would otherwise refresh the index. No monitor: it is a program of the project's.
        command = [self._program, "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", self.top, *args]
        done = subprocess.run(command, input=stdin, capture_output=True, check=False)
        if done.returncode not in accept:
            cause = " ".join(done.stderr.decode(errors="replace").split())
            raise MnemeError(f"git failed: {cause}", "Make `git status` work in this folder, then try again.")
        return done.stdout

    def lines(self, *args: str, stdin: Iterable[str] = (), accept: Collection[int] = (0,)) -> list[str]:
        output = self.run(*args, stdin=os.fsencode("".join(f"{line}\n" for line in stdin)), accept=accept)
        return os.fsdecode(output).splitlines()

    def _records(self, *args: str) -> list[str]:
        return os.fsdecode(self.run("--literal-pathspecs", *args)).split("\0")[:-1]

    def _own(self, paths: Iterable[str]) -> list[str]:
        return [path[len(self.prefix) :] for path in paths if path.startswith(self.prefix) and not path.endswith("/")]

    def commit_id(self, revision: str) -> str | None:
        query = ("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        found = self.lines(*query, accept=(0, 1, 128))
        return found[0] if len(found) == 1 and found[0].isalnum() else None  # A range prints several.

    def status(self) -> tuple[str | None, list[str]]:
        """HEAD (None before the first commit), and the paths that differ from it, untracked ones included."""
        head, paths = None, []
        options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all")
        status = ("status", *options, "--ignore-submodules=all", "--", self.prefix or ".")
        for record in self._records(*self._without_filters(), *status):
            if record.startswith("# branch.oid ") and not record.endswith("(initial)"):
                head = record.split()[2]
            elif fields := {"1": 8, "u": 10, "?": 1}.get(record[0]):
                paths.append(record.split(" ", fields)[-1])
        return head, self._own(paths)

    def _without_filters(self) -> list[str]:
        """`git status` runs clean filters, and those in the repository's own config may be the agent's code."""
        stamp = files.stamp(self.common_dir + "/config")
        if stamp != self._filter_overrides[0]:
            query = ("config", "--local", "--includes", "--name-only", "--get-regexp", r"^filter\.")
            names = {key.rpartition(".")[0] for key in self.lines(*query, accept=(0, 1))}
            settings = [f"{name}.{key}" for name in names for key in ("clean=", "process=", "required=false")]
            self._filter_overrides = (stamp, [word for setting in settings for word in ("-c", setting)])
        return self._filter_overrides[1]

    def changed_between(self, old: str | None, new: str | None) -> list[str]:
        if old == new:
            return []
        if old is None or new is None:
            return list(self.tree(old or new))
        return self._own(self._records("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new))

    def tree(self, commit: str | None, paths: Collection[str] | None = None) -> dict[str, Blob]:
        """The files of a commit: all, or at least those at or below `paths`."""
        if commit is None or (paths is not None and not paths):
            return {}
        wanted = [""] if paths is None or len(paths) > _PATHS_PER_CALL else paths
        records = self._records("ls-tree", "-r", "-z", commit, "--", *(self.prefix + p or "." for p in wanted))
        return self._blobs(records, oid_field=2)

    def index(self) -> dict[str, Blob]:
        return self._blobs(self._records("ls-files", "-z", "--stage", "--", self.prefix or "."), oid_field=1)

    def _blobs(self, records: list[str], oid_field: int) -> dict[str, Blob]:
        entries = ((head.split(), path) for head, _, path in (record.partition("\t") for record in records))
        return {p[len(self.prefix) :]: Blob(f[0], f[oid_field]) for f, p in entries if f[0] != _SUBMODULE}

    def tracked(self, path_from_top: str) -> list[str]:
        """The tracked files at or below a path. Both are from the top of the repository."""
        return self._records("ls-files", "-z", "--", path_from_top)

    def holds_no_copy(self, path: str) -> bool:
        """Whether a path is ignored or in a submodule, so that no commit here has its content."""
        folders = [folder for folder in ancestors(path) if folder]
        in_submodule = any(os.path.exists(f"{self.top}/{self.prefix}{folder}/.git") for folder in folders)
        return in_submodule or bool(self.ignored([path]))

    def visible_files(self) -> list[str]:
        """Tracked files, and untracked ones that are not ignored."""
        listing = self._records("ls-files", "-z", "--cached", "--others", "--exclude-standard", self.prefix or ".")
        return sorted(set(self._own(listing)))

    def texts(self, commit: str | None, paths: Collection[str]) -> dict[str, Content]:
        return self.contents(self.tree(commit, paths), paths)

    def contents(self, blobs: dict[str, Blob], paths: Collection[str]) -> dict[str, Content]:
        wanted = {path: blobs[path] for path in paths if path in blobs}
        if not wanted:
            return {}
        request = "".join(f"{blob.oid}\n" for blob in wanted.values()).encode()
        stream = io.BytesIO(self.run("cat-file", "--batch", stdin=request))
        texts: dict[str, Content] = {}
        for path, blob in wanted.items():
            size = stream.readline().split()[-1]
            if not size.isdigit():
                raise MnemeError("git does not have this file's content", "Run `git fetch`.", path=path)
            data = stream.read(int(size))
            stream.read(1)
            if blob.is_link:
                texts[path] = Link(os.fsdecode(data))
            elif len(data) > limits.FILE_BYTES:
                texts[path] = files.oversized(data, len(data))
            else:
                texts[path] = files.decode(data)
        return texts

    def ignored_now(self) -> list[str]:
        """The ignored files and, with a final slash, folders."""
        options = ("--others", "--ignored", "--exclude-standard", "--directory")
        return [
            path.removeprefix(self.prefix) for path in self._records("ls-files", "-z", *options, self.prefix or ".")
        ]

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Which of these git ignores. Answers are kept until the index or an ignore file changes."""
        inputs = {path: self._ignore_inputs(path) for path in paths}
        if len(self._ignored) > _REMEMBERED_IGNORES:
            self._ignored.clear()
        if stale := [path for path in paths if path not in self._ignored or self._ignored[path][0] != inputs[path]]:
            request = b"".join(os.fsencode(f"./{self.prefix}{path}\0") for path in stale)
            reply = self.run("check-ignore", "-z", "--stdin", stdin=request, accept=(0, 1, 128))
            hits = set(os.fsdecode(reply).split("\0"))
            self._ignored |= {path: (inputs[path], f"./{self.prefix}{path}" in hits) for path in stale}
        return {path for path in paths if self._ignored[path][1]}

    def _ignore_inputs(self, path: str) -> list[files.Stamp]:
        own = [f"{self.top}/{folder}/.gitignore" for folder in ancestors(os.path.dirname(self.prefix + path))]
        return [files.stamp(name) for name in (self.git_dir + "/index", self.common_dir + "/info/exclude", *own)]
