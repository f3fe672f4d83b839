"""What the agent's work introduces: the judge's verdict on the working tree against the baseline."""

from collections.abc import Sequence
from dataclasses import replace

from mneme.check.branch import can_move
from mneme.check.judge import judge
from mneme.decisions.corpus import Corpus
from mneme.gate.baseline.trees import Baseline
from mneme.gate.project import Project
from mneme.model import FileChange, Report, final_contents
from mneme.workspace.comparison import Comparison, Occasion, changes_between
from mneme.workspace.git import revisions
from mneme.workspace.tree import Tree


class WorkJudge:
    def __init__(self, project: Project, policy: Corpus, baseline: Baseline) -> None:
        self._project, self._policy, self._baseline = project, policy, baseline
        self._disk = project.disk()

    def changes(self) -> list[FileChange]:
        return changes_between(self._baseline.tree, self._disk, self._baseline.work.originals)

    def report(self, changes: Sequence[FileChange], occasion: Occasion) -> Report:
        """As on a branch, what no step introduced is old, so code can move in one and be rewritten in the next."""
        baseline = self._baseline
        report = self._judge(baseline.tree, self._disk, changes, occasion)
        if baseline.work.since_clean == baseline.work.originals or not any(map(can_move, report.findings)):
            return report
        latest = changes_between(baseline.last_clean, self._disk, baseline.work.since_clean)
        recent = self._judge(baseline.last_clean, self._disk, latest, Occasion.LOOK)
        broken = {(finding.rule, finding.path) for finding in recent.findings}
        findings = [each for each in report.findings if not can_move(each) or (each.rule, each.path) in broken]
        return replace(report, findings=tuple(findings))

    def with_pending(self, pending: Sequence[FileChange], hand_written: frozenset[str]) -> Report:
        """What the work would introduce, if these changes landed on top of it."""
        originals, written = self._baseline.work.originals, final_contents(pending)
        untouched = {path: self._disk.read(path) for path in written if path not in originals}
        before, after = self._baseline.tree.with_pending(untouched), self._disk.with_pending(written)
        changes = changes_between(before, after, {*originals, *written})
        return self._judge(before, after, changes, Occasion.CALL, hand_written)

    def since_last_look(self, changes: Sequence[FileChange]) -> Report:
        return self._judge(self._baseline.seen, self._disk, changes, Occasion.LOOK)

    def _judge(
        self,
        before: Tree,
        after: Tree,
        changes: Sequence[FileChange],
        occasion: Occasion,
        hand_written: frozenset[str] = frozenset(),
    ) -> Report:
        comparison = Comparison(
            before,
            after,
            changes,
            occasion,
            committed=self._baseline.head,
            inherited=self._project.other_sides(),
            hand_written=hand_written,
            earlier_on_branch=lambda: self._other_work_on_the_branch(after),
        )
        return judge(self._policy, comparison, policy_tree=self._disk)

    def _other_work_on_the_branch(self, after: Tree) -> list[FileChange]:
        """What its commits have changed, one that was amended in this turn included, and what is uncommitted."""
        root, repository, baseline = self._project.root, self._project.repository, self._baseline
        if repository is None or baseline.head is None:
            return []
        tips = dict.fromkeys([baseline.start.head, baseline.work.seen.head])
        committed = [change for tip in tips for change in revisions.branch_changes(root, repository, tip)]
        return [*committed, *changes_between(baseline.head, after, baseline.work.seen.stamps)]
