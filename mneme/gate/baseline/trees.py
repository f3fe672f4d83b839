"""The project as it was when a turn began, and what has changed since."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from mneme import limits
from mneme.decisions.corpus import Corpus
from mneme.gate.baseline.snapshot import Listing, Snapshot, UncommittedContents, restore
from mneme.model import FileChange
from mneme.rules import kind_named
from mneme.rules.kind import ProjectKind
from mneme.workspace import files, globs
from mneme.workspace.comparison import changes_between
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.repository import Repository
from mneme.workspace.root import inner_root_finder
from mneme.workspace.tree import EmptyTree, PendingTree, Tree


def watched_paths(corpus: Corpus) -> Callable[[str], bool]:
    """A quick test for the files that some rule or guard may concern."""
    scopes = {"**/.mneme/**", "**/.gitignore"}
    for _, rule in corpus.rules:
        kind = kind_named(rule.kind)
        if isinstance(kind, ProjectKind) and kind.needs_project(rule):
            return lambda _: True
        scopes.update(kind.named_paths(rule) or rule.include_paths or ("**",))
    if "**" in scopes:
        return lambda _: True
    patterns, owner = tuple(scopes), inner_root_finder(corpus.root)
    return lambda path: bool(corpus.is_policy_file(path) or globs.first_match(patterns, path) or owner(path))


class Baseline:
    """A snapshot as three trees.

    `tree` is the working tree when the turn began, which a look compares with. `head` is HEAD at that time, and None
    without git. `head_before_findings` is what a commit is compared with: an open finding is new even if an earlier
    turn got it into HEAD. In the first and the last, a carried file has its content from before that finding.
    """

    def __init__(self, root: str, repository: Repository | None, snapshot: Snapshot) -> None:
        self.snapshot, self._root, self._repository = snapshot, root, repository
        self.head = GitTree.of_commit(root, repository, snapshot.head) if repository else None
        base = self.head or EmptyTree(root)
        self.tree: Tree = PendingTree(base, UncommittedContents(root, snapshot))
        self.head_before_findings = base.with_pending({path: restore(kept) for path, kept in snapshot.carried.items()})

    def touched(self, now: Listing) -> set[str]:
        """The paths that may have changed."""
        old, new = self.snapshot.stamps, now.stamps
        paths = old.keys() | new.keys()
        if self._repository:
            paths.update(self._repository.changed_between(self.snapshot.head, now.head))
        unchanged = {path for path in old.keys() & new.keys() if old[path] == new[path]}
        return (paths - unchanged) | self.snapshot.carried.keys()

    def changes(self, disk: Tree, now: Listing, policy: Corpus, turn_began: int) -> list[FileChange]:
        paths = self.touched(now)
        if len(paths) > limits.UNWATCHED_CHANGES:
            paths = set(filter(watched_paths(policy), paths))
        ignored = tuple(self.snapshot.ignored)
        ignore_rules_changed = any(path.endswith(".gitignore") for path in paths)

        def was_hidden(change: FileChange) -> bool:
            """A file that git ignored when the turn began is not known to be new."""
            if change.before is not None or not change.path.startswith(ignored):
                return False
            return ignore_rules_changed or ctime_of(f"{self._root}/{change.path}") < turn_began

        return [change for change in changes_between(self.tree, disk, paths) if not was_hidden(change)]


def ctime_of(path: str) -> int:
    """When a file last changed, in nanoseconds. It is 0 for one that is missing."""
    stamp = files.stamp(path)
    return stamp[0] if stamp else 0


def plain_moves(changes: Sequence[FileChange]) -> list[FileChange]:
    """The new files that hold exactly what a deleted one did."""
    deleted = {change.before: change.path for change in changes if change.after is None}
    created = [change for change in changes if change.before is None]
    return [FileChange(new.path, moved_from=deleted.pop(new.after)) for new in created if new.after in deleted]


def note_moves(origins: dict[str, str], changes: Iterable[FileChange]) -> None:
    """A file that was seen to move keeps its debt, however much it is edited afterwards."""
    for change in changes:
        if change.moved_from and len(origins) < limits.REMEMBERED_MOVES:
            origins[change.path] = origins.get(change.moved_from, change.moved_from)


def following_moves(changes: Sequence[FileChange], origins: Mapping[str, str]) -> list[FileChange]:
    """Join each creation to the deletion that it is known to have come from."""
    deleted = {change.path: change for change in changes if change.after is None}
    joined = []
    for change in changes:
        if change.before is None and origins.get(change.path) in deleted:
            old = deleted.pop(origins[change.path])
            joined.append(FileChange(change.path, old.before, change.after, old.path))
        elif change.after is not None:
            joined.append(change)
    return [*joined, *deleted.values()]
