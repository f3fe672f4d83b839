"""After a call: looking at the working tree, and telling the agent what is new."""

import os

from mneme import limits
from mneme.gate import file_rules, required_runs, wording
from mneme.gate.conversation import Conversation, merged
from mneme.gate.events import CallEnded, Outcome
from mneme.gate.marks import marks_of, subtract
from mneme.gate.state import RunningCall, Told, keep_latest
from mneme.gate.watch import Watch
from mneme.model import Report
from mneme.render import messages
from mneme.workspace.comparison import Occasion
from mneme.workspace.root import relative_to


def call_ended(conversation: Conversation, event: CallEnded) -> Outcome:
    unseen = RunningCall(event.tool, is_read_only=not event.may_write, is_opaque=event.may_write)
    call = conversation.state.running.setdefault(event.call_id, unseen)
    if event.leaves_work_running:
        conversation.note_work_left_running(call)
        call.required_runs = {}  # Nothing will say how they ended.
    try:
        if call.asked_findings:
            _approve(conversation, event.call_id, call)
        reports = {} if call.is_read_only and not call.required_runs else _look_after(conversation, event, call)
    finally:
        del conversation.state.running[event.call_id]
    agent = event.origin.agent
    if not agent:
        return Outcome()
    news = "" if call.is_read_only else _news_for(conversation, agent, call, reports)
    return Outcome(message=wording.paragraphs(news, call.warning), guidance=_file_rules_for(conversation, agent, call))


def _approve(conversation: Conversation, call_id: str, call: RunningCall) -> None:
    """The host put the question to a person and the call ran, so they said yes."""
    for watch in conversation.watches():
        watch.guard.approve(call.asked_weakenings)
        if any(change.kind == "acceptance" for change in call.asked_weakenings):
            watch.guard.approve(watch.guard.losses_since_last_seen())  # Only now is it known what was accepted.
        if watch.root in call.asked_findings:
            watch.state.approved_findings += call.asked_findings[watch.root]
            conversation.records(watch, call_id, call.tool).plain("approval_given")
    if any(change.kind == "plugin" for change in call.asked_weakenings):
        conversation.state.switches = conversation.switches.positions()


def _look_after(conversation: Conversation, event: CallEnded, call: RunningCall) -> dict[Watch, Report]:
    others = [other for other in conversation.state.running.values() if other is not call]
    for other in others:
        if other.required_runs:
            other.others_writes += call.writes
    reports = {}
    for watch in conversation.watches():
        earlier_versions, earlier_head = dict(watch.state.changed), watch.state.head
        reports[watch] = conversation.look_at(watch, Occasion.LOOK, event.call_id, event.tool, is_settled=not others)
        written = {path for path, version in watch.state.changed.items() if earlier_versions.get(path) != version}
        unpredicted = written - _within(watch, call.writes)
        for run in call.required_runs.get(watch.root, ()):
            if required_runs.has_passed(run, event.succeeded, has_committed=watch.state.head != earlier_head):
                written_later = _within(watch, call.others_writes).union(run.written_after)
                if run.unknown_writes_after:
                    written_later |= unpredicted
                required_runs.note_pass(run, watch.state, watch.changes, written_later)
    return reports


def _within(watch: Watch, paths: list[str]) -> set[str]:
    return set(filter(None, (relative_to(watch.root, path) for path in paths)))


def _news_for(conversation: Conversation, agent: str, call: RunningCall, reports: dict[Watch, Report]) -> str:
    """What this agent has not heard yet. Something that is mended and comes back is news again."""
    unheard = {}
    for watch, report in reports.items():
        told = watch.state.told.setdefault(agent, Told())
        keep_latest(watch.state.told, limits.REMEMBERED_AGENTS)
        unheard[watch] = Report(
            tuple(subtract(report.findings, told.findings)),
            policy_changes=tuple(change for change in report.policy_changes if change not in told.weakenings),
        )
        told.findings = marks_of(report.findings)
        told.weakenings = list(report.policy_changes)
    news = merged(unheard)
    switched = conversation.switches_changed()
    weakenings = [
        *news.policy_changes,
        *(change for change in switched if change not in conversation.state.told_switches),
    ]
    conversation.state.told_switches = switched
    # What was found although the call had passed it is a copy of old debt, and so may be the first step of a move.
    found_in = {f"{watch.root}/{finding.path}" for watch, report in unheard.items() for finding in report.violations}
    may_be_moving = not found_in.isdisjoint(call.passed_writes)
    return wording.paragraphs(
        messages.caught(news.violations, may_be_moving) if news.violations else "",
        wording.landed_unapproved(news.needs_approval) if news.needs_approval else "",
        messages.weakened(weakenings) if weakenings else "",
    )


def _file_rules_for(conversation: Conversation, agent: str, call: RunningCall) -> str:
    texts = []
    for path in [*call.reads, *call.writes][: limits.RECENT_PATHS]:
        watch = conversation.existing_watch_at(os.path.dirname(path))
        if watch and os.path.isfile(path) and watch.policy.config.context.max_chars:
            told = watch.state.told.setdefault(agent, Told())
            texts.append(file_rules.untold_rules(watch.policy, relative_to(watch.root, path) or "", told))
    return wording.paragraphs(*texts)


def call_did_not_run(conversation: Conversation, call_id: str) -> None:
    call = conversation.state.running.pop(call_id, None)
    if call is None:
        return
    for watch in conversation.watches():
        if watch.root in call.asked_findings:
            conversation.records(watch, call_id, call.tool).plain("approval_refused")
