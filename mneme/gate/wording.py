"""The gate's sentences about approvals and commits. Those about findings are in `render.messages`."""

from collections.abc import Sequence

from mneme.model import Finding, Report
from mneme.render import messages


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)


def _what_needs_approval(report: Report) -> str:
    lists = [messages.losses(report.policy_changes), messages.listing(report.needs_approval)]
    return "\n".join(filter(None, lists))


def question(report: Report) -> str:
    """For the person whom the host asks."""
    if not report.needs_approval:
        return messages.approval(report.policy_changes)
    return paragraphs(
        "mneme: this project's decisions say that a person must approve this call.",
        messages.evidence(report.needs_approval),
        messages.losses(report.policy_changes),
    )


def nobody_to_ask(report: Report) -> str:
    """For the model, where the host would run the call without asking."""
    return (
        "mneme refused this call. Nothing was run, and no file was changed. "
        "It needs a person's approval, and nobody can be asked in this session.\n"
        f"{_what_needs_approval(report)}\n"
        "Do not try another way. Go on with what does not depend on it, and in your answer ask the user "
        "to make this change themselves, or to approve it in a session that asks them."
    )


def landed_unapproved(findings: Sequence[Finding]) -> str:
    return paragraphs(
        "This call ran, and made a change that needs a person's approval.",
        messages.evidence(findings),
        "Undo it, or tell the user about it. It cannot be committed until a person approves.",
    )


def awaiting_approval(findings: Sequence[Finding]) -> str:
    return f"mneme: these changes of the agent's need your approval.\n{messages.listing(findings)}"


def not_publishable(findings: Sequence[Finding], includes_others: bool) -> str:
    hint = "If a file here is not your work, leave it out: stage and commit only your own files."
    return paragraphs(messages.not_publishable(findings), hint if includes_others else "")
