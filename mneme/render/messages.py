"""What the gate says to the model."""

from collections.abc import Iterable, Sequence

from mneme import limits
from mneme.model import COMMAND_PATH, Finding, PolicyChange, Report, Severity
from mneme.render.phrases import by_rule, chain, one_line, paragraphs, rule_in_words, sample, why
from mneme.render.questions import bulleted, left_off, listing, losses, subjects
from mneme.rules import kind_named
from mneme.rules.kind import GuideKind

HOLD_HEADING = "mneme: your changes still break a decision."
PUSH_BY_ITSELF = (
    "mneme refused this command, and ran none of it. What its push would send is known only once the earlier steps "
    "have run. Send those first, and then the push as a call of its own, with its branch spelt out."
)
APPROVAL_LOST = (
    "mneme refused this call, and ran none of it. Its approval was for one run, and is used up or could not be "
    "marked as used. Tell the user."
)
_VERBS = {Severity.ASK: "Needs approval under", Severity.NOTE: "Goes against"}


def evidence(findings: Sequence[Finding], version: str = "") -> str:
    """Each rule once, with its places beneath it."""
    groups = by_rule(sample(findings, limits.FINDINGS_TOLD, by_rules=True))
    return "\n\n".join([*("\n".join(_rule_and_places(group, version)) for group in groups), *left_off(findings)])


def _rule_and_places(findings: Sequence[Finding], version: str) -> list[str]:
    first = findings[0]
    decision = first.decision
    cited = one_line(f'{_VERBS.get(first.rule.severity, "Breaks")} {decision.id} "{decision.title}" ({decision.path})')
    lines = [f"{cited}: {rule_in_words(first.rule)}."]
    for finding in findings:
        place = one_line(finding.path) + (f", line {finding.line}{version}" if finding.line else "")
        lines.append(f"  {place}: {one_line(finding.snippet.strip() or finding.trigger, 200)}")
        if finding.chain:
            lines.append(f"  Through: {chain(finding)}")
    lines += dict.fromkeys(one_line(finding.advice, 700) for finding in findings if finding.advice)
    notes = {"Why": why(first), "Do instead": first.rule.instead}
    return lines + [f"{label}: {one_line(text)}" for label, text in notes.items() if text]


def needs_allow(finding: Finding) -> bool:
    """Whether there may be no place for a waiver comment. A guide need only be read."""
    if isinstance(kind_named(finding.rule.kind), GuideKind):
        return False
    return not finding.is_in_a_file or finding.line is None or finding.path.endswith(".json")


def _waiver(findings: Sequence[Finding]) -> str:
    """How a waiver is written, in one line. The person is asked before one counts."""
    first = next((finding for finding in findings if finding.is_in_a_file), None)
    if first is None:
        return ""
    decision = one_line(first.decision.id)
    if first.line is None and kind_named(first.rule.kind).waits_for_the_end:
        waiver = f"give the commit the trailer `Mneme-Allow: {decision} REASON`"
    elif first.path.endswith(".json"):
        return ""
    else:
        waiver = f"put the comment `mneme: allow {decision} REASON` {'on that line' if first.line else 'in that file'}"
    return f"Only if the user wants an exception, {waiver}. They will be asked. Leave the decision as it is."


def _lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))


def blocked(findings: Sequence[Finding], allow_command: str = "") -> str:
    """`allow_command` is empty where a waiver is the way out."""
    is_a_call = any(finding.path == COMMAND_PATH and needs_allow(finding) for finding in findings)
    is_a_message = any(not finding.is_in_a_file and finding.path != COMMAND_PATH for finding in findings)
    by_hand = f"If the user wants this very call, they can run `{allow_command}` in a terminal. Then send it again."
    return paragraphs(
        "mneme blocked this call. Nothing was run, and no file was changed.",
        evidence(findings, " of your proposed version"),
        _lines(
            "Do not work around the rule." if is_a_call else "",
            "Word it as the rule asks." if is_a_message else "",
            _waiver(findings),
            by_hand if allow_command else "",
        ),
    )


def caught(findings: Sequence[Finding]) -> str:
    return paragraphs(
        "This call ran, and the project now breaks an architecture decision. Mend it before you go on.",
        evidence(findings),
        _waiver(findings),
    )


def perhaps_own(lines: Sequence[str]) -> str:
    heading = "This has appeared, and may be your own work. If it is, put it right. If it is someone else's, leave it."
    return "\n".join([heading, *lines])


def noted(findings: Sequence[Finding]) -> str:
    return paragraphs("A note from mneme, which stops nothing:", evidence(findings))


def landed_unapproved(findings: Sequence[Finding]) -> str:
    return paragraphs(
        "This call ran, and made a change that needs a person's approval.",
        evidence(findings),
        "Undo it, or tell the user about it. It cannot be committed until a person approves.",
    )


def weakened(changes: Iterable[PolicyChange]) -> str:
    return (
        f"The project's policy has been weakened, which only a person may do.\n{losses(changes)}\n"
        "The earlier policy holds for this turn, and the user will be told. "
        "If this was your doing, restore it, unless they asked for it."
    )


def unfinished(findings: Sequence[Finding]) -> str:
    return paragraphs(
        HOLD_HEADING,
        evidence(findings),
        "Mend them now. If you cannot, or the user should decide, say so and stop. You are held only once for each.",
    )


def reminder(findings: Sequence[Finding]) -> str:
    return f"Still open from your earlier changes. These cannot be committed or pushed unasked:\n{listing(findings)}"


def not_publishable(findings: Sequence[Finding], allow_command: str) -> str:
    """`allow_command` is empty where the host can ask."""
    way_out = "If the user wants it as it is, ask them. Once they have replied, send this again, and it is put to them."
    if allow_command:
        way_out = f"If the user wants it as it is, they can run `{allow_command}` in a terminal. Then send this again."
    when = "first" if all(finding.rule.before for finding in findings) else "before you commit or push"
    return paragraphs(
        f"mneme refused this command, and ran none of it. Mend this {when}.",
        evidence(findings),
        _lines(way_out, _waiver(findings)),
    )


def nobody_to_ask(report: Report, allow_command: str, includes_others: bool) -> str:
    """Where the host would run the call without asking."""
    lines = [
        "mneme refused this call. Nothing was run, and no file was changed. "
        "It needs a person's approval, and nobody can be asked in this session.",
        bulleted(subjects(report)),
        f"Do not try another way. In your answer, ask the user to run `{allow_command}` in their own terminal. "
        "After that, send the same call again.",
    ]
    if includes_others:
        lines.append("Do not change what is not your work. If you can, leave it out, and commit your own files.")
    return "\n".join(lines)
