"""Before a call: what is refused, what is put to a person, and what is noted for the look afterwards."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from mneme import limits
from mneme.check.quoting import withheld
from mneme.check.scope import index_of
from mneme.errors import MnemeError
from mneme.gate.approval import obstacles
from mneme.gate.approval.asking import Asking, allow_command
from mneme.gate.baseline import authors
from mneme.gate.calls import Effects, effects_in, judge_call
from mneme.gate.conversation import Conversation, merged
from mneme.gate.duties import before, guides, required_runs
from mneme.gate.events import Action, CallStarting, CallUnchecked, Outcome
from mneme.gate.originals import with_originals
from mneme.gate.publishing.rehearsal import publishes, pushes_from_a_new_checkout
from mneme.gate.publishing.submodules import with_submodule_pushes
from mneme.gate.publishing.verdict import Verdict, judge_publications
from mneme.gate.state import RunningCall, keep_latest
from mneme.gate.watch import Watch
from mneme.model import FileChange, Finding, Report
from mneme.model.report import COMMIT_PATH
from mneme.render import messages, questions
from mneme.render.phrases import paragraphs
from mneme.rules import kind_named
from mneme.workspace.git.command import GitCommand
from mneme.workspace.platforms import native
from mneme.workspace.root import find_root, git_top

_NOTHING_PUBLISHED = Verdict([], Report())


class _Part(NamedTuple):
    """What a call would do in one project, and what that would introduce."""

    watch: Watch
    effects: Effects
    report: Report


def call_starting(conversation: Conversation, event: CallStarting, take_lock: Callable[[], None]) -> Outcome:
    conversation.note_background_work(event.has_background_work)
    event = replace(event, prediction=with_submodule_pushes(event.prediction))
    parts = [
        _Part(watch, effects, _judge_call(conversation, watch, event, effects))
        for watch, effects in _effects_by_project(conversation, event).items()
    ]
    if event.caveat and any(part.watch.policy.rules for part in parts):
        conversation.notices.add(event.caveat, name=event.caveat)
    if refusal := _refusal_of_violations(conversation, event, parts):
        return refusal

    take_lock()
    _catch_up(conversation, event, parts)
    published = {part.watch: _with_duties(_judge_publications(conversation, part), part) for part in parts}
    asking = Asking(conversation, event)
    for watch, effects, report in parts:
        verdict = published[watch]
        waived = [*report.waived, *verdict.whole.waived]
        asking.add(watch, obstacles.in_call(report, effects.changes), verdict.obstacles, waived)
    if refusal := asking.refusal():
        return refusal
    is_elsewhere = pushes_from_a_new_checkout(event.prediction.commands)
    unknown = [watch for watch, verdict in published.items() if is_elsewhere or not verdict.is_known]
    if any(conversation.mode(watch) == "strict" and watch.policy.rules for watch in unknown):
        return Outcome(Action.DENY, messages.PUSH_BY_ITSELF)

    outcome, consents = asking.question()
    if outcome.action is Action.DENY:
        return outcome
    call = _note_running(conversation, event)
    call.consents = consents
    for part in parts:
        _let_through(conversation, part, event, published[part.watch])
    return outcome


def _written_paths(event: CallStarting) -> list[str]:
    """The files that the call names, whether or not their new content is known."""
    changed = [path for change in event.prediction.changes for path in (change.path, change.moved_from) if path]
    return list(dict.fromkeys([*changed, *(gap.path for gap in event.prediction.unevaluated if gap.path)]))


def _effects_by_project(conversation: Conversation, event: CallStarting) -> dict[Watch, Effects]:
    """The projects that the call starts in, writes to or runs a command in, each with its part of the prediction."""
    commands = event.prediction.commands
    for command in filter(publishes, commands):
        folder = native.realpath(command.cwd or event.origin.cwd)
        conversation.watch_at(folder, is_publishing=True)
        conversation.watch_at(git_top(folder) or folder, is_publishing=True)  # It takes the whole repository along.
    home = conversation.watch_at(event.origin.cwd)
    if home and event.tool.startswith("mneme_"):
        conversation.records(home, event.call_id, event.tool).plain("consulted")
    command_folders = {native.realpath(cwd) for cwd in {command.cwd for command in commands if command.cwd}}
    folders = {*map(os.path.dirname, _written_paths(event)), *command_folders} - {event.origin.cwd}
    folders |= _folders_that_guard_reads(conversation, event, home)
    watches = [home, *map(conversation.watch_at, sorted(folders))]
    if any(GitCommand.parse(command.words) for command in commands):
        tops = {git_top(folder) for folder in command_folders}
        watches += [watch for watch in conversation.watches() if git_top(watch.root) in tops]
    effects = {w: effects_in(w.project, event.prediction, starts_here=w is home) for w in dict.fromkeys(watches) if w}
    if effects and not conversation.state.switches:
        conversation.state.switches = conversation.switches.positions()
    return effects


def _folders_that_guard_reads(conversation: Conversation, event: CallStarting, home: Watch | None) -> set[str]:
    """Reading in another project begins a watch over it only if it has a rule about reading."""
    roots = {find_root(path) for read in event.prediction.reads for path in (read.named, read.target)}
    policies = (conversation.unwatched_policy(root) for root in roots if root and not (home and root == home.root))
    return {policy.root for policy in policies if policy and index_of(policy).read_rules}


def _judge_call(conversation: Conversation, watch: Watch, event: CallStarting, effects: Effects) -> Report:
    """What the call would introduce, less what it only puts back and what a person has approved in this turn."""
    if watch.guard.has_changed:
        watch.refresh_policy(conversation.activity(watch))
    conversation.note_policy_trouble(watch)
    report = judge_call(watch.project, watch.policy, effects)
    findings = [finding for finding in report.findings if not watch.is_approved_for_the_turn(finding)]
    guides.note_loaded(watch, event)
    unread = guides.owed_for_writes(watch, event.origin.agent, effects.paths)
    unread += before.guides_owed(watch, event, effects)
    report = replace(report, findings=(*_not_only_put_back(watch, findings, effects), *unread))
    report = withheld(report, event.prediction, watch.project.disk())
    conversation.notices.add_gaps(report)
    if threats := tuple(conversation.switches.threatened_by(event.prediction)):
        others = [change for change in report.policy_changes if change.kind != "plugin"]
        return replace(report, policy_changes=(*others, *threats))
    return report


def _not_only_put_back(watch: Watch, findings: list[Finding], effects: Effects) -> list[Finding]:
    """Putting back what the agent itself took away, in its old place or a new one, introduces nothing."""
    if not watch.state.written or not any(finding.is_in_a_file for finding in findings):
        return findings
    try:
        if not watch.baseline.has_edited_old_files:
            return findings
        reports = [watch.judge.with_pending(changes, effects.hand_written) for changes in _orders(effects.changes)]
    except MnemeError:
        return findings
    remaining = {finding.identity for report in reports for finding in report.findings}
    return [finding for finding in findings if not finding.is_in_a_file or finding.identity in remaining]


def _orders(changes: Sequence[FileChange]) -> list[Sequence[FileChange]]:
    """The branches of a condition give one path several versions, and a tree holds only the last."""
    has_branches = len({change.path for change in changes}) < len(changes)
    return [changes, changes[::-1]] if has_branches else [changes]


def _refusal_of_violations(conversation: Conversation, event: CallStarting, parts: Sequence[_Part]) -> Outcome | None:
    """Where no comment can waive a violation, a person can let this one call through with `mneme allow`."""
    refused, requests = {}, {}
    for watch, effects, report in parts:
        found = obstacles.in_call(report, effects.changes) if report.violations else []
        waiting = [each for each in found if not watch.approvals.has(each.seal)]
        shown = obstacles.report_of(each for each in waiting if conversation.enforces(watch, each.subject))
        if shown.violations:
            conversation.records(watch, event.call_id, event.tool).blocked(shown.violations)
            refused[watch] = Report(tuple(with_originals(watch, shown.violations, effects.changes)))
        if any(map(messages.needs_allow, shown.violations)):
            requests[watch] = conversation.request(watch, waiting, shown, is_listed=False)
    if not refused:
        return None
    command = allow_command(requests, event.origin.cwd) if all(requests.values()) else ""
    return Outcome(Action.DENY, messages.blocked(merged(refused).findings, command))


def _catch_up(conversation: Conversation, event: CallStarting, parts: Sequence[_Part]) -> None:
    """What has changed until now is not this call's doing. A call with no result counts as running until now."""
    earlier = [call for call in conversation.state.running.values() if call.agent == event.origin.agent]
    is_overtaking = any(call.is_opaque and not call.is_overtaken for call in earlier)
    if event.prediction.unevaluated or is_overtaking:
        behind = conversation.watches()
    else:
        behind = [watch for watch, effects, _ in parts if effects.changes and watch.may_be_behind_at(effects.paths)]
    for watch in behind:
        conversation.catch_up(watch)
    for call in earlier:
        call.is_overtaken = True


