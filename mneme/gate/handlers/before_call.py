"""Before a call runs: refusing it, asking a person, or letting it through."""

import os
import time
from collections.abc import Sequence
from dataclasses import replace

from mneme import limits
from mneme.check.quoting import withheld
from mneme.gate import required_runs, wording
from mneme.gate.baseline.trees import note_moves
from mneme.gate.blame import with_findings
from mneme.gate.calls import Effects, effects_in, judge_call
from mneme.gate.conversation import Conversation, merged
from mneme.gate.events import Action, CallStarting, CallUnchecked, Outcome
from mneme.gate.incoming import makes_a_stash
from mneme.gate.marks import in_its_file, subtract
from mneme.gate.publishing import staging
from mneme.gate.publishing.verdict import judge_publications
from mneme.gate.state import RunningCall, keep_latest
from mneme.gate.watch import Watch
from mneme.model import COMMAND_PATH, FileChange, Finding, Report
from mneme.render import messages
from mneme.workspace.comparison import Occasion
from mneme.workspace.platforms import native
from mneme.workspace.root import git_top


def call_starting(conversation: Conversation, event: CallStarting) -> Outcome:
    conversation.note_background_work(event.has_background_work)
    effects = _effects_by_project(conversation, event)
    reports = {watch: _judge_call(conversation, watch, event, effects[watch]) for watch in effects}
    strict = [watch for watch in effects if conversation.is_strict(watch)]
    records = {watch: conversation.records(watch, event.call_id, event.tool) for watch in strict}

    if violations := merged({watch: reports[watch] for watch in strict}).violations:
        for watch in strict:
            records[watch].blocked(reports[watch].violations)
        return Outcome(Action.DENY, messages.blocked(violations))

    for watch in strict:
        if not any(map(staging.publishes, effects[watch].commands)):
            continue
        conversation.look_at(watch, Occasion.LOOK, event.call_id, event.tool, is_settled=False)
        published = judge_publications(watch, effects[watch])
        if published.violations:
            records[watch].blocked(published.violations)
            includes_others = any(finding.path not in watch.state.own_files for finding in published.violations)
            return Outcome(Action.DENY, wording.not_publishable(published.violations, includes_others))
        reports[watch] = Report.joined([reports[watch], published])

    for watch in strict:
        records[watch].needs_person("approval_asked" if event.can_ask else "approval_unavailable", reports[watch])
    needs_person = merged({watch: reports[watch] for watch in strict})
    is_question = bool(needs_person.policy_changes or needs_person.needs_approval)
    if is_question and not event.can_ask:
        return Outcome(Action.DENY, wording.nobody_to_ask(needs_person))

    call = _note_running(conversation, event)
    for watch in effects:
        _let_through(conversation, watch, event.call_id, effects[watch], reports[watch])
    if event.leaves_work_running:
        call.required_runs = {}  # Nothing will say how they ended.
    return Outcome(Action.ASK, wording.question(needs_person)) if is_question else Outcome()


def _written_paths(event: CallStarting) -> list[str]:
    return [path for change in event.prediction.changes for path in (change.path, change.moved_from) if path]


def _effects_by_project(conversation: Conversation, event: CallStarting) -> dict[Watch, Effects]:
    """The projects that the call starts in, writes to or runs a command in, each with its part of the prediction."""
    home = conversation.watch_at(event.origin.cwd)
    if home and event.tool.startswith("mneme_"):
        conversation.records(home, event.call_id, event.tool).plain("consulted")
    command_folders = {native.realpath(cwd) for cwd in {c.cwd for c in event.prediction.commands if c.cwd}}
    folders = {*map(os.path.dirname, _written_paths(event)), *command_folders} - {event.origin.cwd}
    watches = [home, *map(conversation.watch_at, sorted(folders))]
    if any(command.words[0] == "git" for command in event.prediction.commands):
        tops = {git_top(folder) for folder in command_folders}
        watches += [watch for watch in conversation.watches() if git_top(watch.root) in tops]
    effects = {w: effects_in(w.project, event.prediction, starts_here=w is home) for w in dict.fromkeys(watches) if w}
    if effects and not conversation.state.switches:
        conversation.state.switches = conversation.switches.positions()
    return effects


