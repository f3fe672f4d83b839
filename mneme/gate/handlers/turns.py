"""The two ends of a turn: the prompt, and the agent's wish to stop."""

from collections.abc import Mapping, Sequence

from mneme import limits
from mneme.gate import guidance
from mneme.gate.approval.obstacles import Obstacle, report_of
from mneme.gate.conversation import Conversation, merged
from mneme.gate.duties import guides, required_runs
from mneme.gate.events import MAIN_AGENT, Action, Outcome, PromptSubmitted, TurnEnding
from mneme.gate.handlers.after_call import call_did_not_run
from mneme.gate.originals import with_originals
from mneme.gate.storage.records import END_OF_TURN
from mneme.gate.watch import Watch
from mneme.model import Finding, Report
from mneme.render import messages, questions
from mneme.render.context import file_blocks_in
from mneme.render.phrases import paragraphs
from mneme.rules import kind_named
from mneme.workspace.comparison import Occasion
from mneme.workspace.root import relative_to


def prompt_submitted(conversation: Conversation, event: PromptSubmitted) -> Outcome:
    still_open = _begin_turn(conversation) if event.begins_turn else Report()
    watch = conversation.watch_at(event.origin.cwd)
    if watch is None:
        return Outcome()
    conversation.note_policy_trouble(watch)
    agent = event.origin.agent
    guides.note_read(watch, agent, (), guides.skills_in(event.prompt))
    sent = conversation.state.contexts.get(agent, "")
    if event.history is not None:  # The host shows what its prompts still carry, but not what came with files.
        sent = paragraphs(event.history, file_blocks_in(sent))
    paths = tuple(filter(None, (relative_to(watch.root, path) for path in conversation.state.recent_paths)))
    reminder = messages.reminder(still_open.violations) if still_open.violations else ""
    context = guidance.for_prompt(watch.policy, event.prompt, paths, sent, reminder)
    conversation.note_sent(agent, context)
    return Outcome(message=paragraphs(context, conversation.take_doubts()))


def _begin_turn(conversation: Conversation) -> Report:
    """What is still open from earlier turns."""
    state = conversation.state
    _drop_calls(conversation, only_asked=True)
    watches = conversation.watches()
    for watch in watches:
        conversation.catch_up_if_possible(watch)
    _drop_calls(conversation)
    conversation.notices.forget_ended()
    state.turn += 1
    state.held_for = {}
    state.switches, state.told_switches = conversation.switches.positions(), []
    for watch in watches:
        watch.begin_turn()
    with_work = [watch for watch in watches if watch.baseline.work.originals]
    return merged({watch: report_of(watch.look(Occasion.LOOK).obstacles) for watch in with_work})


def _drop_calls(conversation: Conversation, only_asked: bool = False) -> None:
    """A question that got no answer counts as declined. Any other call with no result may have run."""
    for call_id, call in list(conversation.state.running.items()):
        if call.is_asked or not only_asked:
            call_did_not_run(conversation, call_id)


def turn_ending(conversation: Conversation, event: TurnEnding) -> Outcome:
    agent = event.origin.agent
    call_id = f"turn {conversation.state.turn}"
    # What is due at the end is the main agent's to deliver, since a sub-agent does only a part of the work.
    occasion = Occasion.END if agent == MAIN_AGENT else Occasion.LOOK
    standing = {}
    for watch in conversation.watches():
        conversation.catch_up(watch)
        standing[watch] = conversation.look_at(watch, occasion, call_id, END_OF_TURN).obstacles
    conversation.note_background_work(event.has_background_work)

    if event.can_hold and (hold := _hold(conversation, agent, standing)):
        return hold
    if not event.reports:
        return Outcome()
    if conversation.state.background_since is None and not event.has_background_work:
        _drop_calls(conversation)
    report = merged({watch: _for_the_person(conversation, watch, obstacles) for watch, obstacles in standing.items()})
    conversation.note_storage_trouble()
    return Outcome(report=questions.closing_report(report, conversation.switches_changed(), conversation.doubts()))


def _for_the_person(conversation: Conversation, watch: Watch, obstacles: Sequence[Obstacle]) -> Report:
    """What stands. After a turn that changed nothing, the person is not told the same again."""
    seals = {obstacle.seal for obstacle in obstacles}
    is_news = not seals <= watch.state.reported or any(watch.state.written_in_turn.values())
    watch.state.reported = seals
    if not obstacles:
        return Report()
    conversation.request(watch, obstacles, report_of(obstacles))
    stuck = [
        each for each in obstacles if each.is_violation and not required_runs.is_untried(each.subject, watch.state)
    ]
    watch.note_refused(stuck, conversation.state.turn)
    return report_of(obstacles) if is_news else Report()


def _hold(conversation: Conversation, agent: str, standing: Mapping[Watch, Sequence[Obstacle]]) -> Outcome | None:
    """A turn is held once for a finding, and only for one in what this turn has changed."""
    holds = conversation.state.held_for.setdefault(agent, [])
    due = {
        watch: [obstacle for obstacle in obstacles if _is_due(conversation, watch, agent, obstacle)]
        for watch, obstacles in standing.items()
    }
    seals = [obstacle.seal for obstacles in due.values() for obstacle in obstacles]
    if set(seals) <= {seal for hold in holds for seal in hold} or len(holds) >= limits.HOLDS_PER_TURN:
        return None
    holds.append(seals)
    reports = {watch: Report(tuple(with_originals(watch, report_of(due[watch]).findings))) for watch in due}
    # A message is capped, and mending a write changes what is owed at the end.
    writes_first = sorted(merged(reports).findings, key=lambda finding: kind_named(finding.rule.kind).waits_for_the_end)
    return Outcome(Action.HOLD, messages.unfinished(writes_first))


def _is_due(conversation: Conversation, watch: Watch, agent: str, obstacle: Obstacle) -> bool:
    finding = obstacle.subject
    if not isinstance(finding, Finding) or not obstacle.is_violation or not conversation.enforces(watch, finding):
        return False
    if obstacle.seal in watch.state.waiting_for_a_person:
        return False
    written = watch.state.written_in_turn.get(agent or MAIN_AGENT, set())
    is_caused_from_elsewhere = finding.path not in watch.state.written
    return finding.path in written or (is_caused_from_elsewhere and bool(written))


def forget_what_was_told(conversation: Conversation, agent: str) -> None:
    conversation.state.contexts.pop(agent, None)
    for watch in conversation.state.watches.values():
        watch.told.pop(agent, None)