def _judge_publications(conversation: Conversation, part: _Part) -> Verdict:
    if not any(map(publishes, part.effects.commands)):
        return _NOTHING_PUBLISHED
    verdict = judge_publications(part.watch, part.effects)
    conversation.notices.add_gaps(verdict.whole)
    return verdict


def _with_duties(verdict: Verdict, part: _Part) -> Verdict:
    """Work that a rule's `before` makes due stands in the way as it does at a push, so a person can let it through."""
    watch = part.watch
    owed = before.work_owed(watch, part.effects)
    if not owed.findings:
        return verdict
    standing = watch.unapproved(owed, watch.project.disk(), watch.policy)
    return verdict._replace(obstacles=[*verdict.obstacles, *standing], whole=Report.joined([verdict.whole, owed]))


def _note_running(conversation: Conversation, event: CallStarting) -> RunningCall:
    state, prediction = conversation.state, event.prediction
    shown = [read.target for read in prediction.reads if read.is_shown and os.path.isfile(read.target)]
    call = RunningCall(
        event.tool,
        event.origin.agent,
        time.time_ns(),
        is_read_only=prediction.read_only,
        is_opaque=bool(prediction.unevaluated),
        unnamed_writes=authors.author_of_unnamed_writes(prediction.commands),
        reverts=authors.reverts(prediction.commands),
        writes=_written_paths(event),
        reads=shown,
        skill=prediction.skill,
    )
    state.running[event.call_id] = call
    keep_latest(state.running, limits.RUNNING_CALLS)
    state.recent_paths = list(dict.fromkeys([*state.recent_paths, *call.writes]))[-limits.RECENT_PATHS :]
    if event.leaves_work_running:
        conversation.note_work_left_running(call)
    return call


