"""The two ends of a turn: the prompt, and the agent's wish to stop."""

from collections.abc import Iterable, Sequence

from mneme import limits
from mneme.gate import guidance, wording
from mneme.gate.blame import waits_for_the_end
from mneme.gate.conversation import Conversation, merged
from mneme.gate.events import MAIN_AGENT, Action, Outcome, PromptSubmitted, TurnEnding
from mneme.gate.handlers.after_call import call_did_not_run
from mneme.gate.state import keep_latest
from mneme.gate.storage.records import END_OF_TURN
from mneme.model import Finding, PolicyChange, Report
from mneme.render import messages
from mneme.workspace.comparison import Occasion
from mneme.workspace.root import relative_to


def prompt_submitted(conversation: Conversation, event: PromptSubmitted) -> Outcome:
    if not event.sees_files:
        policy = conversation.unwatched_policy(event.origin.cwd)
        return Outcome(message=guidance.for_prompt(policy, event.prompt, (), event.history or "", "") if policy else "")
    still_open = _begin_turn(conversation) if event.begins_turn else Report()
    watch = conversation.watch_at(event.origin.cwd)
    if watch is None:
        return Outcome()
    conversation.note_policy_trouble(watch)
    agent = event.origin.agent
    history = conversation.state.contexts.get(agent, "") if event.history is None else event.history
    paths = tuple(filter(None, (relative_to(watch.root, path) for path in conversation.state.recent_paths)))
    reminder = messages.reminder(still_open.violations) if still_open.violations else ""
    context = guidance.for_prompt(watch.policy, event.prompt, paths, history, reminder)
    if context and event.history is None:
        conversation.state.contexts[agent] = f"{history}\n{context}"[-limits.REMEMBERED_CONTEXT_CHARS :]
        keep_latest(conversation.state.contexts, limits.REMEMBERED_AGENTS)
    return Outcome(message=context)


def _begin_turn(conversation: Conversation) -> Report:
    state = conversation.state
    for call_id in list(state.running):
        call_did_not_run(conversation, call_id)
    conversation.notices.forget_ended()
    state.turn += 1
    state.holds = {}
    state.switches, state.told_switches = conversation.switches.positions(), []
    return conversation.begin_turn()


def turn_ending(conversation: Conversation, event: TurnEnding) -> Outcome:
    agent = event.origin.agent
    call_id = f"turn {conversation.state.turn}"
    # What is due at the end is the main agent's to deliver, since a sub-agent does only a part of the work.
    occasion = Occasion.END if agent == MAIN_AGENT else Occasion.LOOK
    is_settled = not conversation.state.running
    reports = {w: conversation.look_at(w, occasion, call_id, END_OF_TURN, is_settled) for w in conversation.watches()}
    conversation.note_background_work(event.has_background_work)

    strict = merged({watch: report for watch, report in reports.items() if conversation.is_strict(watch)})
    holds = conversation.state.holds.get(agent, 0)
    if strict.violations and event.can_hold and holds < limits.HOLDS_PER_TURN:
        conversation.state.holds[agent] = holds + 1
        return Outcome(Action.HOLD, messages.unfinished(_writes_first(strict.violations)))
    if not event.reports:
        return Outcome()
    if conversation.state.background_since is None and not event.has_background_work:
        for running_id in list(conversation.state.running):
            call_did_not_run(conversation, running_id)
    conversation.note_storage_trouble()
    return Outcome(report=closing_report(merged(reports), conversation.switches_changed()))


def forget_what_was_told(conversation: Conversation, agent: str) -> None:
    conversation.state.contexts.pop(agent, None)
    for watch in conversation.state.watches.values():
        watch.told.pop(agent, None)


def closing_report(report: Report, switched: Sequence[PolicyChange] = ()) -> str:
    return wording.paragraphs(
        messages.for_the_user(report.violations, [*report.policy_changes, *switched]),
        wording.awaiting_approval(report.needs_approval) if report.needs_approval else "",
    )


def _writes_first(findings: Iterable[Finding]) -> list[Finding]:
    """A message is capped, and mending a write changes what is owed at the end."""
    return sorted(findings, key=waits_for_the_end)
