"""Whose doing a finding is: this conversation's, another's, a person's, or git's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from mneme.gate.baseline.neighbours import Activity, Neighbours
from mneme.gate.baseline.trees import ctime_of
from mneme.gate.incoming import Incoming
from mneme.gate.marks import Mark, in_its_file, mark_of, marks_of, subtract, subtract_moved
from mneme.gate.state import FileVersion, WatchState
from mneme.model import FileChange, Finding, Report, Severity
from mneme.rules import kind_named


def waits_for_the_end(item: Finding | Mark) -> bool:
    return kind_named(mark_of(item).kind).waits_for_the_end


def _all_findings(report: Report) -> list[Finding]:
    return list(report.findings)


class Blame:
    def __init__(self, state: WatchState, neighbours: Neighbours) -> None:
        self._state, self._neighbours = state, neighbours

    def is_unseen(self, root: str, path: str) -> bool:
        """Whether a changed file has been written since the last look."""
        seen = self._state.changed.get(path)
        return seen is None or seen.ctime != ctime_of(f"{root}/{path}")

    def note_authors(
        self, root: str, changes: Sequence[FileChange], own: Activity, incoming: Incoming | None, head: str | None
    ) -> None:
        """Settle who wrote each file that has changed since the last look."""
        state = self._state
        unseen = [change for change in changes if self.is_unseen(root, change.path)]
        from_git = incoming.explained(head, unseen, with_reverts=True) if incoming else set()
        for change in unseen:
            ctime = ctime_of(f"{root}/{change.path}")
            by_other = self._neighbours.wrote(change.path, ctime, own)
            state.changed[change.path] = FileVersion(ctime, by_other)
            if change.path in from_git and change.path not in state.flagged:
                state.own_files.discard(change.path)
            elif not by_other and change.path not in from_git:
                state.own_files.add(change.path)
                state.has_work_to_settle = True
        state.changed = {change.path: state.changed[change.path] for change in changes}

    def excuse(self, found: Report, reports_from_git: Callable[[set[str]], Iterable[Report]]) -> None:
        """Excuse what is new since the last look, if git brought it or it is an excused finding that has moved."""
        state = self._state
        present = [mark for mark in marks_of(_all_findings(found)) if not waits_for_the_end(mark)]
        vanished = subtract(state.excused, present)
        state.excused = subtract(state.excused, vanished)
        state.mended_excuses += vanished
        new = subtract(present, [*state.excused, *state.open])
        unexplained = subtract_moved(new, vanished)

        known_weakenings = {*state.approved_weakenings, *state.weakenings}
        new_weakenings = [change for change in found.policy_changes if change not in known_weakenings]
        paths = {mark.path for mark in unexplained} | {change.path for change in new_weakenings}
        brought: list[Mark] = []
        for report in reports_from_git(paths) if paths else ():
            brought += subtract(marks_of(_all_findings(report)), brought)
            state.approved_weakenings += [change for change in new_weakenings if change in report.policy_changes]
        brought_elsewhere = subtract(brought, unexplained)
        unexplained = subtract_moved(subtract(unexplained, brought), brought_elsewhere)
        state.excused += subtract(subtract(new, unexplained), state.stashed)

    def unexcused(self, found: Report) -> Report:
        """The report, less what a person or git answers for. A waiver that nobody approved waives nothing."""
        state = self._state
        # The gate's plugin is usually ignored by git, so the conversation watches it directly.
        weakenings = [c for c in found.policy_changes if c not in state.approved_weakenings and c.kind != "plugin"]
        unapproved_waivers = {(change.path, change.decision_id) for change in weakenings if change.kind == "waiver"}
        void = [w for w in found.waived if (w.finding.path, w.finding.decision.id) in unapproved_waivers]

        present = _all_findings(found)
        moved_excuses = subtract(state.excused, present)
        findings = subtract_moved(subtract(present, state.excused), moved_excuses)
        findings += [waived.finding for waived in void]
        return replace(
            with_findings(found, [finding for finding in findings if not self.is_approved(finding)]),
            waived=tuple(waived for waived in found.waived if waived not in void),
            policy_changes=tuple(weakenings),
        )

    def is_approved(self, finding: Finding) -> bool:
        if finding.rule.severity is not Severity.ASK:
            return False
        return in_its_file(finding) in self._state.approved_findings

    def own_share(self, found: Report) -> Report:
        """The report, less also what another conversation answers for."""
        report = self.unexcused(found)
        findings = _all_findings(report)
        new = subtract(findings, self._state.open)
        claimed = [mark for claim in self._neighbours.recent for mark in claim.findings]
        unclaimed = set(subtract(new, claimed))
        others = {finding for finding in new if finding not in unclaimed or not self.is_in_own_work(finding)}
        others -= {finding for finding in others if waits_for_the_end(finding) and self.is_in_own_work(finding)}
        others_weakenings = {change for claim in self._neighbours.recent for change in claim.weakenings}
        weakenings = [c for c in report.policy_changes if c in self._state.weakenings or c not in others_weakenings]
        own = [finding for finding in findings if finding not in others]
        return replace(with_findings(report, own), policy_changes=tuple(weakenings))

    def is_in_own_work(self, finding: Finding) -> bool:
        state = self._state
        seen = state.changed.get(finding.path)
        if seen is None:  # Another file's change has caused it.
            return bool(state.own_files)
        if waits_for_the_end(finding):
            return finding.path in state.own_files
        return not seen.by_other_conversation


def with_findings(report: Report, findings: Sequence[Finding]) -> Report:
    return replace(
        report,
        findings=tuple(findings),
    )
