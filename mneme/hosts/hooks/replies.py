"""The forms of reply that several hosts share."""

from mneme.gate.events import Outcome
from mneme.hosts.hooks.firing import Json


def text_for_the_user(outcome: Outcome) -> str:
    lines = [outcome.report, *(f"mneme: {notice}" for notice in outcome.notices)]
    return "\n".join(filter(None, lines))


def for_the_user(outcome: Outcome) -> Json:
    text = text_for_the_user(outcome)
    return {"systemMessage": text} if text else {}


def block(reason: str) -> Json:
    return {"decision": "block", "reason": reason}


def permission(decision: str, reason: str) -> Json:
    return {"permissionDecision": decision, "permissionDecisionReason": reason}


def context(event: str, text: str) -> Json:
    return specific(event, {"additionalContext": text}) if text else {}


def specific(event: str, fields: Json) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}
