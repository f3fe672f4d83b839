"""One conversation's watch over one project: the baseline, the policy in force, and what the agent has to mend."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from mneme import limits
from mneme.check.branch import can_move
from mneme.check.moved.moves import Moves
from mneme.check.owed import with_new_waivers
from mneme.decisions.corpus import Corpus
from mneme.errors import MnemeError
from mneme.gate.approval import obstacles, renames
from mneme.gate.approval.approvals import Approvals
from mneme.gate.approval.obstacles import Obstacle
from mneme.gate.baseline.authors import Activity
from mneme.gate.baseline.following import Step
from mneme.gate.baseline.judging import WorkJudge
from mneme.gate.baseline.neighbours import Claim, Neighbours
from mneme.gate.baseline.policy_guard import PolicyGuard
from mneme.gate.baseline.saved_policy import LoadedPolicy
from mneme.gate.baseline.tracker import Tracker
from mneme.gate.baseline.trees import Baseline, Baselines
from mneme.gate.baseline.work import Work
from mneme.gate.duties import required_runs
from mneme.gate.events import MAIN_AGENT
from mneme.gate.notices import Notices
from mneme.gate.project import Project
from mneme.gate.state import Author, WatchState, keep_latest
from mneme.gate.storage.journal import digest
from mneme.gate.storage.resources import Resources
from mneme.model import FileChange, Finding, PolicyChange, Report
from mneme.render import questions
from mneme.workspace.comparison import Occasion
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.tree import Tree


class Look(NamedTuple):
    obstacles: list[Obstacle]
    whole: Report  # With the notes, the gaps, and what is approved.

    @property
    def report(self) -> Report:
        """What the agent is to be told."""
        standing = obstacles.report_of(self.obstacles)
        return replace(standing, findings=(*standing.findings, *self.whole.notes))


class _Judged(NamedTuple):
    """The agent's work, and all that it introduces."""

    inputs: object
    changes: list[FileChange]
    report: Report


