"""The gate's conduct: what it does with each event of one conversation."""

import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from mneme import limits
from mneme.errors import MnemeError
from mneme.gate import before_call, file_rules, guidance, required_runs, staging, wording
from mneme.gate.blame import waits_for_the_end
from mneme.gate.calls import effects_in
from mneme.gate.events import (
    MAIN_AGENT,
    Action,
    CallEnded,
    CallRefused,
    CallStarting,
    CallUnchecked,
    ContextCleared,
    Event,
    Outcome,
    PromptSubmitted,
    TurnEnding,
)
from mneme.gate.marks import in_its_file, marks_of, subtract
from mneme.gate.publishing import judge_publications
from mneme.gate.records import END_OF_TURN
from mneme.gate.resources import Resources
from mneme.gate.state import ConversationState, RunningCall, Told
from mneme.gate.switches import Switches
from mneme.gate.watch import Watch
from mneme.gate.watches import Watches, merged
from mneme.model import COMMAND_PATH, Finding, PolicyChange, Report
from mneme.render import messages
from mneme.workspace.comparison import Occasion
from mneme.workspace.root import relative_to


def handle(state: ConversationState, event: Event, switches: Switches, resources: Resources) -> Outcome:
    """Answer one event, and bring `state` up to date. What cannot be checked is let through, with a notice."""
    watches = Watches(state, event.origin, resources)
    try:
        outcome = _Conduct(state, watches, switches).answer(event)
    except MnemeError as error:
        watches.notices.add(f"calls went unchecked: {error}")
        outcome = Outcome()
    if outcome.action is not Action.DENY:
        watches.publish()
    return replace(outcome, notices=tuple(watches.notices.new))


