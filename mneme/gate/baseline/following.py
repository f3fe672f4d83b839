"""Following the working tree from one look to the next, and giving each change to its author."""

from collections.abc import Callable, Sequence

from mneme import limits
from mneme.decisions.corpus import Corpus
from mneme.gate.baseline.head_moves import HeadMoves
from mneme.gate.baseline.snapshot import Listing, ctime_of, take_snapshot, watched_paths
from mneme.gate.baseline.trees import Baseline
from mneme.gate.project import Project
from mneme.gate.state import Author
from mneme.model import FileChange
from mneme.workspace.git.commits import History


class Step:
    """What has happened since the last look. `work` is the agent's work after it."""

    def __init__(self, project: Project, earlier: Baseline, listing: Listing, reflog_length: int) -> None:
        self._project, self._earlier, self._listing = project, earlier, listing
        self.work = earlier.work.copy()
        self.own: list[FileChange] = []
        self.unsure: list[FileChange] = []
        self.taken_back: list[FileChange] = []
        self.claimed: list[str] = []  # The files whose earlier changes have turned out to be the agent's.
        self.head_moves: HeadMoves | None = None
        if repository := project.repository:
            gained = reflog_length - self.work.reflog_length
            self.head_moves = HeadMoves(History(project.root, repository), self.work.seen.head, listing.head, gained)
        self.work.reflog_length = reflog_length

    @property
    def has_news(self) -> bool:
        earlier = self._earlier.work
        is_as_it_was = self._listing == earlier.seen.listing and self.work.reflog_length == earlier.reflog_length
        return bool(self.claimed) or not is_as_it_was

    def follow(self, policy: Corpus, author_of: Callable[[str], Author], is_in_a_call: bool, turn_began: int) -> None:
        moves = self.head_moves
        committed = moves.committed() if moves and is_in_a_call else []
        paths = self._paths_to_compare(policy, {change.path for change in committed})
        authors = {path: author_of(path) for path in paths}
        wanted = [path for path in paths if authors[path] is not Author.OTHERS or self._has_work_in(path)]
        # One that is as it was may have been brought by git, and taken away by the agent.
        before, after = self._earlier.seen.read_many(wanted), self._project.disk().read_many(wanted)
        changes = [FileChange(path, before.get(path), after.get(path)) for path in sorted(wanted)]
        for change in self._once_hidden(changes, paths, turn_began):
            authors[change.path] = Author.OTHERS

        suspect = [change for change in changes if authors[change.path] is not Author.OTHERS]
        by_git = moves.by_git_alone(suspect) if moves else {}
        for change in changes:
            middle = by_git.get(change.path, change.before)
            self._note(FileChange(change.path, change.before, middle), Author.OTHERS)
            self._note(FileChange(change.path, middle, change.after), authors[change.path])

        if moves and is_in_a_call:
            self.work.commits = moves.commits_after(self.work.commits)
            self._note_commits_elsewhere(committed, {c.path for c in changes if c.before != c.after})
        elif moves and self.work.originals:
            self._hand_over(moves.changed_paths() - self._listing.stamps.keys())
        self.work.seen = take_snapshot(self._project.root, self._listing, watched_paths(policy), self.work.seen)

    def _paths_to_compare(self, policy: Corpus, committed: set[str]) -> set[str]:
        """A file that HEAD brought, and that nobody has touched, matters only if the agent has work in it."""
        old, new = self.work.seen.stamps, self._listing.stamps
        unchanged = {path for path in old.keys() & new.keys() if old[path] == new[path]}
        brought = self.head_moves.changed_paths() if self.head_moves and self.work.originals else set()
        paths = {*old, *new, *committed, *(brought & self.work.originals.keys())} - unchanged
        return set(filter(watched_paths(policy), paths)) if len(paths) > limits.UNWATCHED_CHANGES else paths

    def _has_work_in(self, path: str) -> bool:
        return path in self.work.originals or path in self.work.unsure or path in self._earlier.worked_on

    def _once_hidden(self, changes: Sequence[FileChange], paths: set[str], turn_began: int) -> list[FileChange]:
        """A file that git ignored when the turn began is not known to be new."""
        ignored = tuple(self.work.seen.ignored)
        hidden = [change for change in changes if change.before is None and change.path.startswith(ignored)]
        if any(path.endswith(".gitignore") for path in paths):
            return hidden
        return [change for change in hidden if ctime_of(f"{self._project.root}/{change.path}") < turn_began]

    def _note(self, change: FileChange, author: Author) -> None:
        if change.before == change.after:
            return
        if author is Author.AGENT:
            self.work.note_own(change)
            self.own.append(change)
        elif change.path in self._listing.stamps and self.work.take_back(change):
            self.taken_back.append(change)
        elif author is Author.UNSURE:
            self.work.note_unsure(change)
            self.unsure.append(change)
        else:
            self.work.note_others(change)

    def _hand_over(self, paths: set[str]) -> None:
        """A person who has committed a file, or checked another version out, answers for it."""
        self.work.keep_only(self.work.originals.keys() - paths)
        self.work.unsure = {path: original for path, original in self.work.unsure.items() if path not in paths}

    def _note_commits_elsewhere(self, committed: Sequence[FileChange], changed_here: set[str]) -> None:
        """A call can write a file, commit it and leave the branch, so that the working tree shows nothing."""
        known = changed_here | self.work.seen.stamps.keys()
        elsewhere = [change for change in committed if change.path not in known]
        seen = self._earlier.seen.read_many([change.path for change in elsewhere])
        for change in elsewhere:
            if seen.get(change.path) == change.before:
                self.work.note_version(change)