class Watch:
    """It lives for one event. All that must last is in `state`."""

    def __init__(
        self,
        project: Project,
        on_disk: LoadedPolicy,
        state: WatchState,
        resources: Resources,
        conversation: str,
        notices: Notices,
    ) -> None:
        self.project, self.root, self.state = project, project.root, state
        self._resources, self._conversation, self._notices = resources, conversation, notices
        saved_in = resources.store.conversation_folder(conversation)
        self._baselines = Baselines(project, state, resources, saved_in)
        self._tracker = Tracker(project, state, self._baselines)
        self.guard = PolicyGuard(state, on_disk, resources, saved_in, self._moves)
        self.approvals = Approvals(project)
        self.changes: list[FileChange] = []  # The agent's work, as of the last look in this event.
        self.new_commits: list[str] = []  # Those that this event has found the agent to have made.

    @property
    def policy(self) -> Corpus:
        return self.guard.in_force

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self._resources.store, self.root, self._conversation, self.state.turn_began)

    @property
    def baseline(self) -> Baseline:
        if baseline := self._baselines.load():
            return baseline
        self._notices.add(
            "what was saved of the agent's work is lost, so what it has done until now is not held against it. "
            "Commits and pushes are judged all the same. Run `mneme check` to see where things stand."
        )
        return self._tracker.start(self.policy, Work())

    @property
    def judge(self) -> WorkJudge:
        return WorkJudge(self.project, self.policy, self.baseline)

    # Following the working tree

    def begin_turn(self) -> None:
        """Take the policy as it is. Committed work with no open finding becomes part of the baseline."""
        self.guard.reset()
        self.state.approved_for_the_turn = set()
        self.state.waiting_for_a_person = set()
        is_first = not self.state.snapshot
        work = Work() if is_first else self.baseline.work.copy()
        is_settled = not work.originals or not self._has_open_findings()
        work.keep_only(work.seen.stamps if is_settled else work.originals)
        work.unsure = {}
        self._tracker.begin_turn(self.policy, work)
        if is_first and (earlier := self.neighbours.latest):
            required_runs.take_over(earlier.untested, self.state, self.project.disk(), work.seen.stamps)

    def _has_open_findings(self) -> bool:
        found = Report(self._judged(Occasion.LOOK).report.findings)
        return bool(self.unapproved(found, self.project.disk(), self.policy))

    def may_be_behind_at(self, paths: Sequence[str]) -> bool:
        return self._tracker.may_be_behind_at(self.baseline, paths)

    def catch_up(self, activity: Activity, agent: str, claims_unsure: bool = False) -> None:
        """Bring the baseline, and the policy in force, up to date with what others have done."""
        earlier = self.baseline
        step = self._tracker.catch_up(earlier, self.policy, activity, self.neighbours, claims_unsure)
        self._tracker.note_written(step, agent)
        self.new_commits += [commit for commit in step.work.commits if commit not in earlier.work.commits]
        if step.unsure:
            found = WorkJudge(self.project, self.policy, earlier).since_last_look(step.unsure)
            self.state.doubts += questions.listing(found.violations).splitlines()
        if self.guard.has_changed and self._is_policy_others_doing(step, activity):
            self._accept_persons_policy()

    # The policy in force

    def _moves(self) -> Moves:
        """Since HEAD as it was when the turn began."""
        disk, repository = self.project.disk(), self.project.repository
        if repository is None:
            return Moves(self.baseline.tree, disk)
        head = GitTree.of_commit(self.root, repository, self.baseline.start.head)
        return Moves(head, disk, earlier_on_branch=self.project.branch_changes)

    def refresh_policy(self, activity: Activity) -> None:
        """Between calls, while nothing of the agent's runs, whoever changes the policy is a person."""
        if self.guard.has_changed:
            if activity.opaque_since is None:
                self._accept_persons_policy()
            self.guard.follow_disk()

    def _is_policy_others_doing(self, step: Step, activity: Activity) -> bool:
        """Reverting an ADR is a way to weaken it, so a revert counts as the agent's."""
        paths = [*activity.predicted, *(change.path for change in (*step.own, *step.unsure))]
        if activity.reverts or any(map(self.policy.depends_on, paths)):
            return False
        # Some of a policy's files are ones that git does not show.
        has_moved = step.head_moves is not None and step.head_moves.has_brought_files
        return has_moved or (activity.unnamed_writes is Author.OTHERS and not activity.writes_elsewhere)

    def _accept_persons_policy(self) -> None:
        others = self.neighbours.live
        if all(claim.activity.unnamed_writes is Author.OTHERS for claim in others):
            by_other_agents = {loss for claim in others for loss in claim.weakenings}
            self.guard.approve(loss for loss in self.guard.losses_since_last_seen() if loss not in by_other_agents)

    # What the agent has to answer for

    def look(self, occasion: Occasion) -> Look:
        """What the agent's work introduces, less what a person has approved. The watch must have caught up."""
        losses = self._unapproved_losses()
        judged = self._judged(occasion)
        self.changes = judged.changes
        report = Report.joined([Report(policy_changes=tuple(losses)), obstacles.to_publish(judged.report)])
        if occasion is Occasion.END:
            owed = required_runs.owed(self.policy, self.state, self.changes).findings
            report = Report.joined([report, with_new_waivers(owed, self.baseline.tree, self.project.disk())])

        standing = self.unapproved(report, self.project.disk(), self.guard.on_disk.corpus)
        self.state.weakenings = list(obstacles.report_of(standing).policy_changes)
        is_read_in_full = all(gap.harmless or gap.lacks_reader for gap in report.unevaluated)
        self.state.was_clean = is_read_in_full and not any(map(can_move, obstacles.report_of(standing).findings))
        return Look(standing, report)

    def _unapproved_losses(self) -> list[PolicyChange]:
        guard, disk = self.guard, self.project.disk()
        guard.approve(loss for claim in self.neighbours.recent for loss in claim.approved_weakenings)
        losses = guard.follow_disk()
        guard.approve(
            loss for loss in losses if self.approvals.has(obstacles.seal_of(loss, disk, guard.on_disk.corpus))
        )
        others = {loss for claim in self.neighbours.recent for loss in claim.weakenings} - {*self.state.weakenings}
        return [loss for loss in (guard.follow_disk() if losses else ()) if loss not in others]

    def unapproved(self, report: Report, tree: Tree, policy: Corpus) -> list[Obstacle]:
        """A report's obstacles that no person has approved. A waiver that nobody approved waives nothing."""
        if renamed := renames.approved_under_old_names(report, tree, policy, self.state.written, self.approvals):
            self.keep_approval(renamed)
        waivers = [change for change in report.policy_changes if change.kind == "waiver"]
        void = {(c.path, c.decision_id) for c in waivers if not self.approvals.has(obstacles.seal_of(c, tree, policy))}
        unwaived = [each.finding for each in report.waived if (each.finding.path, each.finding.decision.id) in void]
        found = obstacles.in_tree(replace(report, findings=(*report.findings, *unwaived)), tree, policy)
        if covered := [each.seal for each in found if self.is_approved_for_the_turn(each.subject)]:
            self.keep_approval(covered)
        return [each for each in found if not self.approvals.has(each.seal)]

    def note_refused(self, found: Sequence[Obstacle], turn: int) -> list[int]:
        """The turn in which each was first held against the agent. In a later one, a person has had their say."""
        turns = [self.state.refused.setdefault(obstacle.seal, turn) for obstacle in found]
        keep_latest(self.state.refused, max(len(found), limits.REMEMBERED_REFUSALS))
        return turns

    def is_approved_for_the_turn(self, subject: object) -> bool:
        return isinstance(subject, Finding) and digest(subject.identity) in self.state.approved_for_the_turn

    def keep_approval(self, seals: Sequence[str], request: str = "") -> bool:
        try:
            self.approvals.give(seals, request)
        except MnemeError as error:
            self._notices.add(str(error))
            return False
        return True

    def _judged(self, occasion: Occasion) -> _Judged:
        judge = self.judge
        inputs = (self.state.work, self.state.policy, self.project.other_sides())

        def compute() -> _Judged:
            changes = judge.changes()
            return _Judged(inputs, changes, judge.report(changes, occasion))

        def is_current(judged: _Judged) -> bool:
            return judged.inputs == inputs and not any(gap.fault for gap in judged.report.unevaluated)

        return self._resources.reports.get((self._conversation, self.root, occasion), compute, is_current)

    def publish(self, activity: Activity) -> None:
        state = self.state
        paths = state.written_in_turn.get(MAIN_AGENT, set()) & state.written.keys()
        written = {path: state.written[path].ctime for path in sorted(paths)}
        untested = required_runs.unfinished(self.policy, state)
        self.neighbours.publish(Claim(activity, written, state.weakenings, state.approved_weakenings, untested))
