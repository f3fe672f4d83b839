"""After a call: looking at the working tree, and telling the agent what is new."""

import os

from mneme import limits
from mneme.check.messages import check_commits
from mneme.gate import file_rules
from mneme.gate.approval.obstacles import by_name, seal_of
from mneme.gate.conversation import Conversation, merged
from mneme.gate.duties import guides, required_runs
from mneme.gate.events import CallEnded, Outcome
from mneme.gate.originals import with_originals
from mneme.gate.state import Consent, RunningCall, Told, keep_latest
from mneme.gate.watch import Watch
from mneme.model import Report
from mneme.render import messages
from mneme.render.context import byte_size
from mneme.render.phrases import paragraphs
from mneme.workspace.comparison import Occasion
from mneme.workspace.git.commits import History
from mneme.workspace.root import relative_to


def call_ended(conversation: Conversation, event: CallEnded) -> Outcome:
    unseen = RunningCall(event.tool, is_read_only=not event.may_write, is_opaque=event.may_write)
    call = conversation.state.running.setdefault(event.call_id, unseen)
    if event.leaves_work_running:
        conversation.note_work_left_running(call)
        call.required_runs = {root: required_runs.in_the_background(runs) for root, runs in call.required_runs.items()}
    try:
        for watch in conversation.watches() if call.consents else ():
            if consent := call.consents.get(watch.root):
                _approve(conversation, watch, event, consent)
        reports = {} if call.is_read_only and not call.required_runs else _look_after(conversation, event, call)
    finally:
        del conversation.state.running[event.call_id]
    agent = event.origin.agent
    if not agent:
        return Outcome()
    for watch in conversation.watches() if call.reads or call.skill else ():
        guides.note_read(watch, agent, call.reads, [call.skill])
    news = "" if call.is_read_only else _news_for(conversation, agent, reports)
    message = paragraphs(news, call.warning, conversation.take_doubts())
    room = limits.CONTEXT_BYTES - byte_size(message)
    return Outcome(message=message, guidance=_file_rules_for(conversation, agent, call, room))


def _approve(conversation: Conversation, watch: Watch, event: CallEnded, consent: Consent) -> None:
    """The call has run, so the person said yes, whether in the host or with `mneme allow`."""
    weakenings = list(consent.weakenings)
    if any(change.kind == "acceptance" for change in weakenings):
        weakenings += watch.guard.losses_since_last_seen()  # Only now is it known what was accepted.
    disk, policy = watch.project.disk(), watch.guard.on_disk.corpus
    left_on_disk = [seal_of(change, disk, policy) for change in weakenings]
    if not watch.keep_approval([*consent.seals, *left_on_disk], consent.request):
        return
    watch.guard.approve(weakenings)
    watch.state.approved_for_the_turn.update(consent.for_the_turn)
    given = [entry._replace(outcome="approval_given") for entry in consent.asked]
    conversation.records(watch, event.call_id, event.tool).add(given)
    if any(change.kind == "plugin" for change in weakenings):
        conversation.state.switches = conversation.switches.positions()


def _look_after(conversation: Conversation, event: CallEnded, call: RunningCall) -> dict[Watch, Report]:
    for other in conversation.state.running.values():
        if other is not call and other.required_runs:
            other.others_writes += call.writes
    was_overtaken, call.is_overtaken = call.is_overtaken and call.is_opaque, False
    reports = {}
    for watch in conversation.watches():
        earlier = dict(watch.state.written)
        conversation.catch_up(watch, claims_unsure=was_overtaken)
        reports[watch] = conversation.look_at(watch, Occasion.LOOK, event.call_id, event.tool).report
        reports[watch] = Report.joined([reports[watch], _unforeseen_messages(conversation, watch, event, call)])
        written = {path for path, version in watch.state.written.items() if earlier.get(path) != version}
        unpredicted = written - _within(watch, call.writes)
        _note_runs(watch, event, call, unpredicted)
        if call.is_opaque and (unread := guides.missed_by_writes(watch, event.origin.agent, unpredicted)):
            call.warning = paragraphs(call.warning, messages.noted(unread))
    return reports


