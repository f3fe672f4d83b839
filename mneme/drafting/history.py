"""A project's recent commits, each judged as CI would have judged it."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeAlias

from cachetools import LRUCache

from mneme import limits
from mneme.check.judge import judge
from mneme.check.messages import check_commits, parts_judged
from mneme.decisions.corpus import Corpus
from mneme.errors import MnemeError
from mneme.model import Content, Part, Report
from mneme.workspace import helpers
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.disk_tree import DiskTree
from mneme.workspace.git.commits import History
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.repository import Blob, Repository
from mneme.workspace.tree import folders_of

_Shared: TypeAlias = "LRUCache[Blob, Content]"
_Folders = dict[str, dict[str, bool]]
_NO_FILE_MODES = ("000000", "160000")  # Nothing, and a submodule.


class Commit(NamedTuple):
    id: str
    parent: str | None
    subject: str


def recent_commits(repository: Repository, limit: int) -> list[Commit]:
    """The newest first. A merge stands for all that it brought in, as a pull request does."""
    if repository.commit_id("HEAD") is None:
        return []
    options = ("--first-parent", "--no-show-signature", "-z", f"--max-count={limit}", "--format=%H %P%n%s")
    records = repository.run("log", *options, "HEAD", "--").decode(errors="replace").split("\0")[:-1]
    commits = []
    for record in records:
        ids, _, subject = record.partition("\n")
        own, *parents = ids.split()
        commits.append(Commit(own, parents[0] if parents else None, subject))
    # The oldest commit of a shallow clone would seem to add every file.
    is_shallow = repository.lines("rev-parse", "--is-shallow-repository") == ["true"]
    return [commit for commit in commits if commit.parent or not is_shallow]


class _Difference(NamedTuple):
    """What a commit did to one file."""

    path: str
    before: Blob | None
    after: Blob | None


def _differences(repository: Repository, commits: Sequence[Commit]) -> dict[str, list[_Difference]]:
    """Those of each commit from its first parent, by its id. One run of git gives them all."""
    request = "".join(f"{commit.id} {commit.parent or ''}".strip() + "\n" for commit in commits).encode()
    query = ("diff-tree", "--stdin", "-r", "-z", "--root", "--always", "--no-renames", "--", repository.prefix or ".")
    records = iter(os.fsdecode(repository.run("--literal-pathspecs", *query, stdin=request)).split("\0")[:-1])
    differences: dict[str, list[_Difference]] = {commit.id: [] for commit in commits}
    current: list[_Difference] = []
    for record in records:
        if not record.startswith(":"):
            current = differences[record]
            continue
        old_mode, new_mode, old_id, new_id, _ = record[1:].split()
        path = next(records).removeprefix(repository.prefix)
        before, after = _blob(old_mode, old_id), _blob(new_mode, new_id)
        if before or after:
            current.append(_Difference(path, before, after))
    return differences


def _blob(mode: str, oid: str) -> Blob | None:
    return None if mode in _NO_FILE_MODES else Blob(mode, oid)


class _PastTree(GitTree):
    """A commit's tree that shares what it reads with the others, since most files are the same in all of them."""

    def __init__(self, root: str, repository: Repository, blobs: dict[str, Blob], shared: _Shared) -> None:
        super().__init__(root, repository, lambda: blobs)
        self._shared = shared

    def without(self, differences: Sequence[_Difference]) -> "_PastTree":
        """The tree of the parent, which git then need not list."""
        blobs = dict(self.blobs)
        for path, before, _ in differences:
            if before:
                blobs[path] = before
            else:
                blobs.pop(path, None)
        parent = _PastTree(self.root, self.repository, blobs, self._shared)
        parent._folders = _folders_without(self._folders, differences)
        return parent

    def read_many(self, paths: Collection[str]) -> dict[str, Content]:
        blobs = {path: self.blobs[path] for path in paths if path in self.blobs}
        contents = _read(self.repository, blobs.values(), self._shared)
        return {path: contents[blob] for path, blob in blobs.items()}


def _folders_without(folders: _Folders, differences: Sequence[_Difference]) -> _Folders:
    """The parent's folders. Those that the commit left alone are shared."""
    earlier = dict(folders)
    for path in (path for path, before, _ in differences if before is None):
        while path and not earlier.get(path):  # A folder goes with its last file.
            earlier.pop(path, None)
            path, _, name = path.rpartition("/")
            earlier[path] = {other: is_folder for other, is_folder in earlier[path].items() if other != name}
    for folder, children in folders_of([path for path, _, after in differences if after is None]).items():
        earlier[folder] = earlier.get(folder, {}) | children
    return earlier


