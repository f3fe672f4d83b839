"""One conversation's watch over one project: what has changed since the turn began, and what is open."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from mneme.check.judge import judge
from mneme.decisions.corpus import Corpus
from mneme.errors import MnemeError
from mneme.gate import required_runs
from mneme.gate.baseline.neighbours import Activity, Claim, Neighbours
from mneme.gate.baseline.policy_guard import PolicyGuard
from mneme.gate.baseline.saved_policy import LoadedPolicy
from mneme.gate.baseline.snapshot import Listing, Snapshot, keep, list_working_tree, take_snapshot
from mneme.gate.baseline.trees import Baseline, ctime_of, following_moves, note_moves, plain_moves, watched_paths
from mneme.gate.blame import Blame, waits_for_the_end
from mneme.gate.incoming import Incoming
from mneme.gate.marks import marks_of, subtract
from mneme.gate.project import Project
from mneme.gate.state import FileVersion, WatchState
from mneme.gate.storage import store
from mneme.gate.storage.resources import Resources
from mneme.model import FileChange, Report, final_contents
from mneme.rules import kind_named
from mneme.workspace.comparison import Comparison, Occasion, changes_between
from mneme.workspace.git import revisions
from mneme.workspace.tree import Tree


class _Judged(NamedTuple):
    """The changes since the baseline and all that they introduce, whoever made them."""

    inputs: object
    changes: list[FileChange]
    report: Report


class Watch:
    """It lives for one event. All that must last is in `state`."""

    def __init__(
        self, project: Project, on_disk: LoadedPolicy, state: WatchState, resources: Resources, conversation: str
    ) -> None:
        self.project, self.root, self.state = project, project.root, state
        self._resources, self._conversation = resources, conversation
        self._saved_in = resources.store.conversation_folder(conversation)
        self.guard = PolicyGuard(state, on_disk, resources, self._saved_in)
        self.changes: list[FileChange] = []  # As of the last look in this event.

    @property
    def policy(self) -> Corpus:
        return self.guard.in_force

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self._resources.store, self.root, self._conversation, self.state.turn_began)

    @property
    def baseline(self) -> Baseline:
        def restore() -> Baseline:
            snapshot = store.decode(self._resources.store.read(f"{self._saved_in}/{self.state.baseline}"), Snapshot)
            if snapshot is None:
                self.state.baseline = ""
                raise MnemeError("the saved start of this turn is lost", "Run `mneme check` to see where things stand.")
            return Baseline(self.root, self.project.repository, snapshot)

        return self._resources.baselines.get((self.root, self.state.baseline, self.state.git_failure), restore)

    @property
    def incoming(self) -> Incoming | None:
        repository = self.project.repository
        if repository is None:
            return None
        return Incoming(self.root, repository, self.baseline, self.state.turn_began, self.state.git)

    @property
    def blame(self) -> Blame:
        return Blame(self.state, self.neighbours)

    def begin_turn(self) -> Report:
        """Take the tree and the policy as they are, since a person may have changed either. Open findings stay."""
        state = self.state
        earlier = self._earlier_baseline()
        self.guard.reset()
        snapshot = self._take_snapshot(earlier.snapshot if earlier else Snapshot())
        if earlier:
            snapshot.carried = {path: keep(earlier.tree.read(path)) for path in self._to_carry(snapshot)}
        self._save_baseline(snapshot)

        state.turn_began = time.time_ns()
        state.flagged &= snapshot.carried.keys()
        state.own_files &= snapshot.carried.keys() & self._unsettled_files()
        state.mended_excuses = []
        state.moves = {}
        state.passed_runs = required_runs.only_for(state.passed_runs, snapshot.carried.keys())
        if incoming := self.incoming:
            incoming.settle(snapshot.head)

        found = self._judge_working_tree(Listing(snapshot.head, snapshot.stamps), Occasion.LOOK)
        self.guard.approve(found.policy_changes)
        state.excused = marks_of(subtract(found.findings, state.open))
        state.open = [mark for mark in state.open if mark.path in snapshot.carried or not waits_for_the_end(mark)]
        state.changed = {change.path: FileVersion(ctime_of(f"{self.root}/{change.path}")) for change in self.changes}
        report = self.blame.own_share(found)
        self._note_open(report, snapshot.head, Occasion.LOOK)
        return report

    def _earlier_baseline(self) -> Baseline | None:
        try:
            return self.baseline if self.state.baseline else None
        except MnemeError:
            return None

    def _take_snapshot(self, earlier: Snapshot) -> Snapshot:
        """A project whose repository git cannot read is guarded as a plain folder, for this turn."""
        is_watched = watched_paths(self.policy)
        try:
            self.state.git_failure = self.project.git_failure = ""
            return take_snapshot(self.root, self.project.repository, is_watched, earlier)
        except MnemeError as error:
            self.state.git_failure = self.project.git_failure = str(error)
            return take_snapshot(self.root, None, is_watched, earlier)

    def _to_carry(self, snapshot: Snapshot) -> set[str]:
        """The files that keep their older baseline, so that what the agent left in them still counts as new."""
        unsettled, repository = self._unsettled_files(), self.project.repository
        uncommitted = (self.state.flagged | unsettled) & snapshot.stamps.keys()
        # A person who has since committed a file, or changed branch, answers for that file.
        taken_over = repository.changed_between(self.state.head, snapshot.head) if repository and unsettled else []
        return uncommitted | unsettled.difference(taken_over)

    def _unsettled_files(self) -> set[str]:
        """Those with an open finding and, after an interrupted turn, those that may still call for something."""
        paths = {mark.path for mark in self.state.open}
        has_end_rules = any(kind_named(rule.kind).waits_for_the_end for _, rule in self.policy.rules)
        return paths | self.state.own_files if self.state.has_work_to_settle and has_end_rules else paths

    def _save_baseline(self, snapshot: Snapshot) -> None:
        data = store.encode(snapshot)
        self.state.baseline = store.id_of(data)
        path = f"{self._saved_in}/{self.state.baseline}"
        if not self._resources.store.has(path):
            self._resources.store.write(path, data)
        key = (self.root, self.state.baseline, self.state.git_failure)
        self._resources.baselines.get(key, lambda: Baseline(self.root, self.project.repository, snapshot))

    def refresh_policy(self, agent_is_idle: bool) -> None:
        """Between calls, while nothing of any agent's runs, whoever changes the policy is a person."""
        if not self.guard.has_changed:
            return
        others = self.neighbours.live
        if agent_is_idle and all(claim.activity.opaque_since is None for claim in others):
            by_other_agents = {loss for claim in others for loss in claim.weakenings}
            self.guard.approve(loss for loss in self.guard.losses_since_last_seen() if loss not in by_other_agents)
        self.guard.follow_disk()

    def look(self, occasion: Occasion, activity: Activity, is_settled: bool) -> Report:
        """Compare the working tree with the baseline, and return what this conversation has to answer for."""
        listing = list_working_tree(self.root, self.project.repository)
        incoming = self.incoming
        if self.guard.has_changed:
            self._approve_what_git_brought(listing, incoming)
        self.guard.approve(loss for claim in self.neighbours.recent for loss in claim.approved_weakenings)
        losses = self.guard.follow_disk()

        found = self._judge_working_tree(listing, occasion)
        blame = self.blame
        blame.note_authors(self.root, self.changes, activity, incoming, listing.head)
        if incoming:
            blame.excuse(found, lambda paths: map(self.judge, incoming.comparisons(listing.head, paths)))
            if is_settled:
                incoming.settle(listing.head)
        else:
            blame.excuse(found, lambda _: ())
        if occasion is Occasion.END:
            owed = required_runs.owed(self.policy, self.state, self.changes)
            found = Report.joined([found, owed])

        report = blame.own_share(replace(found, policy_changes=(*losses, *found.policy_changes)))
        self._note_open(report, listing.head, occasion)
        return report

    def _approve_what_git_brought(self, listing: Listing, incoming: Incoming | None) -> None:
        if incoming is None:
            return
        paths = set(filter(self.policy.is_policy_file, self.baseline.touched(listing)))
        changes = changes_between(self.baseline.tree, self.project.disk(), paths)
        edited = [change for change in changes if self.blame.is_unseen(self.root, change.path)]
        # A revert is left out, since reverting an ADR is a way to weaken it.
        explained = incoming.explained(listing.head, edited, with_reverts=False)
        went_back = not edited and listing.head != self.state.git.seen_head
        if went_back or (edited and len(explained) == len(edited)):
            self.guard.approve(self.guard.losses_since_last_seen())

    def _judge_working_tree(self, listing: Listing, occasion: Occasion) -> Report:
        state = self.state
        inputs = (state.baseline, state.policy, listing, dict(state.moves), self.project.other_sides())

        def compute() -> _Judged:
            disk = self.project.disk()
            changes = self.baseline.changes(disk, listing, self.policy, state.turn_began)
            note_moves(state.moves, plain_moves(changes))
            comparison = self.comparison(self.baseline.tree, disk, changes, occasion)
            return _Judged(inputs, changes, self.judge(comparison))

        def is_current(judged: _Judged) -> bool:
            return judged.inputs == inputs and not any(gap.fault for gap in judged.report.unevaluated)

        judged = self._resources.reports.get((self._conversation, self.root, occasion), compute, is_current)
        self.changes = judged.changes
        return judged.report

    def comparison(
        self,
        before: Tree,
        after: Tree,
        changes: Sequence[FileChange],
        occasion: Occasion,
        pending: Sequence[FileChange] = (),
    ) -> Comparison:
        """`pending` are the changes of a call that has not run, of which only the moves are taken."""
        moves = dict(self.state.moves)
        note_moves(moves, pending)
        return Comparison(
            before,
            after,
            following_moves(changes, moves),
            occasion,
            committed=self.baseline.head,
            inherited=self.project.other_sides(),
            earlier_on_branch=lambda: self._earlier_work(after),
        )

    def _earlier_work(self, after: Tree) -> list[FileChange]:
        """What the branch had changed when the turn began: in its commits, and in files that `after` still has so."""
        repository, committed = self.project.repository, self.baseline.head
        if repository is None or committed is None:
            return []
        snapshot = self.baseline.snapshot
        uncommitted = changes_between(committed, after, snapshot.stamps)
        return [*revisions.branch_changes(self.root, repository, snapshot.head), *uncommitted]

    def judge(self, comparison: Comparison) -> Report:
        return judge(self.policy, comparison, policy_tree=self.project.disk())

    def judge_since_baseline(self, pending: Sequence[FileChange], hand_written: frozenset[str]) -> Report:
        """What the turn would have introduced, if these changes landed on top of the last look's."""
        written = final_contents(pending)
        after = self.project.disk().with_pending(written)
        changes = changes_between(self.baseline.tree, after, {*self.state.changed, *written})
        comparison = self.comparison(self.baseline.tree, after, changes, Occasion.CALL, pending)
        return self.judge(replace(comparison, hand_written=hand_written))

    def _note_open(self, report: Report, head: str | None, occasion: Occasion) -> None:
        state = self.state
        not_judged = [] if occasion is Occasion.END else list(filter(waits_for_the_end, state.open))
        state.open = [*marks_of(report.violations), *marks_of(report.needs_approval), *not_judged]
        state.flagged |= {mark.path for mark in state.open if not waits_for_the_end(mark)}
        if occasion is Occasion.END:
            state.has_work_to_settle = False
        state.weakenings = list(report.policy_changes)
        state.head = head
        state.has_edited_old_files = any(change.before is not None for change in self.changes)

    def publish(self, activity: Activity) -> None:
        state = self.state
        own_versions = {path: state.changed[path] for path in state.own_files if path in state.changed}
        written = {path: seen.ctime for path, seen in own_versions.items() if not seen.by_other_conversation}
        claim = Claim(
            activity, written, state.open, state.weakenings, state.approved_weakenings, state.approved_findings
        )
        self.neighbours.publish(claim)
