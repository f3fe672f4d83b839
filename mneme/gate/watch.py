"""One conversation's view of one project: the policy that holds, and the findings that are open."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from mneme.check import weakening
from mneme.check.checker import COMMAND_PATH
from mneme.decisions.corpus import Corpus
from mneme.gate.blame import Baseline, Blamed
from mneme.gate.project import Project
from mneme.model import FileChange, Finding, PolicyChange, Report
from mneme.workspace.snapshot import Listing, WorkingTree


class Watch:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.report = Report()
        self._blamed = Blamed([], {}, False)
        self._tree = WorkingTree(project.root, project.repository)
        self.begin_turn()

    def begin_turn(self) -> None:
        """Take the tree and the policy as they are, since a person may have changed either. Open findings stay."""
        still_open = self.report.violations
        carried = {c.path: c.before for c in self._blamed.changes if any(f.path == c.path for f in still_open)}
        self.policy = self._last_seen = self.project.corpus
        self._tree.repository = self.project.repository
        self.baseline = Baseline(self.project, self._tree, self.policy, carried)
        self._approved: set[PolicyChange] = set()
        self._excused: Counter[tuple[str, ...]] = Counter()
        self._blamed = self.baseline.blamed(self.baseline.listing, self.policy)
        found = self._check(self._blamed.changes)
        self._approved = set(found.policy_changes)
        self._excused = _counted(found.violations) - _counted(still_open)
        self.report = self._judged(self._blamed.changes)
        self._looked_at: tuple[Listing, Corpus] | None = (self.baseline.listing, self.policy)

    def approve(self, changes: Iterable[PolicyChange]) -> None:
        self._approved.update(changes)
        self._looked_at = None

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

    def look(self) -> Report:
        listing, now = self._tree.listing(), self.project.corpus
        if self._looked_at != (listing, now) or self._blamed.git_moved:
            self._blamed = self.baseline.blamed(listing, now if now.rules and not self.policy.rules else self.policy)
            if self._blamed.git_moved and not any(self.policy.is_policy_file(c.path) for c in self._blamed.changes):
                self.policy = now  # Whatever changed in it came with others' commits.
            held, lost = self.policy, self._weigh(now)
            if self.policy is not held:
                self._blamed = self.baseline.blamed(listing, self.policy)
            report = self._judged(self._blamed.changes)
            self.report = replace(report, policy_changes=(*lost, *report.policy_changes))
            self._looked_at = (listing, now)
        return self.report

    def open_after(self, pending: Sequence[FileChange]) -> Report:
        """What would be open if these changes landed on top of the last look's."""
        changes = {change.path: change for change in self._blamed.changes}
        afters: dict[str, str | None] = {change.moved_from: None for change in pending if change.moved_from}
        afters |= {change.path: change.after for change in pending}
        changes |= {path: FileChange(path, text, afters[path]) for path, text in self.baseline.texts(afters).items()}
        return self._judged([change for change in changes.values() if change.before != change.after])

    def new_this_turn(self, findings: Sequence[Finding], pending: Sequence[FileChange]) -> list[Finding]:
        """Putting back what was there when the turn began, in its old place or a new one, introduces nothing."""
        touched = {finding.path for finding in findings}
        involved = [change for change in pending if touched & {change.path, change.moved_from}]
        at_start = self.baseline.texts(change.moved_from or change.path for change in involved)
        as_it_began = all(at_start[change.moved_from or change.path] == change.before for change in involved)
        if as_it_began and all(change.after is not None for change in self._blamed.changes):
            return list(findings)
        # The branches of a condition give one path several versions, of which `open_after` takes the last.
        orders = (pending, pending[::-1]) if len({change.path for change in pending}) < len(pending) else (pending,)
        remaining = {finding.identity for order in orders for finding in self.open_after(order).violations}
        return [finding for finding in findings if finding.path == COMMAND_PATH or finding.identity in remaining]

    def _check(self, changes: Sequence[FileChange]) -> Report:
        committed = self.project.committed_at(self.baseline.head)
        return self.project.check(self.policy, changes, committed, self._blamed.inherited)

    def _judged(self, changes: Sequence[FileChange]) -> Report:
        report = self._check(changes)
        # The plugin's folder is usually ignored by git, so the conversation watches it directly.
        weakened = [c for c in report.policy_changes if c not in self._approved and c.kind != "plugin"]
        unapproved = {(change.path, change.decision_id) for change in weakened if change.kind == "waiver"}
        void = [w for w in report.waived if (w.finding.path, w.finding.decision.id) in unapproved]
        findings = [
            finding
            for finding in (*report.violations, *(waived.finding for waived in void))
            if not (finding.rule.kind.endswith("_PATH") and finding.path in self._blamed.inherited)
        ]
        # Of findings that look alike, a person's are those that were not open before.
        known_lines, spare = {finding.snippet for finding in self.report.violations}, self._excused.copy()
        for finding in sorted(findings, key=lambda finding: finding.snippet in known_lines) if spare else ():
            if spare[finding.identity] > 0:
                spare[finding.identity] -= 1
                findings.remove(finding)
        waived = tuple(waived for waived in report.waived if waived not in void)
        return replace(report, violations=tuple(findings), waived=waived, policy_changes=tuple(weakened))


def _counted(findings: Iterable[Finding]) -> Counter[tuple[str, ...]]:
    return Counter(finding.identity for finding in findings)
