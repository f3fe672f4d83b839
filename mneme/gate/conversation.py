"""One conversation for the length of one event: its state, and a watch over each project that it works in."""

import os
from collections.abc import Iterable, Mapping

from mneme import limits
from mneme.decisions.config import MODES
from mneme.decisions.corpus import Corpus
from mneme.gate.baseline.neighbours import Activity
from mneme.gate.baseline.policy_guard import policy_on_disk
from mneme.gate.events import Origin
from mneme.gate.marks import subtract
from mneme.gate.notices import Notices
from mneme.gate.project import Project
from mneme.gate.state import ConversationState, RunningCall, WatchState
from mneme.gate.storage.journal import journal_path
from mneme.gate.storage.records import Records
from mneme.gate.storage.resources import Resources
from mneme.gate.switches import Switches
from mneme.gate.watch import Watch
from mneme.model import Finding, PolicyChange, Report
from mneme.workspace.comparison import Occasion
from mneme.workspace.platforms import native
from mneme.workspace.root import find_root, relative_to


class Conversation:
    def __init__(self, state: ConversationState, origin: Origin, switches: Switches, resources: Resources) -> None:
        self.state, self.switches = state, switches
        self._origin, self._resources = origin, resources
        self._opened: dict[str, Watch] = {}
        self.notices = Notices(state, origin.cwd)

    def _project(self, root: str) -> Project:
        return self._resources.projects.get(root, lambda: Project(root))

    def _open(self, root: str) -> Watch:
        if root not in self._opened:
            project, state = self._project(root), self.state.watches[root]
            project.git_failure = state.git_failure
            on_disk = policy_on_disk(project, self._resources)
            self._opened[root] = Watch(project, on_disk, state, self._resources, self._origin.conversation)
        return self._opened[root]

    def watch_at(self, folder: str) -> Watch | None:
        """The watch over the project that holds a folder, begun now if need be. None outside a governed project."""
        root = find_root(folder)
        if root is None:
            return None
        if root not in self.state.watches:
            if self.unwatched_policy(root) is None:
                return None
            if len(self.state.watches) >= limits.WATCHED_PROJECTS:
                self._drop_one()
            self.state.watches[root] = WatchState()
        watch = self._open(root)
        if not watch.state.baseline:
            watch.begin_turn()
        return watch

    def _drop_one(self) -> None:
        """Let the oldest watch go, and rather one with nothing open."""
        watches = self.state.watches
        del watches[min(watches, key=lambda root: (bool(watches[root].open), watches[root].turn_began))]

    def existing_watch_at(self, folder: str) -> Watch | None:
        root = find_root(folder)
        return self._open(root) if root and root in self.state.watches else None

    def watches(self) -> list[Watch]:
        self.state.watches = {root: state for root, state in self.state.watches.items() if os.path.isdir(root)}
        return [self._open(root) for root, state in self.state.watches.items() if state.baseline]

    def begin_turn(self) -> Report:
        """What is still open from earlier turns."""
        return merged({watch: watch.begin_turn() for watch in self.watches()})

    def mode(self, watch: Watch) -> str:
        chosen = self._origin.mode.strip().lower()
        if chosen and chosen not in MODES:
            self.notices.add(f"MNEME_HOOK_MODE is {chosen!r}, which is ignored. Set it to strict or warn.")
        return chosen if chosen in MODES else watch.policy.config.mode

    def is_strict(self, watch: Watch) -> bool:
        return self.mode(watch) == "strict"

    def activity(self, watch: Watch) -> Activity:
        calls = self.state.running.values()
        predicted = (relative_to(watch.root, path) for call in calls for path in call.writes)
        latest_start = max((call.started for call in calls), default=0)
        starts = [call.started for call in calls if call.is_opaque]
        if self.state.background_since is not None:
            starts.append(self.state.background_since)
        return Activity(sorted(filter(None, predicted)), latest_start, min(starts, default=None))

    def note_work_left_running(self, call: RunningCall) -> None:
        if self.state.background_since is None:
            self.state.background_since = call.started

    def note_background_work(self, is_running: bool | None) -> None:
        if is_running is False:
            self.state.background_since = None

    def switches_changed(self) -> list[PolicyChange]:
        return list(self.switches.changed_since(self.state.switches)) if self.state.watches else []

    def look_at(self, watch: Watch, occasion: Occasion, call_id: str, tool: str, is_settled: bool) -> Report:
        """Look at a working tree, and journal what is new. `is_settled` says that no other call is under way."""
        was_open, was_weakened = watch.state.open, watch.state.weakenings
        report = watch.look(occasion, self.activity(watch), is_settled)
        self.notices.add_gaps(report)
        self.note_policy_trouble(watch)
        findings = subtract(report.findings, was_open)
        weakenings = [change for change in report.policy_changes if change not in was_weakened]
        self.records(watch, call_id, tool).found_afterwards(findings, weakenings, self.is_strict(watch))
        return report

    def publish(self) -> None:
        for watch in self._opened.values():
            watch.publish(self.activity(watch))

    def records(self, watch: Watch, call_id: str, tool: str) -> Records:
        return Records(self._resources.recorder, watch.project, f"{self._origin.conversation}:{call_id}", tool)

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
        return Records(self._resources.recorder, project, f"{self._origin.conversation}:{call_id}", tool)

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
                f"this conversation could not be saved in {store.folder} ({store.failure}), so its open findings "
                "may be lost. Free or mend that folder, or set MNEME_STATE_DIR to another."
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