def _judge_call(conversation: Conversation, watch: Watch, event: CallStarting, effects: Effects) -> Report:
    """What the call would introduce, less what it only puts back and what a person has approved already."""
    watch.refresh_policy(agent_is_idle=conversation.activity(watch).opaque_since is None)
    conversation.note_policy_trouble(watch)
    report = withheld(judge_call(watch.project, watch.policy, effects), event.prediction, watch.project.disk())
    conversation.notices.add_gaps(report)
    findings = [f for f in report.findings if not watch.blame.is_approved(f)]
    report = with_findings(report, _new_in_this_turn(watch, findings, effects) if findings else [])
    if threats := tuple(conversation.switches.threatened_by(event.prediction)):
        others = [change for change in report.policy_changes if change.kind != "plugin"]
        return replace(report, policy_changes=(*others, *threats))
    return report


def _note_running(conversation: Conversation, event: CallStarting) -> RunningCall:
    state, prediction = conversation.state, event.prediction
    call = RunningCall(
        event.tool,
        time.time_ns(),
        is_read_only=prediction.read_only,
        is_opaque=bool(prediction.unevaluated),
        writes=_written_paths(event),
        reads=[
            *event.reads,
            *(read.target for read in prediction.reads if read.is_shown and os.path.isfile(read.target)),
        ],
    )
    state.running[event.call_id] = call
    keep_latest(state.running, limits.RUNNING_CALLS)
    state.recent_paths = list(dict.fromkeys([*state.recent_paths, *call.writes]))[-limits.RECENT_PATHS :]
    if event.leaves_work_running:
        conversation.note_work_left_running(call)
    return call


def _let_through(conversation: Conversation, watch: Watch, call_id: str, effects: Effects, report: Report) -> None:
    """Note what the look after this call will need to know about one project."""
    call, is_strict = conversation.state.running[call_id], conversation.is_strict(watch)
    conversation.records(watch, call_id, call.tool).not_blocked(report, is_strict, call.is_read_only)
    note_moves(watch.state.moves, effects.changes)
    if is_strict:
        call.passed_writes += [f"{watch.root}/{path}" for path in report.checked]
    if effects.commands and (incoming := watch.incoming):
        incoming.expect(effects.commands)
    if any(map(makes_a_stash, effects.commands)):
        watch.state.stashed += subtract(watch.state.open, watch.state.stashed)
    if runs := required_runs.runs_among(effects, watch.policy, watch.state):
        call.required_runs[watch.root] = runs
    if is_strict and (report.policy_changes or report.needs_approval):
        call.asked_weakenings += report.policy_changes
        call.asked_findings[watch.root] = [in_its_file(finding) for finding in report.needs_approval]
    # In warn mode the look finds what was written, but nothing of a command is left for it to find.
    if forbidden := [finding for finding in report.violations if finding.path == COMMAND_PATH]:
        call.warning = wording.paragraphs(call.warning, messages.caught(forbidden))
        conversation.notices.add(f"warn mode let a command run that breaks a decision. {messages.listing(forbidden)}")


def call_unchecked(conversation: Conversation, event: CallUnchecked) -> None:
    if records := conversation.records_at(event.origin.cwd, event.call_id, event.tool):
        conversation.notices.add(f"calls went unchecked: {event.reason}. {event.remedy}")
        records.unchecked(event.reason)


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
        remaining |= {in_its_file(finding) for finding in report.findings}
    return [finding for finding in findings if finding.path == COMMAND_PATH or in_its_file(finding) in remaining]


def _orders(changes: Sequence[FileChange]) -> list[Sequence[FileChange]]:
    """The branches of a condition give one path several versions, and a tree holds only the last."""
    has_branches = len({change.path for change in changes}) < len(changes)
    return [changes, changes[::-1]] if has_branches else [changes]