def _let_through(conversation: Conversation, part: _Part, event: CallStarting, published: Verdict) -> None:
    """Note what the look after this call will need to know about one project."""
    watch, effects, report = part
    call = conversation.state.running[event.call_id]
    call.judged_messages += [finding.key for finding in report.findings if finding.path == COMMIT_PATH]
    allowed = {finding for finding in report.violations if conversation.enforces(watch, finding)}
    report = replace(report, findings=tuple(finding for finding in report.findings if finding not in allowed))
    conversation.records(watch, event.call_id, call.tool).not_blocked(report, call.is_read_only)
    if runs := required_runs.runs_among(effects, watch.policy, watch.state, watch.project.disk()):
        call.required_runs[watch.root] = required_runs.in_the_background(runs) if event.leaves_work_running else runs
    # The look finds what was written. Nothing is left for it to find of a command, or of a commit as a whole.
    unseen = [finding for finding in report.findings if not finding.is_in_a_file]
    unseen += [finding for finding in published.whole.notes if kind_named(finding.rule.kind).waits_for_the_end]
    unseen += [f for f in published.whole.violations if f.rule.before and not conversation.enforces(watch, f)]
    told = Report(tuple(dict.fromkeys(unseen)))
    if told.violations:
        call.warning = paragraphs(call.warning, messages.caught(told.violations))
        conversation.notices.add(
            f"warn mode let a command run that breaks a decision. {questions.listing(told.violations)}"
        )
    # The agent's own are in the report at the end of the turn.
    others = obstacles.report_of(each for each in published.obstacles if not each.is_own).violations
    if unasked := [finding for finding in others if not conversation.enforces(watch, finding)]:
        conversation.notices.add(f"warn mode let this be committed or pushed. {questions.listing(unasked)}")
    if told.notes:
        call.warning = paragraphs(call.warning, messages.noted(told.notes))


def call_unchecked(conversation: Conversation, event: CallUnchecked) -> None:
    if records := conversation.records_at(event.origin.cwd, event.call_id, event.tool):
        conversation.notices.add(f"calls went unchecked: {event.reason}. {event.remedy}")
        records.unchecked(event.reason)