def _read(repository: Repository, blobs: Collection[Blob], shared: _Shared) -> dict[Blob, Content]:
    known = {blob: shared[blob] for blob in blobs if blob in shared}
    missing = {blob.mode + blob.oid: blob for blob in blobs if blob not in known}
    for name, content in repository.contents(missing, missing).items():
        known[missing[name]] = content
        if _size(content) <= shared.maxsize:
            shared[missing[name]] = content
    return known


def _size(content: Content) -> int:
    return len(content) + 1 if isinstance(content, str) else 1


def _new_shared() -> _Shared:
    return LRUCache(limits.TRIAL_CACHED_BYTES, getsizeof=_size)


class Step(NamedTuple):
    commit: Commit
    before: GitTree
    after: GitTree
    paths: list[str]  # Where the two differ.

    def comparison(self) -> Comparison:
        return Comparison.between(self.before, self.after, self.paths, Occasion.END)


def steps(
    root: str, repository: Repository, commits: Sequence[Commit], shared: "_Shared | None" = None
) -> Iterator[Step]:
    """Each commit with its trees, going back. One's `before` is the next one's `after`."""
    shared = _new_shared() if shared is None else shared
    newest = _PastTree(root, repository, repository.tree(commits[0].id if commits else None), shared)
    return _steps_back(newest, commits, _differences(repository, commits), shared)


def _steps_back(
    after: _PastTree, commits: Sequence[Commit], differences: dict[str, list[_Difference]], shared: _Shared
) -> Iterator[Step]:
    for number, commit in enumerate(commits):
        if number % limits.TRIAL_BATCH_COMMITS == 0:
            coming = commits[number : number + limits.TRIAL_BATCH_COMMITS]
            _read_ahead(after.repository, [each for later in coming for each in differences[later.id]], shared)
        own = differences[commit.id]
        before = after.without(own)
        yield Step(commit, before, after, [difference.path for difference in own])
        after = before


def _read_ahead(repository: Repository, differences: Sequence[_Difference], shared: _Shared) -> None:
    blobs = [blob for _, before, after in differences for blob in (before, after) if blob]
    with suppress(MnemeError):  # The commit that needs what git lacks meets the same failure.
        _read(repository, blobs[: limits.TRIAL_BATCH_BLOBS], shared)


@contextmanager
def judged(policy: Corpus, root: str, commits: Sequence[Commit]) -> Iterator[Iterator[Report | None]]:
    """A report for each commit in turn, or None where git lacks its files. Other cores start on them at once."""
    cores = helpers.cores_for(len(commits), limits.COMMITS_FOR_A_CORE)
    stretches = helpers.batches(commits, max(limits.TRIAL_BATCH_COMMITS, len(commits) // (4 * cores)))
    judging = _Judging(policy, root)
    with helpers.shared_out(judging, stretches, cores - 1) as job:
        yield chain.from_iterable(job.results(judging.reports))


class _Judging:
    """One process's work on stretches of commits. What it reads for one stretch serves the next."""

    def __init__(self, policy: Corpus, root: str) -> None:
        self._policy, self._root = policy, root

    @cached_property
    def _disk(self) -> DiskTree:
        return DiskTree(self._root, Repository.around(self._root))

    @cached_property
    def _shared(self) -> _Shared:
        return _new_shared()

    def __call__(self, commits: Sequence[Commit]) -> Iterable[Report | None]:
        return list(self.reports(commits))

    def reports(self, commits: Sequence[Commit]) -> Iterable[Report | None]:
        repository = self._disk.repository
        assert repository
        try:
            in_turn = steps(self._root, repository, commits, self._shared)
        except MnemeError:  # A clone without trees, which cannot reach its remote.
            yield from [None] * len(commits)
            return
        for step in in_turn:
            try:
                messages = _judge_messages(self._policy, History(self._root, repository), step.commit)
                yield Report.joined([judge(self._policy, step.comparison(), policy_tree=self._disk), messages])
            except MnemeError:  # A partial clone lacks some of its history.
                yield None


def _judge_messages(policy: Corpus, history: History, commit: Commit) -> Report:
    if Part.COMMIT not in parts_judged(policy):
        return Report()
    brought = history.range(history.commit(commit.id), [commit.parent] if commit.parent else [])
    return check_commits(policy, brought.commits)
