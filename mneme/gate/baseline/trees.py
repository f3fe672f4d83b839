"""The baseline as a tree, and where it is saved."""

from collections import ChainMap
from functools import cached_property

from msgspec import structs

from mneme.gate.baseline.snapshot import Snapshot, UncommittedContents
from mneme.gate.baseline.work import Originals, Work, digest_of
from mneme.gate.project import Project
from mneme.gate.state import WatchState
from mneme.gate.storage import store
from mneme.gate.storage.resources import Resources
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.tree import EmptyTree, PendingTree, Tree


class Baseline:
    """The project without the agent's work. It never changes: a look makes a new one."""

    def __init__(self, root: str, head: Tree | None, start: Snapshot, work: Work) -> None:
        """`head` is HEAD at the last look, and None without git. `start` is the working tree when the turn began."""
        self.root, self.head, self.start, self.work = root, head, start, work

    @cached_property
    def seen(self) -> Tree:
        """The working tree at the last look."""
        return self._without({})

    @cached_property
    def tree(self) -> Tree:
        return self._without(self.work.originals)

    @cached_property
    def last_clean(self) -> Tree:
        """The project without what the agent has done since a look last found nothing."""
        return self._without(self.work.since_clean)

    @cached_property
    def worked_on(self) -> set[str]:
        """The files of which the agent has made a version."""
        return {version.partition(" ")[2] for version in self.work.versions}

    @cached_property
    def has_edited_old_files(self) -> bool:
        return any(digest != digest_of(None) for digest in self.work.originals.values())

    def _without(self, originals: Originals) -> Tree:
        base = self.head or EmptyTree(self.root)
        contents = self.work.read(originals)
        # A file that git stores through a filter is left to HEAD's tree, which knows that this is not its text.
        filtered = {path for path in base.filtered(contents) if base.read(path) == contents[path]}
        stamps = {path: stamp for path, stamp in self.work.seen.stamps.items() if path not in filtered}
        uncommitted = UncommittedContents(self.root, structs.replace(self.work.seen, stamps=stamps))
        unfiltered = {path: content for path, content in contents.items() if path not in filtered}
        return PendingTree(base, ChainMap(unfiltered, uncommitted))  # type: ignore[arg-type]  # It is only read.


class Baselines:
    """Saves and loads a watch's baseline, in two parts. The large one changes only when a turn begins."""

    def __init__(self, project: Project, state: WatchState, resources: Resources, saved_in: str) -> None:
        self._project, self._state, self._resources, self._saved_in = project, state, resources, saved_in

    def load(self) -> Baseline | None:
        """None if a part is lost or damaged."""
        return self._resources.baselines.get(self._key(), self._read)

    def _key(self) -> tuple[str, ...]:
        return self._project.root, self._state.snapshot, self._state.work, self._state.git_failure

    def _read(self) -> Baseline | None:
        start = store.decode(self._resources.store.read(f"{self._saved_in}/{self._state.snapshot}"), Snapshot)
        work = store.decode(self._resources.store.read(f"{self._saved_in}/{self._state.work}"), Work)
        if start is None or work is None:
            return None
        unchanged = {path: kept for path, kept in start.contents.items() if _is_unchanged(path, start, work.seen)}
        work.seen = structs.replace(work.seen, contents=unchanged | work.seen.contents, ignored=start.ignored)
        return self._baseline(start, work)

    def save_start(self, work: Work) -> Baseline:
        self._state.snapshot = self._write(work.seen)
        return self.save(work.seen, work)

    def save(self, start: Snapshot, work: Work) -> Baseline:
        work.tidy()
        newer = {path: kept for path, kept in work.seen.contents.items() if not _is_unchanged(path, start, work.seen)}
        self._state.work = self._write(structs.replace(work, seen=Snapshot(work.seen.head, work.seen.stamps, newer)))
        return self._resources.baselines.get(self._key(), lambda: self._baseline(start, work))

    def _write(self, part: Snapshot | Work) -> str:
        return self._resources.store.write_part(self._saved_in, part)

    def _baseline(self, start: Snapshot, work: Work) -> Baseline:
        root, repository, head = self._project.root, self._project.repository, work.seen.head
        if repository is None:
            return Baseline(root, None, start, work)
        tree = self._resources.commits.get((root, head), lambda: GitTree.of_commit(root, repository, head))
        return Baseline(root, tree, start, work)


def _is_unchanged(path: str, start: Snapshot, now: Snapshot) -> bool:
    return path in start.contents and path in now.stamps and start.stamps[path] == now.stamps[path]