class _Conduct:
    def __init__(self, state: ConversationState, watches: Watches, switches: Switches) -> None:
        self._state, self._watches, self._switches = state, watches, switches

    def answer(self, event: Event) -> Outcome:
        match event:
            case PromptSubmitted():
                return self._prompt_submitted(event)
            case CallStarting():
                return self._call_starting(event)
            case CallEnded():
                return self._call_ended(event)
            case CallRefused():
                self._call_did_not_run(event.call_id)
            case CallUnchecked():
                self._call_unchecked(event)
            case TurnEnding():
                return self._turn_ending(event)
            case ContextCleared():
                self._forget_what_was_told(event.origin.agent)
        return Outcome()

    def _prompt_submitted(self, event: PromptSubmitted) -> Outcome:
        if not event.sees_files:
            policy = self._watches.unwatched_policy(event.origin.cwd)
            return Outcome(
                message=guidance.for_prompt(policy, event.prompt, (), event.history or "", "") if policy else ""
            )
        still_open = self._begin_turn() if event.begins_turn else Report()
        watch = self._watches.at(event.origin.cwd)
        if watch is None:
            return Outcome()
        self._watches.note_policy_trouble(watch)
        agent = event.origin.agent
        history = self._state.contexts.get(agent, "") if event.history is None else event.history
        paths = tuple(filter(None, (relative_to(watch.root, path) for path in self._state.recent_paths)))
        reminder = messages.reminder(still_open.violations) if still_open.violations else ""
        context = guidance.for_prompt(watch.policy, event.prompt, paths, history, reminder)
        if context and event.history is None:
            self._state.contexts[agent] = f"{history}\n{context}"[-limits.REMEMBERED_CONTEXT_CHARS :]
            _keep_latest(self._state.contexts, limits.REMEMBERED_AGENTS)
        return Outcome(message=context)

    def _begin_turn(self) -> Report:
        state = self._state
        for call_id in list(state.running):
            self._call_did_not_run(call_id)
        self._watches.notices.forget_ended()
        state.turn += 1
        state.holds = {}
        state.switches, state.told_switches = self._switches.positions(), []
        return self._watches.begin_turn()

    def _call_starting(self, event: CallStarting) -> Outcome:
        self._note_background_work(event.has_background_work)
        prediction = event.prediction
        home = self._watches.at(event.origin.cwd)
        if home and event.tool.startswith("mneme_"):
            self._watches.records(home, event.call_id, event.tool).plain("consulted")
        writes = [path for change in prediction.changes for path in (change.path, change.moved_from) if path]
        folders = {*map(os.path.dirname, writes), *(command.cwd for command in prediction.commands if command.cwd)}
        watches = self._watches.around([event.origin.cwd, *map(os.path.realpath, sorted(folders))])
        if watches and not self._state.switches:
            self._state.switches = self._switches.positions()

        reports = {watch: self._judge_call(watch, event, starts_here=watch is home) for watch in watches}
        strict = {watch: report for watch, report in reports.items() if self._watches.is_strict(watch)}
        if refusal := self._refusal(event, strict, home):
            return refusal
        needs_person = merged(strict)
        is_question = bool(needs_person.policy_changes or needs_person.needs_approval)
        for watch, report in strict.items():
            outcome = "approval_asked" if event.can_ask else "approval_unavailable"
            self._watches.records(watch, event.call_id, event.tool).needs_person(outcome, report)
        if is_question and not event.can_ask:
            return Outcome(Action.DENY, wording.nobody_to_ask(needs_person))

        self._let_through(event, reports | strict, home, writes)
        return Outcome(Action.ASK, wording.question(needs_person)) if is_question else Outcome()

    def _judge_call(self, watch: Watch, event: CallStarting, starts_here: bool) -> Report:
        watch.refresh_policy(agent_is_idle=self._watches.activity(watch).opaque_since is None)
        self._watches.note_policy_trouble(watch)
        report = before_call.judge_in_turn(watch, effects_in(watch.root, event.prediction, starts_here))
        self._watches.notices.add_gaps(report)
        if threats := tuple(self._switches.threatened_by(event.prediction)):
            others = [change for change in report.policy_changes if change.kind != "plugin"]
            return replace(report, policy_changes=(*others, *threats))
        return report

    def _refusal(self, event: CallStarting, reports: dict[Watch, Report], home: Watch | None) -> Outcome | None:
        """Refuse a violation, or a commit or push that holds one. What it holds to be approved joins `reports`."""
        if violations := merged(reports).violations:
            for watch, report in reports.items():
                self._watches.records(watch, event.call_id, event.tool).blocked(report.violations)
            return Outcome(Action.DENY, messages.blocked(violations))
        for watch, report in reports.items():
            effects = effects_in(watch.root, event.prediction, starts_here=watch is home)
            if not staging.publishes(effects.commands):
                continue
            self._watches.look_at(watch, Occasion.LOOK, event.call_id, event.tool, is_settled=False)
            published = judge_publications(watch, effects)
            if published.violations:
                self._watches.records(watch, event.call_id, event.tool).blocked(published.violations)
                includes_others = any(finding.path not in watch.state.own_files for finding in published.violations)
                return Outcome(Action.DENY, wording.not_publishable(published.violations, includes_others))
            reports[watch] = replace(report, needs_approval=(*report.needs_approval, *published.needs_approval))
        return None

    def _let_through(
        self, event: CallStarting, reports: dict[Watch, Report], home: Watch | None, writes: list[str]
    ) -> None:
        prediction = event.prediction
        call = RunningCall(
            event.tool,
            time.time_ns(),
            is_read_only=prediction.read_only,
            is_opaque=bool(prediction.unevaluated),
            writes=writes,
            reads=[*event.reads, *file_rules.files_shown_by(prediction.commands)],
        )
        self._state.running[event.call_id] = call
        _keep_latest(self._state.running, limits.RUNNING_CALLS)
        recent_paths = dict.fromkeys([*self._state.recent_paths, *writes])
        self._state.recent_paths = list(recent_paths)[-limits.RECENT_PATHS :]
        if event.leaves_work_running and self._state.background_since is None:
            self._state.background_since = call.started

        warned: list[Finding] = []
        for watch, report in reports.items():
            is_strict = self._watches.is_strict(watch)
            self._watches.records(watch, event.call_id, event.tool).not_blocked(report, is_strict, call.is_read_only)
            effects = effects_in(watch.root, prediction, starts_here=watch is home)
            before_call.expect(watch, effects)
            runs = required_runs.runs_among(effects, watch.policy, watch.state)
            if runs and not event.leaves_work_running:
                call.required_runs[watch.root] = runs
            if not is_strict:
                warned += [finding for finding in report.violations if finding.path == COMMAND_PATH]
            elif report.policy_changes or report.needs_approval:
                call.asked_weakenings += report.policy_changes
                call.asked_findings[watch.root] = [in_its_file(finding) for finding in report.needs_approval]
        if warned:
            call.warning = messages.caught(warned)
            self._watches.notices.add(f"warn mode let a command run that breaks a decision. {messages.listing(warned)}")

    def _note_background_work(self, is_running: bool | None) -> None:
        if is_running is False:
            self._state.background_since = None

    def _call_ended(self, event: CallEnded) -> Outcome:
        unseen = RunningCall(event.tool, is_read_only=not event.may_write, is_opaque=event.may_write)
        call = self._state.running.setdefault(event.call_id, unseen)
        try:
            if call.asked_findings:
                self._approve(event.call_id, call)
            reports = {} if call.is_read_only and not call.required_runs else self._look_after(event, call)
        finally:
            del self._state.running[event.call_id]
        agent = event.origin.agent
        if not agent:
            return Outcome()
        news = "" if call.is_read_only else self._news_for(agent, reports)
        return Outcome(message=wording.paragraphs(news, call.warning), guidance=self._file_rules_for(agent, call))

    def _approve(self, call_id: str, call: RunningCall) -> None:
        """The host put the question to a person and the call ran, so they said yes."""
        for watch in self._watches.all():
            watch.guard.approve(call.asked_weakenings)
            if watch.root in call.asked_findings:
                watch.state.approved_findings += call.asked_findings[watch.root]
                self._watches.records(watch, call_id, call.tool).plain("approval_given")
        if any(change.kind == "plugin" for change in call.asked_weakenings):
            self._state.switches = self._switches.positions()

    def _look_after(self, event: CallEnded, call: RunningCall) -> dict[Watch, Report]:
        reports = {}
        is_only_call = len(self._state.running) == 1
        for watch in self._watches.all():
            earlier = dict(watch.state.changed)
            reports[watch] = self._watches.look_at(watch, Occasion.LOOK, event.call_id, event.tool, is_only_call)
            written = {path for path, version in watch.state.changed.items() if earlier.get(path) != version}
            for run in call.required_runs.get(watch.root, ()):
                required_runs.note_run(run, event.succeeded, watch.state, watch.changes, written)
        return reports

    def _news_for(self, agent: str, reports: dict[Watch, Report]) -> str:
        """What this agent has not heard yet. Something that is mended and comes back is news again."""
        unheard = {}
        for watch, report in reports.items():
            told = watch.state.told.setdefault(agent, Told())
            _keep_latest(watch.state.told, limits.REMEMBERED_AGENTS)
            unheard[watch] = Report(
                tuple(subtract(report.violations, told.findings)),
                tuple(subtract(report.needs_approval, told.findings)),
                policy_changes=tuple(change for change in report.policy_changes if change not in told.weakenings),
            )
            told.findings = marks_of([*report.violations, *report.needs_approval])
            told.weakenings = list(report.policy_changes)
        news = merged(unheard)
        switched = self._switches_changed()
        weakenings = [*news.policy_changes, *(change for change in switched if change not in self._state.told_switches)]
        self._state.told_switches = switched
        return wording.paragraphs(
            messages.caught(news.violations) if news.violations else "",
            wording.landed_unapproved(news.needs_approval) if news.needs_approval else "",
            messages.weakened(weakenings) if weakenings else "",
        )

    def _switches_changed(self) -> list[PolicyChange]:
        return list(self._switches.changed_since(self._state.switches)) if self._state.watches else []

    def _file_rules_for(self, agent: str, call: RunningCall) -> str:
        texts = []
        for path in [*call.reads, *call.writes][: limits.RECENT_PATHS]:
            watch = self._watches.existing_at(os.path.dirname(path))
            if watch and os.path.isfile(path) and watch.policy.config.context.max_chars:
                told = watch.state.told.setdefault(agent, Told())
                texts.append(file_rules.untold_rules(watch.policy, relative_to(watch.root, path) or "", told))
        return wording.paragraphs(*texts)

    def _call_did_not_run(self, call_id: str) -> None:
        call = self._state.running.pop(call_id, None)
        if call is None:
            return
        for watch in self._watches.all():
            if watch.root in call.asked_findings:
                self._watches.records(watch, call_id, call.tool).plain("approval_refused")

    def _call_unchecked(self, event: CallUnchecked) -> None:
        if records := self._watches.records_at(event.origin.cwd, event.call_id, event.tool):
            self._watches.notices.add(f"calls went unchecked: {event.reason}. {event.remedy}")
            records.unchecked(event.reason)

    def _turn_ending(self, event: TurnEnding) -> Outcome:
        agent = event.origin.agent
        call_id = f"turn {self._state.turn}"
        # What is due at the end is the main agent's to deliver, since a sub-agent does only a part of the work.
        occasion = Occasion.END if agent == MAIN_AGENT else Occasion.LOOK
        is_settled = not self._state.running
        reports = {w: self._watches.look_at(w, occasion, call_id, END_OF_TURN, is_settled) for w in self._watches.all()}
        self._note_background_work(event.has_background_work)

        strict = merged({watch: report for watch, report in reports.items() if self._watches.is_strict(watch)})
        holds = self._state.holds.get(agent, 0)
        if strict.violations and event.can_hold and holds < limits.HOLDS_PER_TURN:
            self._state.holds[agent] = holds + 1
            return Outcome(Action.HOLD, messages.unfinished(_writes_first(strict.violations)))
        if not event.reports:
            return Outcome()
        if self._state.background_since is None and not event.has_background_work:
            for running_id in list(self._state.running):
                self._call_did_not_run(running_id)
        self._watches.note_storage_trouble()
        return Outcome(report=closing_report(merged(reports), self._switches_changed()))

    def _forget_what_was_told(self, agent: str) -> None:
        self._state.contexts.pop(agent, None)
        for watch in self._state.watches.values():
            watch.told.pop(agent, None)


def closing_report(report: Report, switched: Sequence[PolicyChange] = ()) -> str:
    return wording.paragraphs(
        messages.for_the_user(report.violations, [*report.policy_changes, *switched]),
        wording.awaiting_approval(report.needs_approval) if report.needs_approval else "",
    )


def _writes_first(findings: Iterable[Finding]) -> list[Finding]:
    """A message is capped, and mending a write changes what is owed at the end."""
    return sorted(findings, key=waits_for_the_end)


def _keep_latest(table: dict[str, RunningCall] | dict[str, str] | dict[str, Told], size: int) -> None:
    for key in list(table)[:-size]:
        del table[key]
