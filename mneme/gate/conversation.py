"""One conversation for the length of one event: its state, and a watch over each project that it works in."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from mneme import limits
from mneme.decisions.config import MODES
from mneme.decisions.corpus import Corpus
from mneme.errors import MnemeError
from mneme.gate.approval.approvals import Request
from mneme.gate.approval.obstacles import Obstacle, by_name, report_of
from mneme.gate.baseline.authors import Activity
from mneme.gate.baseline.policy_guard import policy_on_disk
from mneme.gate.events import Origin
from mneme.gate.notices import Notices
from mneme.gate.project import Project
from mneme.gate.state import ConversationState, RunningCall, WatchState, keep_latest
from mneme.gate.storage.journal import journal_path
from mneme.gate.storage.records import Records
from mneme.gate.storage.resources import Resources
from mneme.gate.switches import Switches
from mneme.gate.watch import Look, Watch
from mneme.model import Finding, PolicyChange, Report
from mneme.render import messages
from mneme.workspace.comparison import Occasion
from mneme.workspace.platforms import native
from mneme.workspace.root import find_root


class Conversation:
    def __init__(self, state: ConversationState, origin: Origin, switches: Switches, resources: Resources) -> None:
        self.state, self.switches = state, switches
        self._origin, self._resources = origin, resources
        self.name, self.agent = origin.conversation, origin.agent
        self._opened: dict[str, Watch] = {}
        self.notices = Notices(state, origin.cwd)

    def _project(self, root: str) -> Project:
        return self._resources.projects.get(root, lambda: Project(root))

    def _open(self, root: str) -> Watch:
        if root not in self._opened:
            project, state = self._project(root), self.state.watches[root]
            project.git_failure = state.git_failure
            on_disk = policy_on_disk(project, self._resources)
            self._opened[root] = Watch(project, on_disk, state, self._resources, self.name, self.notices)
        return self._opened[root]

    def watch_at(self, folder: str, is_publishing: bool = False) -> Watch | None:
        """The watch over the project that holds a folder, begun now if need be. None outside a governed project.

        For a commit or a push it is enough that git holds decisions: they may be an inner project's, or just removed.
        """
        root = find_root(folder)
        if root is None:
            return None
        if root not in self.state.watches:
            if self.unwatched_policy(root) is None and not (is_publishing and self._publishes_decisions(root)):
                return None
            keep_latest(self.state.watches, limits.WATCHED_PROJECTS - 1)
            self.state.watches[root] = WatchState()
        watch = self._open(root)
        if not watch.state.snapshot:
            watch.begin_turn()
        return watch

    def _publishes_decisions(self, root: str) -> bool:
        project = self._project(root)
        return project.had_decisions() or project.holds_projects()

    def existing_watch_at(self, folder: str) -> Watch | None:
        root = find_root(folder)
        return self._open(root) if root and root in self.state.watches else None

    def watches(self) -> list[Watch]:
        self.state.watches = {root: state for root, state in self.state.watches.items() if os.path.isdir(root)}
        return [self._open(root) for root, state in self.state.watches.items() if state.snapshot]

    def mode(self, watch: Watch) -> str:
        return self._mode_under(watch.policy)

    def _mode_under(self, policy: Corpus) -> str:
        chosen = self._origin.mode.strip().lower()
        if chosen and chosen not in MODES:
            self.notices.add(f"MNEME_HOOK_MODE is {chosen!r}, which is ignored. Set it to strict or warn.")
        return chosen if chosen in MODES else policy.config.mode

    def enforces(self, watch: Watch, subject: Finding | PolicyChange) -> bool:
        """A person's own rules hold in warn mode too, and that mode does not excuse the change that switches it on."""
        if self.mode(watch) == "strict" and not self._is_in_a_lenient_project(watch, subject):
            return True
        if isinstance(subject, Finding):
            return subject.decision.is_personal
        return subject.is_personal or (subject.kind == "configuration" and not self._origin.mode.strip())

    def _is_in_a_lenient_project(self, watch: Watch, subject: Finding | PolicyChange) -> bool:
        """A repository that only holds projects has no mode of its own."""
        if watch.policy.governs or not isinstance(subject, Finding):
            return False
        inner = self.unwatched_policy(native.join(watch.root, subject.path))
        return inner is not None and self._mode_under(inner) == "warn"

    def activity(self, watch: Watch) -> Activity:
        return Activity.of(watch.root, self.state.running.values(), self.state.background_since)

    def catch_up(self, watch: Watch, claims_unsure: bool = False) -> None:
        watch.catch_up(self.activity(watch), self.agent, claims_unsure)

    def catch_up_if_possible(self, watch: Watch) -> None:
        """Before a turn begins, which finds out afresh whether git can read the repository."""
        with suppress(MnemeError):
            self.catch_up(watch)

    def doubts(self) -> list[str]:
        return [line for state in self.state.watches.values() for line in state.doubts]

    def take_doubts(self) -> str:
        """For the model, once."""
        doubts = self.doubts()
        for state in self.state.watches.values():
            state.doubts = []
        return messages.perhaps_own(doubts) if doubts else ""

    def note_sent(self, agent: str, context: str) -> None:
        if context:
            sent = self.state.contexts.pop(agent, "")
            self.state.contexts[agent] = f"{sent}\n{context}"[-limits.REMEMBERED_CONTEXT_CHARS :]
            keep_latest(self.state.contexts, limits.REMEMBERED_AGENTS)

    def note_work_left_running(self, call: RunningCall) -> None:
        if self.state.background_since is None:
            self.state.background_since = call.started

    def note_background_work(self, is_running: bool | None) -> None:
        if is_running is False:
            self.state.background_since = None

    def switches_changed(self) -> list[PolicyChange]:
        return list(self.switches.changed_since(self.state.switches)) if self.state.watches else []

    def look_at(self, watch: Watch, occasion: Occasion, call_id: str, tool: str) -> Look:
        """Look at a watch that has caught up, and journal what is new."""
        was_weakened = watch.state.weakenings
        look = watch.look(occasion)
        self.notices.add_gaps(look.whole)
        self.note_policy_trouble(watch)
        standing = report_of(look.obstacles)
        named = by_name(standing.findings)
        new = [finding for name, finding in named.items() if name not in watch.state.journalled]
        watch.state.journalled = {*named}
        weakenings = [change for change in standing.policy_changes if change not in was_weakened]
        self.records(watch, call_id, tool).found_afterwards(new, weakenings, self.mode(watch) == "strict")
        return look

    def request(self, watch: Watch, obstacles: Sequence[Obstacle], shown: Report, is_listed: bool = True) -> str:
        """List obstacles for `mneme allow`. Returns the request's id, or "" if it could not be saved."""
        request = Request.of(watch.root, obstacles, shown, is_listed)
        try:
            watch.approvals.add(request)
        except MnemeError as error:
            self.notices.add(str(error))
            return ""
        return request.id

    def publish(self) -> None:
        for watch in self._opened.values():
            watch.publish(self.activity(watch))

    def records(self, watch: Watch, call_id: str, tool: str) -> Records:
        return Records(self._resources.recorder, watch.project, f"{self.name}:{call_id}", tool)

    def unwatched_policy(self, folder: str) -> Corpus | None:
        """The policy on the disk, if the folder is in a governed project."""
        root = find_root(folder)
        corpus = policy_on_disk(self._project(root), self._resources).corpus if root else None
        return corpus if corpus and corpus.governs else None

    def records_at(self, folder: str, call_id: str, tool: str) -> Records | None:
        policy = self.unwatched_policy(folder)
        if policy is None:
            return None
        project = self._project(policy.root)
        return Records(self._resources.recorder, project, f"{self.name}:{call_id}", tool)

    def note_policy_trouble(self, watch: Watch) -> None:
        if watch.state.git_failure:
            self.notices.add(f"calls were checked as in a folder with no git: {watch.state.git_failure}")
        self.notices.add_policy_errors(watch.guard.on_disk.corpus.errors)

    def note_storage_trouble(self) -> None:
        recorder, store = self._resources.recorder, self._resources.store
        recorder.flush(limits.JOURNAL_FLUSH_SECONDS)
        for path in (journal_path(watch.project) for watch in self._opened.values()):
            if cause := recorder.failures.get(path):
                self.notices.add(f"calls were checked, but {path} could not be written ({cause}). Free or mend it.")
        if store.failure and self._opened:
            self.notices.add(
                f"this conversation could not be saved in {store.folder} ({store.failure}), so the agent may not be "
                "held to its earlier work. Free or mend that folder, or set MNEME_STATE_DIR to another."
            )


def merged(reports: Mapping[Watch, Report]) -> Report:
    """Several projects' findings as one report. An inner project's may be seen from the outer one too."""

    def once_each(findings: Iterable[tuple[Watch, Finding]]) -> tuple[Finding, ...]:
        by_place = {
            (native.join(watch.root, finding.path), finding.rule, finding.key, finding.line, finding.column): finding
            for watch, finding in findings
        }
        return tuple(by_place.values())

    return Report(
        once_each((watch, finding) for watch, report in reports.items() for finding in report.findings),
        policy_changes=tuple(dict.fromkeys(c for report in reports.values() for c in report.policy_changes)),
    )