def _unforeseen_messages(conversation: Conversation, watch: Watch, event: CallEnded, call: RunningCall) -> Report:
    """What is wrong with the messages of the commits that the call made, and was not known beforehand."""
    repository = watch.project.repository
    if repository is None or not watch.new_commits:
        return Report()
    history = History(watch.root, repository)
    report = check_commits(watch.policy, [history.commit(commit) for commit in reversed(watch.new_commits)])
    findings = [finding for finding in report.findings if finding.key not in call.judged_messages]
    is_strict = conversation.mode(watch) == "strict"
    conversation.records(watch, event.call_id, event.tool).found_afterwards(findings, [], is_strict)
    return Report(tuple(findings))


def _note_runs(watch: Watch, event: CallEnded, call: RunningCall, unpredicted: set[str]) -> None:
    """Note how the call's runs of required commands ended, and have the agent told of one that does not count."""
    runs = call.required_runs.get(watch.root, [])
    if not runs:
        return
    seen = required_runs.versions_on_disk(watch.state, watch.project.disk(), watch.baseline.work.seen.stamps)
    for run in runs:
        if required_runs.has_passed(run, event.succeeded, has_committed=bool(watch.new_commits)):
            written_later = _within(watch, call.others_writes).union(run.written_after)
            if run.unknown_writes_after:
                written_later |= unpredicted
            required_runs.note_pass(run, watch.state, seen, written_later)
        elif event.succeeded is False:
            required_runs.note_failure(run, watch.state, seen)
    reasons = required_runs.not_counted(runs, watch.policy, watch.state, knows_status=event.succeeded is not None)
    call.warning = paragraphs(call.warning, *reasons)


def _within(watch: Watch, paths: list[str]) -> set[str]:
    return set(filter(None, (relative_to(watch.root, path) for path in paths)))


def unheard_by(agent: str, watch: Watch, report: Report) -> Report:
    """What this agent has not heard yet. Something that is mended and comes back is news again."""
    told = watch.state.told.setdefault(agent, Told())
    keep_latest(watch.state.told, limits.REMEMBERED_AGENTS)
    named = by_name(report.findings)
    findings = [finding for name, finding in named.items() if name not in told.findings]
    weakenings = [change for change in report.policy_changes if change not in told.weakenings]
    told.findings, told.weakenings = set(named), list(report.policy_changes)
    return Report(tuple(with_originals(watch, findings)), policy_changes=tuple(weakenings))


def _news_for(conversation: Conversation, agent: str, reports: dict[Watch, Report]) -> str:
    news = merged({watch: unheard_by(agent, watch, report) for watch, report in reports.items()})
    switched = conversation.switches_changed()
    newly_switched = [change for change in switched if change not in conversation.state.told_switches]
    conversation.state.told_switches = switched
    weakenings = [*news.policy_changes, *newly_switched]
    return paragraphs(
        messages.caught(news.violations) if news.violations else "",
        messages.landed_unapproved(news.needs_approval) if news.needs_approval else "",
        messages.noted(news.notes) if news.notes else "",
        messages.weakened(weakenings) if weakenings else "",
    )


def _file_rules_for(conversation: Conversation, agent: str, call: RunningCall, room: int) -> str:
    """A file whose rules might not fit in the room gets them when it is next met."""
    texts: list[str] = []
    for path in [*call.reads, *call.writes][: limits.RECENT_PATHS]:
        if byte_size(paragraphs(*texts)) + limits.FILE_RULES_BYTES > room:
            break
        watch = conversation.existing_watch_at(os.path.dirname(path))
        if watch and os.path.isfile(path) and watch.policy.config.context.max_chars:
            told = watch.state.told.setdefault(agent, Told())
            sent = conversation.state.contexts.get(agent, "")
            texts.append(file_rules.untold_rules(watch.policy, relative_to(watch.root, path) or "", told, sent))
            conversation.note_sent(agent, texts[-1])
    return paragraphs(*texts)


def call_did_not_run(conversation: Conversation, call_id: str) -> None:
    call = conversation.state.running.pop(call_id, None)
    if call is None:
        return
    for watch in conversation.watches():
        if consent := call.consents.get(watch.root):
            refused = [entry._replace(outcome="approval_refused") for entry in consent.asked]
            conversation.records(watch, call_id, call.tool).add(refused)
