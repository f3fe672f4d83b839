"""Keeping one conversation's baseline in step with a working tree."""

import time
from collections.abc import Iterable

from mneme import limits
from mneme.decisions.corpus import Corpus
from mneme.errors import MnemeError
from mneme.gate.baseline.authors import Activity
from mneme.gate.baseline.following import Step
from mneme.gate.baseline.head_moves import reflog_length
from mneme.gate.baseline.neighbours import Neighbours
from mneme.gate.baseline.snapshot import ctime_of, list_working_tree, take_snapshot, watched_paths
from mneme.gate.baseline.trees import Baseline, Baselines
from mneme.gate.baseline.work import Work, digest_of
from mneme.gate.events import MAIN_AGENT
from mneme.gate.project import Project
from mneme.gate.state import Author, WatchState, Written, keep_latest
from mneme.model import final_contents
from mneme.workspace import files


class Tracker:
    def __init__(self, project: Project, state: WatchState, saved: Baselines) -> None:
        self._project, self._state, self._saved = project, state, saved

    def begin_turn(self, policy: Corpus, work: Work) -> Baseline:
        state = self._state
        state.turn_began = time.time_ns()
        state.written_in_turn = {}
        baseline = self.start(policy, work)
        if state.first_tips is None and (repository := self._project.repository):
            tips = repository.lines("rev-parse", "--branches", "--tags")[: limits.FIRST_TIPS]
            state.first_tips = sorted({*tips, *filter(None, [work.seen.head])})
        return baseline

    def start(self, policy: Corpus, work: Work) -> Baseline:
        """Take the tree as it is. One whose repository git cannot read is guarded as a plain folder, for this turn."""
        project = self._project
        try:
            self._state.git_failure = project.git_failure = ""
            listing = list_working_tree(project.root, project.repository)
        except MnemeError as error:
            self._state.git_failure = project.git_failure = str(error)
            listing = list_working_tree(project.root, None)
        work.seen = take_snapshot(project.root, listing, watched_paths(policy), work.seen)
        if repository := project.repository:
            work.seen.ignored = repository.ignored_now()
            work.reflog_length = reflog_length(repository)
            work.is_merging = bool(project.other_sides())
        return self._saved.save_start(work)

    def may_be_behind_at(self, baseline: Baseline, paths: Iterable[str]) -> bool:
        """Whether someone may have changed one of these files since the last look. Git is not asked."""
        uncommitted = baseline.work.seen.stamps
        since = self._state.turn_began - limits.FILE_CLOCK_LAG_NANOSECONDS

        def may_have_changed(path: str) -> bool:
            full = f"{self._project.root}/{path}"
            return files.stamp(full) != uncommitted[path] if path in uncommitted else ctime_of(full) >= since

        return any(map(may_have_changed, paths))

    def catch_up(
        self, baseline: Baseline, policy: Corpus, activity: Activity, neighbours: Neighbours, claims_unsure: bool
    ) -> Step:
        """Give each change since the last look to its author. The baseline follows all but the agent's."""
        project, repository = self._project, self._project.repository
        listing = list_working_tree(project.root, repository)
        step = Step(project, baseline, listing, reflog_length(repository) if repository else 0)
        if claims_unsure:
            step.claimed = step.work.claim_unsure()
        if not step.has_news:
            return step
        if self._state.was_clean and not step.claimed:
            step.work.since_clean = {}
        # A merge that has stopped at a conflict has written files that no commit has.
        step.work.is_merging = bool(project.other_sides())
        has_stopped_merge = step.work.is_merging and not baseline.work.is_merging

        def author_of(path: str) -> Author:
            if path in activity.predicted:
                return Author.AGENT
            if activity.unnamed_writes is Author.OTHERS:
                return Author.OTHERS
            ctime = ctime_of(f"{project.root}/{path}")
            if not activity.may_have_written_at(ctime) or neighbours.wrote(path, ctime):
                return Author.OTHERS
            return Author.UNSURE if has_stopped_merge else activity.unnamed_writes

        step.follow(policy, author_of, activity.is_in_a_call, self._state.turn_began)
        self._saved.save(baseline.start, step.work)
        return step

    def note_written(self, step: Step, agent: str) -> None:
        state, disk = self._state, self._project.disk()
        written = {path: disk.read(path) for path in step.claimed} | final_contents([*step.own, *step.taken_back])
        if not written:
            return
        for path, content in written.items():
            state.written[path] = Written(ctime_of(f"{disk.root}/{path}"), digest_of(content))
        keep_latest(state.written, limits.REMEMBERED_WRITES)
        state.was_clean = False
        for name in {agent or MAIN_AGENT, MAIN_AGENT}:
            state.written_in_turn.setdefault(name, set()).update(written)
