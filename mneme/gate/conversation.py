"""The gate's conduct over one conversation: before and after each call, and at each end of a turn."""

import os
import re
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from mneme import limits
from mneme.decisions.config import MODES
from mneme.decisions.corpus import Corpus
from mneme.gate import calls, guidance
from mneme.gate.installation import Installation
from mneme.gate.journal import Recorder
from mneme.gate.ledger import Call, Ledger
from mneme.gate.news import News
from mneme.gate.project import Project, Projects
from mneme.gate.watch import Watch
from mneme.model import COMMAND_PATH, Finding, PolicyChange, Report
from mneme.predict.prediction import Prediction
from mneme.render import context, messages

_MOST_IN_FLIGHT, _MOST_RECENT_PATHS = 64, 10


class Directive(NamedTuple):
    action: Literal["block", "approve"]
    message: str


@dataclass
class _Running:
    prediction_was_whole: bool
    read_only: bool
    asked: list[PolicyChange] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)


class Conversation:
    """Sub-agents share their parent's."""

    def __init__(self, projects: Projects, recorder: Recorder, installation: Installation, mode: str = "") -> None:
        self.notices: list[str] = []  # For the user. The host takes them, and shows each once.
        self.watches: dict[str, Watch] = {}
        self.has_background_work = False
        self._projects, self._ledger, self._installation = projects, Ledger(recorder), installation
        self._chosen_mode = mode.strip().lower()
        self._installed = installation.state()
        self._running: dict[str, _Running] = {}
        self._told: dict[str, News] = {}
        self._recent_paths: list[str] = []

    def governing(self, path: str) -> Project | None:
        project = self._projects.owning(path)
        return project if project and (project.root in self.watches or project.corpus.governs) else None

    def _watch(self, path: str) -> Watch | None:
        if (project := self.governing(path)) and project.root not in self.watches:
            if len(self.watches) >= limits.PROJECTS:
                del self.watches[next(iter(self.watches))]
            self.watches[project.root] = Watch(project)
        return self.watches[project.root] if project else None

    def mode(self, policy: Corpus) -> str:
        chosen = self._chosen_mode
        if chosen and chosen not in MODES:
            self.notices.append(f"MNEME_HOOK_MODE is {chosen!r}, which is ignored. Set it to strict or warn.")
        return chosen if chosen in MODES else policy.config.mode

    @property
    def findings(self) -> list[Finding]:
        """Those open at the last look. An inner project's may be seen from the outer one too."""
        by_place = {
            (os.path.join(root, finding.path), finding.decision.id, finding.rule, finding.line, finding.column): finding
            for root, watch in self.watches.items()
            for finding in watch.report.violations
        }
        return list(by_place.values())

    @property
    def weakenings(self) -> list[PolicyChange]:
        own = self._installation.changed_since(self._installed) if self.watches else []
        return [*(change for watch in self.watches.values() for change in watch.report.policy_changes), *own]

    def begin_turn(self, cwd: str) -> None:
        self._running.clear()
        self._installed = self._installation.state()
        for root, watch in list(self.watches.items()):
            if os.path.isdir(root):
                watch.begin_turn()
            else:
                del self.watches[root]
        self._watch(cwd)

    def guidance_for(self, prompt: str, cwd: str, history: str) -> str:
        if (project := self.governing(cwd)) is None:
            return ""
        corpus = self.watches[project.root].policy if project.root in self.watches else project.corpus
        self._note_errors(project)
        paths = tuple(os.path.relpath(path, project.root) for path in self._recent_paths)
        decisions = (entry.decision for entry in guidance.relevant(corpus, prompt, paths))
        reminder = messages.reminder(self.findings) if self.findings else ""
        return context.render(decisions, corpus.config.context.max_chars, history, reminder)

    def _note_errors(self, project: Project) -> None:
        if project.git_failure:
            self.notices.append(f"calls were checked as in a folder with no git: {project.git_failure}")
        for problem in project.corpus.errors[:5]:
            self.notices.append(f"a part of the policy does not load, so calls were not checked against it. {problem}")

    def before_call(self, call: Call, prediction: Prediction) -> Directive | None:
        running = _Running(not prediction.unevaluated, prediction.read_only)
        home = self._watch(call.cwd)
        if home and call.tool.startswith("mneme_"):
            self._ledger.consulted(home.project, call)
        places = [path for change in prediction.changes for path in (change.path, change.moved_from) if path]
        folders = {*map(os.path.dirname, places), *(c.cwd for c in prediction.commands if c.cwd)} - {call.cwd}
        watches = [w for w in dict.fromkeys([home, *(self._watch(os.path.realpath(f)) for f in sorted(folders))]) if w]
        idle = not self.has_background_work and all(other.prediction_was_whole for other in self._running.values())
        broken: list[Finding] = []
        unmended: list[Finding] = []
        for watch in watches:
            report, still_open = self._foresee(watch, prediction, idle, is_home=watch is home)
            if strict := self.mode(watch.policy) == "strict":
                broken += report.violations
                unmended += still_open
                running.asked += report.policy_changes
            else:
                running.warnings += (finding for finding in report.violations if finding.path == COMMAND_PATH)
            refused = replace(report, violations=(*report.violations, *still_open))
            self._ledger.foreseen(watch.project, call, refused, strict, prediction.read_only)
        if broken or unmended:
            message = messages.blocked(list(dict.fromkeys(broken))) if broken else messages.not_publishable(unmended)
            return Directive("block", message)
        self._running = {**dict(list(self._running.items())[-_MOST_IN_FLIGHT:]), call.id: running}
        self._recent_paths = list(dict.fromkeys([*self._recent_paths, *places]))[-_MOST_RECENT_PATHS:]
        return Directive("approve", messages.approval(dict.fromkeys(running.asked))) if running.asked else None

    def _foresee(self, watch: Watch, prediction: Prediction, idle: bool, is_home: bool) -> tuple[Report, list[Finding]]:
        """The call's own report and, if it commits or pushes, what would still be open."""
        corpus = watch.refresh_policy(idle)
        self._note_errors(watch.project)
        share = calls.effects_in(watch.project.root, prediction, is_home)
        watch.expect(share.changes, share.commands)
        report = calls.judge_call(watch.project, corpus, share)
        own = [change for change in report.policy_changes if change.kind != "plugin"]
        threats = list(self._installation.threatened_by(prediction))
        violations = watch.new_this_turn(report.violations, share.changes) if report.violations else []
        report = replace(
            report,
            violations=tuple(violations),
            policy_changes=tuple([*own, *threats] if threats else report.policy_changes),
        )
        self._note_faults(report)
        return report, _unpublishable(watch, share)

    def _note_faults(self, report: Report) -> None:
        for gap in [gap for gap in report.unevaluated if gap.fault][:5]:
            self.notices.append(
                f"{gap.path or 'a call'} went unchecked: {gap.reason}. Run `mneme check` to see where things stand."
            )
        self.notices += [f"a part of the policy does not load. {problem}" for problem in report.errors[:5]]

    def after_call(self, call: Call, may_write: bool) -> str:
        """What the model is to be told in the call's result. `may_write` is for a call that was not seen to start."""
        running = self._running.pop(call.id, None) or _Running(False, not may_write)
        if running.asked:  # It ran, so a person said yes.
            for watch in self.watches.values():
                watch.approve(running.asked)
            if any(change.kind == "plugin" for change in running.asked):
                self._installed = self._installation.state()
        if not running.read_only:
            self.look(call)
        if running.warnings:
            self.notices.append(
                f"warn mode let a command run that breaks a decision. {messages.listing(running.warnings)}"
            )
        if not call.agent:
            return ""
        self._told = dict(list(self._told.items())[-_MOST_IN_FLIGHT:])
        new, lost = self._told.setdefault(call.agent, News()).among(self.findings, self.weakenings)
        new += running.warnings
        return "\n\n".join([messages.caught(new)] * bool(new) + [messages.weakened(lost)] * bool(lost))

    def look(self, call: Call) -> None:
        for watch in self.watches.values():
            if not os.path.isdir(watch.project.root):
                watch.report = Report()
                continue
            report = watch.look(agent_is_idle=not self._running)
            self._note_faults(report)
            self._note_errors(watch.project)
            self._ledger.seen(watch.project, call, report, strict=self.mode(watch.policy) == "strict")

    def holding_message(self, call: Call) -> str:
        """Why the turn must go on, or ""."""
        self.look(call)
        held = [
            f for watch in self.watches.values() if self.mode(watch.policy) == "strict" for f in watch.report.violations
        ]
        return messages.unfinished(held) if held else ""

    def closing_message(self, call: Call) -> str:
        self.look(call)
        self.notices += filter(None, (self._ledger.failure(watch.project) for watch in self.watches.values()))
        return messages.for_the_user(self.findings, self.weakenings)

    def pass_unchecked(self, call: Call, reason: str, remedy: str) -> None:
        if project := self.governing(call.cwd):
            self.notices.append(f"calls went unchecked: {reason}. {remedy}")
            self._ledger.unchecked(project, call, reason)


def _unpublishable(watch: Watch, share: calls.Effects) -> list[Finding]:
    """The findings that a `git commit` or `git push` among these commands would leave open, or take along."""
    git = {words[1]: words[2:] for words, *_ in share.commands if words[0] == "git" and words[1:]}
    if not git.keys() & {"commit", "push"}:
        return []
    watch.look(agent_is_idle=False)
    restages = git.keys() & {"add", "rm", "reset", "restore"} or any(
        re.fullmatch(r"-[a-z]*a[a-z]*|--all|--|[^ ]*[/.]\w*", word) for word in git.get("commit", ())
    )
    return list(watch.open_after(share.changes) or (() if restages else watch.open_in_git(staged="commit" in git)))
