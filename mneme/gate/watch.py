"""One conversation's view of one project: the policy that holds, and the findings that are open."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mneme.check import weakening
from mneme.check.findings import without
from mneme.check.judge import judge
from mneme.decisions.corpus import Corpus
from mneme.errors import MnemeError
from mneme.gate.arrivals import Arrivals
from mneme.gate.baseline import Baseline
from mneme.gate.project import Project
from mneme.model import COMMAND_PATH, Command, Content, FileChange, Finding, PolicyChange, Report, final_contents
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.git_tree import GitTree
from mneme.workspace.snapshot import Listing, WorkingTree


class Watch:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.report = Report()
        self._changes: list[FileChange] = []
        self._tree = WorkingTree(project.root, None)
        self._listing = Listing(None, {})
        self.begin_turn()

    def begin_turn(self) -> None:
        """Take the tree and the policy as they are, since a person may have changed either. Open findings stay."""
        still_open = self.report.violations
        self._flagged = {finding.path for finding in still_open}
        self.policy = self._last_seen = self.project.corpus
        carried = {change.path: change.before for change in self._changes if change.path in self._flagged}
        self._baseline = self._new_baseline(carried)
        repository = self._tree.repository
        last, self._listing = self._listing, self._baseline.listing
        if last.head != self._listing.head:  # A person has committed, or changed branch, and so answers for that.
            self._baseline.drop_carried(keep=lambda path: path in self._listing.stamps)
        self._arrivals = Arrivals(repository, self._listing.head) if repository else None
        self._changes = self._baseline.changes(self._listing, self.policy)
        found = self._check(self._changes)
        self._approved = set(found.policy_changes)
        self._excused = without(found.violations, still_open)
        self.report = self._judged(found)
        self._judged_by: Corpus | None = self.policy

    def _new_baseline(self, carried: dict[str, Content | None]) -> Baseline:
        try:
            self.project.git_failure = ""
            self._tree.repository = self.project.repository
            return Baseline(self._tree, self.policy, carried)
        except MnemeError as error:
            self.project.git_failure, self._tree.repository = str(error), None
            return Baseline(self._tree, self.policy, carried)

    def expect(self, changes: Iterable[FileChange], commands: Iterable[Command]) -> None:
        """Learn from a call that is about to run where the next look's changes will come from."""
        self._baseline.note_moves(changes)
        if self._arrivals:
            self._arrivals.expect(commands)

    def approve(self, changes: Iterable[PolicyChange]) -> None:
        self._approved.update(changes)
        self._judged_by = None

    def refresh_policy(self, agent_is_idle: bool) -> Corpus:
        """Between calls, while nothing of the agent's runs, whoever changes the policy is a person."""
        now = self.project.corpus
        if now is not self._last_seen:
            if agent_is_idle:
                self.approve(weakening.between(self._last_seen, now))
            self._weigh(now)
        return self.policy

    def _weigh(self, now: Corpus) -> list[PolicyChange]:
        """Take the new policy on, unless it has lost something without approval."""
        lost = [] if now is self.policy else [c for c in weakening.between(self.policy, now) if c not in self._approved]
        self.policy, self._last_seen = self.policy if lost else now, now
        return lost

    def look(self, agent_is_idle: bool) -> Report:
        listing, now = self._tree.listing(), self.project.corpus
        if (listing, now) != (self._listing, self._judged_by):
            held, earlier = self.policy, set(self._changes)
            self._changes = self._baseline.changes(listing, held)
            edited = [change for change in self._changes if held.is_policy_file(change.path) and change not in earlier]
            if now is not self._last_seen and self._arrivals and self._arrivals.explains(listing.head, edited):
                self._approved.update(weakening.between(self._last_seen, now))
            lost = self._weigh(now)
            if self.policy is not held:
                self._changes = self._baseline.changes(listing, self.policy)
            found = self._check(self._changes)
            self._excuse(found, listing.head)
            report = self._judged(found)
            self.report = replace(report, policy_changes=(*lost, *report.policy_changes))
            self._flagged |= {finding.path for finding in report.violations}
            self._listing, self._judged_by = listing, now
        if self._arrivals and agent_is_idle:
            self._arrivals.settle(listing.head)
        return self.report

    def _excuse(self, found: Report, head: str | None) -> None:
        """Excuse what is new since the last look and came from git, or is an excused finding that has moved."""
        gone = without(self._excused, found.violations)
        self._excused = without(self._excused, gone)
        new = without(found.violations, [*self._excused, *self.report.violations])
        rest = without(new, gone, anywhere=True)
        weakened = [c for c in found.policy_changes if c not in self._approved and c not in self.report.policy_changes]
        if self._arrivals and (paths := {finding.path for finding in rest} | {change.path for change in weakened}):
            pool: list[Finding] = []
            for report in self._arrivals.brought(head, paths, self._check):
                pool += without(report.violations, pool)
                self._approved.update(set(weakened).intersection(report.policy_changes))
            rest = without(without(rest, pool), without(pool, rest), anywhere=True)
        self._excused += without(new, rest)

    def open_after(self, pending: Sequence[FileChange]) -> tuple[Finding, ...]:
        """What would be open if these changes landed on top of the last look's."""
        changes = {change.path: change for change in self._changes}
        afters = final_contents(pending)
        changes |= {path: FileChange(path, text, afters[path]) for path, text in self._baseline.texts(afters).items()}
        found = self._check([change for change in changes.values() if change.before != change.after])
        moved = without(self._excused, found.violations)
        return tuple(without(self._judged(found).violations, moved, anywhere=True))

    def open_in_git(self, staged: bool) -> tuple[Finding, ...]:
        """Findings that were mended in the working tree, but are still in the index or in HEAD."""
        repository = self._tree.repository
        if not (repository and self._flagged):
            return ()
        texts = repository.contents(
            repository.index() if staged else repository.tree(self._listing.head), self._flagged
        )
        return self.open_after([FileChange(path, None, text) for path, text in texts.items()])

    def new_this_turn(self, findings: Sequence[Finding], pending: Sequence[FileChange]) -> list[Finding]:
        """Putting back what was there when the turn began, in its old place or a new one, introduces nothing."""
        touched = {finding.path for finding in findings}
        involved = [change for change in pending if touched & {change.path, change.moved_from}]
        at_start = self._baseline.texts(change.moved_from or change.path for change in involved)
        as_it_began = all(at_start[change.moved_from or change.path] == change.before for change in involved)
        if as_it_began and all(change.before is None for change in self._changes):
            return list(findings)
        # The branches of a condition give one path several versions, of which `open_after` takes the last.
        orders = (pending, pending[::-1]) if len({change.path for change in pending}) < len(pending) else (pending,)
        remaining = {finding.identity for order in orders for finding in self.open_after(order)}
        return [finding for finding in findings if finding.path == COMMAND_PATH or finding.identity in remaining]

    def _check(self, changes: Sequence[FileChange]) -> Report:
        repository = self.project.repository
        committed = (
            GitTree.of_commit(self.project.root, repository, self._baseline.listing.head) if repository else None
        )
        moved = self._baseline.following_moves(changes)
        return judge(self.policy, Comparison.of_changes(self.project.disk(), moved, Occasion.LOOK, committed=committed))

    def _judged(self, found: Report) -> Report:
        # The plugin's folder is usually ignored by git, so the conversation watches it directly.
        weakened = [c for c in found.policy_changes if c not in self._approved and c.kind != "plugin"]
        unapproved = {(change.path, change.decision_id) for change in weakened if change.kind == "waiver"}
        void = [w for w in found.waived if (w.finding.path, w.finding.decision.id) in unapproved]
        return replace(
            found,
            violations=(*without(found.violations, self._excused), *(waived.finding for waived in void)),
            waived=tuple(waived for waived in found.waived if waived not in void),
            policy_changes=tuple(weakened),
        )
