"""What one project has to say about a call that has not run yet."""

from collections.abc import Sequence
from dataclasses import replace

from mneme.gate.baseline import note_moves
from mneme.gate.blame import with_findings
from mneme.gate.calls import Effects, judge_call
from mneme.gate.marks import in_its_file
from mneme.gate.watch import Watch
from mneme.model import COMMAND_PATH, FileChange, Finding, Report


def judge_in_turn(watch: Watch, effects: Effects) -> Report:
    """What the call would introduce, less what it only puts back and what a person has approved already."""
    report = judge_call(watch.project, watch.policy, effects)
    findings = [f for f in (*report.violations, *report.needs_approval) if not watch.blame.is_approved(f)]
    if findings:
        findings = _new_in_this_turn(watch, findings, effects)
    weakenings = tuple(change for change in report.policy_changes if change not in watch.state.approved_weakenings)
    return replace(with_findings(report, findings), policy_changes=weakenings)


def expect(watch: Watch, effects: Effects) -> None:
    """Learn from a call that is about to run where the next look's changes will come from."""
    note_moves(watch.state.moves, effects.changes)
    if effects.commands and (incoming := watch.incoming):
        incoming.expect(effects.commands)


def _new_in_this_turn(watch: Watch, findings: list[Finding], effects: Effects) -> list[Finding]:
    """Putting back what was there when the turn began, in its old place or a new one, introduces nothing."""
    paths = {finding.path for finding in findings}
    involved = [change for change in effects.changes if change.path in paths or change.moved_from in paths]
    at_start = watch.baseline.tree.read_many([change.old_path for change in involved])
    are_as_they_began = all(at_start.get(change.old_path) == change.before for change in involved)
    if not involved or (are_as_they_began and not watch.state.has_edited_old_files):
        return findings

    remaining = set()
    for changes in _orders(effects.changes):
        report = watch.blame.unexcused(watch.judge_since_baseline(changes, effects.hand_written))
        remaining |= {in_its_file(finding) for finding in (*report.violations, *report.needs_approval)}
    return [finding for finding in findings if finding.path == COMMAND_PATH or in_its_file(finding) in remaining]


def _orders(changes: Sequence[FileChange]) -> list[Sequence[FileChange]]:
    """The branches of a condition give one path several versions, and a tree holds only the last."""
    has_branches = len({change.path for change in changes}) < len(changes)
    return [changes, changes[::-1]] if has_branches else [changes]
