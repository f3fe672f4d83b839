"""One conversation's watch over one project: the baseline, the policy in force, and what the agent has to mend."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from mneme import limits
from mneme.check.branch import can_move
from mneme.check.judge import judge
from mneme.check.moved.moves import Moves
from mneme.decisions.corpus import Corpus
from mneme.errors import MnemeError
from mneme.gate import required_runs
from mneme.gate.approval import obstacles
from mneme.gate.approval.approvals import Approvals
from mneme.gate.approval.obstacles import Obstacle
from mneme.gate.baseline.authors import Activity
from mneme.gate.baseline.following import Step
from mneme.gate.baseline.head_moves import reflog_length
from mneme.gate.baseline.neighbours import Claim, Neighbours
from mneme.gate.baseline.policy_guard import PolicyGuard
from mneme.gate.baseline.saved_policy import LoadedPolicy
from mneme.gate.baseline.snapshot import ctime_of, list_working_tree, take_snapshot, watched_paths
from mneme.gate.baseline.trees import Baseline, Baselines
from mneme.gate.baseline.work import Work, digest_of
from mneme.gate.events import MAIN_AGENT
from mneme.gate.notices import Notices
from mneme.gate.project import Project
from mneme.gate.state import Author, WatchState, Written, keep_latest
from mneme.gate.storage.journal import digest
from mneme.gate.storage.resources import Resources
from mneme.model import FileChange, Finding, PolicyChange, Report, final_contents
from mneme.render import questions
from mneme.workspace import files
from mneme.workspace.comparison import Comparison, Occasion, changes_between
from mneme.workspace.git import revisions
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
        return self._start(Work())

    # Following the working tree

    def begin_turn(self) -> None:
        """Take the policy as it is. Work that is committed and has no finding becomes part of the baseline."""
        state = self.state
        self.guard.reset()
        earlier = self.baseline.work if state.snapshot else Work()
        work = earlier.copy()
        is_settled = not work.originals or not self._judged(Occasion.LOOK).report.findings
        work.keep_only(work.seen.stamps if is_settled else work.originals)
        state.turn_began = time.time_ns()
        state.written_in_turn, state.approved_for_the_turn = {}, set()
        self._start(work)
        if state.first_tips is None and (repository := self.project.repository):
            tips = repository.lines("rev-parse", "--branches", "--tags")[: limits.FIRST_TIPS]
            state.first_tips = sorted({*tips, *filter(None, [work.seen.head])})

    def _start(self, work: Work) -> Baseline:
        """A project whose repository git cannot read is guarded as a plain folder, for this turn."""
        try:
            self.state.git_failure = self.project.git_failure = ""
            listing = list_working_tree(self.root, self.project.repository)
        except MnemeError as error:
            self.state.git_failure = self.project.git_failure = str(error)
            listing = list_working_tree(self.root, None)
        work.seen = take_snapshot(self.root, listing, watched_paths(self.policy), work.seen)
        if repository := self.project.repository:
            work.seen.ignored = repository.ignored_now()
            work.reflog_length = reflog_length(repository)
            work.is_merging = bool(self.project.other_sides())
        return self._baselines.save_start(work)

    def may_be_behind_at(self, paths: Sequence[str]) -> bool:
        """Whether someone may have changed one of these files since the last look. Git is not asked."""
        seen = self.baseline.work.seen.stamps
        stamps = {path: files.stamp(f"{self.root}/{path}") for path in paths}
        since = self.state.turn_began - limits.FILE_CLOCK_LAG_NANOSECONDS
        return any(
            stamp != seen[path] if path in seen else stamp and stamp[0] >= since for path, stamp in stamps.items()
        )

    def catch_up(self, activity: Activity, agent: str, claims_unsure: bool = False) -> None:
        """Give each change since the last look to its author. The baseline follows all but the agent's."""
        baseline, repository = self.baseline, self.project.repository
        listing = list_working_tree(self.root, repository)
        step = Step(self.project, baseline, listing, reflog_length(repository) if repository else 0)
        claimed = step.work.claim_unsure() if claims_unsure else []
        if claimed or listing != baseline.work.seen.listing or step.work.reflog_length != baseline.work.reflog_length:
            self._take(step, activity, agent, claimed)
        if self.guard.has_changed and self._is_policy_others_doing(step, activity):
            self._accept_persons_policy()

    def _take(self, step: Step, activity: Activity, agent: str, claimed: list[str]) -> None:
        state, earlier = self.state, self.baseline
        if state.was_clean and not claimed:
            step.work.since_clean = {}
        # A merge that has stopped at a conflict has written files that no commit has.
        step.work.is_merging = bool(self.project.other_sides())
        has_stopped_merge = step.work.is_merging and not earlier.work.is_merging

        def author_of(path: str) -> Author:
            author = self._author_of(path, activity)
            is_unnamed = path not in activity.predicted
            return Author.UNSURE if author is Author.AGENT and is_unnamed and has_stopped_merge else author

        step.follow(self.policy, author_of, activity.opaque_since is not None, state.turn_began)
        self._baselines.save(earlier.start, step.work)
        self.new_commits += [commit for commit in step.work.commits if commit not in earlier.work.commits]

        disk = self.project.disk()
        written = {path: disk.read(path) for path in claimed} | final_contents([*step.own, *step.taken_back])
        for path, content in written.items():
            state.written[path] = Written(ctime_of(f"{self.root}/{path}"), digest_of(content))
        keep_latest(state.written, limits.REMEMBERED_WRITES)
        if written:
            state.was_clean = False
            for name in {agent or MAIN_AGENT, MAIN_AGENT}:
                state.written_in_turn.setdefault(name, set()).update(written)
        if step.unsure:
            found = self.judge(self._comparison(earlier.seen, disk, step.unsure, Occasion.LOOK)).violations
            state.doubts += questions.listing(found).splitlines()

    def _author_of(self, path: str, activity: Activity) -> Author:
        if path in activity.predicted:
            return Author.AGENT
        if activity.unnamed_writes is Author.OTHERS:
            return Author.OTHERS
        ctime = ctime_of(f"{self.root}/{path}")
        if not activity.may_have_written_at(ctime) or self.neighbours.wrote(path, ctime):
            return Author.OTHERS
        return activity.unnamed_writes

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
            report = Report.joined([report, required_runs.owed(self.policy, self.state, self.changes)])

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
        waivers = [change for change in report.policy_changes if change.kind == "waiver"]
        void = {(c.path, c.decision_id) for c in waivers if not self.approvals.has(obstacles.seal_of(c, tree, policy))}
        unwaived = [each.finding for each in report.waived if (each.finding.path, each.finding.decision.id) in void]
        found = obstacles.in_tree(replace(report, findings=(*report.findings, *unwaived)), tree, policy)
        if covered := [each.seal for each in found if self.is_approved_for_the_turn(each.subject)]:
            self.keep_approval(covered)
        return [each for each in found if not self.approvals.has(each.seal)]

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
        state, baseline = self.state, self.baseline
        inputs = (state.work, state.policy, self.project.other_sides())

        def compute() -> _Judged:
            disk = self.project.disk()
            changes = changes_between(baseline.tree, disk, baseline.work.originals)
            report = self.judge(self._comparison(baseline.tree, disk, changes, occasion))
            return _Judged(inputs, changes, self._without_what_only_moved(report, disk))

        def is_current(judged: _Judged) -> bool:
            return judged.inputs == inputs and not any(gap.fault for gap in judged.report.unevaluated)

        return self._resources.reports.get((self._conversation, self.root, occasion), compute, is_current)

    def _without_what_only_moved(self, report: Report, disk: Tree) -> Report:
        """As on a branch, code can move in one step and be rewritten in the next."""
        baseline = self.baseline
        if baseline.work.since_clean == baseline.work.originals or not any(map(can_move, report.findings)):
            return report
        changes = changes_between(baseline.last_clean, disk, baseline.work.since_clean)
        recent = self.judge(self._comparison(baseline.last_clean, disk, changes, Occasion.LOOK))
        broken = {(finding.rule, finding.path) for finding in recent.findings}
        findings = [f for f in report.findings if not can_move(f) or (f.rule, f.path) in broken]
        return replace(report, findings=tuple(findings))

    def judge_with(self, pending: Sequence[FileChange], hand_written: frozenset[str]) -> Report:
        """What the agent's work would introduce, if these changes landed on top of it."""
        baseline, disk, written = self.baseline, self.project.disk(), final_contents(pending)
        others = {path: disk.read(path) for path in written if path not in baseline.work.originals}
        before, after = baseline.tree.with_pending(others), disk.with_pending(written)
        changes = changes_between(before, after, {*baseline.work.originals, *written})
        return self.judge(replace(self._comparison(before, after, changes, Occasion.CALL), hand_written=hand_written))

    def judge(self, comparison: Comparison) -> Report:
        return judge(self.policy, comparison, policy_tree=self.project.disk())

    def _comparison(self, before: Tree, after: Tree, changes: Sequence[FileChange], occasion: Occasion) -> Comparison:
        return Comparison(
            before,
            after,
            changes,
            occasion,
            committed=self.baseline.head,
            inherited=self.project.other_sides(),
            earlier_on_branch=lambda: self._other_work_on_the_branch(after),
        )

    def _other_work_on_the_branch(self, after: Tree) -> list[FileChange]:
        """What its commits have changed, one that was amended in this turn included, and what is uncommitted."""
        repository, baseline = self.project.repository, self.baseline
        if repository is None or baseline.head is None:
            return []
        tips = dict.fromkeys([baseline.start.head, baseline.work.seen.head])
        committed = [change for tip in tips for change in revisions.branch_changes(self.root, repository, tip)]
        return [*committed, *changes_between(baseline.head, after, baseline.work.seen.stamps)]

    def publish(self, activity: Activity) -> None:
        state = self.state
        paths = state.written_in_turn.get(MAIN_AGENT, set()) & state.written.keys()
        written = {path: state.written[path].ctime for path in sorted(paths)}
        self.neighbours.publish(Claim(activity, written, state.weakenings, state.approved_weakenings))
