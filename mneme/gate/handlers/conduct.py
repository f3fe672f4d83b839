"""The gate's conduct: what it does with each event of one conversation."""

from collections.abc import Callable
from dataclasses import replace

from mneme.errors import MnemeError
from mneme.gate import events
from mneme.gate.conversation import Conversation
from mneme.gate.events import Action, Event, Outcome
from mneme.gate.handlers import after_call, before_call, turns
from mneme.gate.state import ConversationState
from mneme.gate.storage.resources import Resources
from mneme.gate.switches import Switches


def handle(
    state: ConversationState,
    event: Event,
    switches: Switches,
    resources: Resources,
    take_lock: Callable[[], None] = lambda: None,
) -> Outcome:
    """Answer one event, and bring `state` up to date. What cannot be checked is let through, with a notice.

    `take_lock` is called to lock the conversation, once a call is more than a plain refusal.
    """
    conversation = Conversation(state, event.origin, switches, resources)
    try:
        outcome = _answer(conversation, event, take_lock)
    except MnemeError as error:
        conversation.notices.add(f"calls went unchecked: {error}")
        outcome = Outcome()
    if outcome.action is not Action.DENY:
        conversation.publish()
    return replace(outcome, notices=tuple(conversation.notices.new))


def _answer(conversation: Conversation, event: Event, take_lock: Callable[[], None]) -> Outcome:
    match event:
        case events.PromptSubmitted():
            return turns.prompt_submitted(conversation, event)
        case events.CallStarting():
            return before_call.call_starting(conversation, event, take_lock)
        case events.CallEnded():
            return after_call.call_ended(conversation, event)
        case events.TurnEnding():
            return turns.turn_ending(conversation, event)
        case events.CallRefused():
            after_call.call_did_not_run(conversation, event.call_id)
        case events.CallUnchecked():
            before_call.call_unchecked(conversation, event)
        case events.ContextCleared():
            turns.forget_what_was_told(conversation, event.origin.agent)
    return Outcome()
