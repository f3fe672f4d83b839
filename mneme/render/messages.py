"""What the gate says to the model and to the user. None of it teaches the syntax of a waiver."""

from collections.abc import Iterable, Sequence

from mneme import limits
from mneme.model import Finding, PolicyChange, Rule, Severity
from mneme.render.phrases import chain, counted, one_line, rule_in_words, where


def _left_off(findings: Sequence[Finding]) -> list[str]:
    more = len(findings) - limits.FINDINGS_TOLD
    return [f"({counted(more, 'more finding')} left off.)"] if more > 0 else []


def evidence(findings: Sequence[Finding], version: str = "") -> str:
    """Each finding's place and rule. A rule's reason and alternative are given once."""
    entries = []
    explained: set[tuple[str, Rule]] = set()
    for finding in findings[: limits.FINDINGS_TOLD]:
        lines = _what_and_where(finding, version)
        if (finding.decision.id, finding.rule) not in explained:
            explained.add((finding.decision.id, finding.rule))
            lines += _why_and_instead(finding)
        entries.append("\n".join(lines))
    return "\n\n".join(entries + _left_off(findings))


def _what_and_where(finding: Finding, version: str) -> list[str]:
    decision = finding.decision
    place = one_line(finding.path)
    if finding.line:
        place += f", line {finding.line}{version}"
    verb = "Needs approval under" if finding.rule.severity is Severity.ASK else "Breaks"
    cited = one_line(f'{verb} {decision.id} "{decision.title}" ({decision.path})')
    lines = [
        f"{place}: {one_line(finding.snippet.strip() or finding.trigger, 200)}",
        f"{cited}: {rule_in_words(finding.rule)}.",
    ]
    if finding.chain:
        lines.append(f"Through: {chain(finding)}")
    if finding.advice:
        lines.append(one_line(finding.advice, 700))
    return lines


def _why_and_instead(finding: Finding) -> list[str]:
    notes = {"Why": finding.decision.why, "Do instead": finding.rule.instead}
    return [f"{label}: {one_line(text)}" for label, text in notes.items() if text]


def _way_out(findings: Sequence[Finding]) -> str:
    ids = one_line(", ".join(dict.fromkeys(finding.decision.id for finding in findings[: limits.FINDINGS_TOLD])))
    return f"If the task cannot be done within {ids}, stop and ask the user to revisit it; do not edit it yourself."


def listing(findings: Sequence[Finding]) -> str:
    lines = []
    for finding in findings[: limits.FINDINGS_TOLD]:
        verb = "needs approval under" if finding.rule.severity is Severity.ASK else "breaks"
        decision = one_line(f'{finding.decision.id} "{finding.decision.title}"')
        lines.append(f"- {where(finding)} {verb} {decision}")
    return "\n".join(lines + _left_off(findings))


def losses(changes: Iterable[PolicyChange]) -> str:
    lines = [f"- {one_line(change.message)}" for change in changes]
    if len(lines) > limits.FINDINGS_TOLD:
        lines[limits.FINDINGS_TOLD :] = [f"- and {len(lines) - limits.FINDINGS_TOLD} more"]
    return "\n".join(lines)


def blocked(findings: Sequence[Finding]) -> str:
    return (
        "mneme blocked this call. Nothing was run, and no file was changed.\n\n"
        f"{evidence(findings, ' of your proposed version')}\n\n"
        f"Send it again with that mended. The same check covers every other way of writing files.\n{_way_out(findings)}"
    )


def caught(findings: Sequence[Finding], may_be_moving: bool = False) -> str:
    remedy = "Mend it before you go on."
    if may_be_moving:
        remedy = (
            "If this is half of a move or a rename, finish that, which settles it. If not, mend it before you go on."
        )
    return (
        f"This call ran, and the project now breaks an architecture decision.\n\n{evidence(findings)}\n\n"
        f"{remedy} {_way_out(findings)}"
    )


def unfinished(findings: Sequence[Finding]) -> str:
    return f"mneme: your changes still break a decision.\n\n{evidence(findings)}\n\nMend them now. {_way_out(findings)}"


def not_publishable(findings: Sequence[Finding]) -> str:
    return (
        "mneme refused this command, and ran none of it. `git commit` and `git push` wait until this is mended.\n\n"
        f"{evidence(findings)}\n\n{_way_out(findings)}"
    )


def reminder(findings: Sequence[Finding]) -> str:
    return f"Still open from your earlier changes, and to be mended:\n{listing(findings)}"


def approval(changes: Iterable[PolicyChange]) -> str:
    return f"mneme: this call weakens the project's policy, which needs a person's approval.\n{losses(changes)}"


def weakened(changes: Iterable[PolicyChange]) -> str:
    return (
        f"The project's policy has been weakened, which only a person may do.\n{losses(changes)}\n"
        "The earlier policy holds for this turn, and the user will be told. Restore it unless they asked for this."
    )


def for_the_user(findings: Sequence[Finding], changes: Sequence[PolicyChange]) -> str:
    parts = []
    if findings:
        parts.append(f"mneme: the agent's changes break this project's decisions.\n{listing(findings)}")
    if changes:
        parts.append(f"mneme: the policy was weakened in this turn without approval.\n{losses(changes)}")
    return "\n\n".join(parts)
