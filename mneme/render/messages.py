"""What the gate says to the model and to the user. None of it teaches the syntax of a waiver."""

from collections.abc import Iterable, Sequence

from mneme.model import Finding, PolicyChange
from mneme.render.phrases import counted, one_line, rule_in_words, where

_MOST_FINDINGS = 8


def _capped(entries: Sequence[str], total: int, between: str) -> str:
    left_off = [f"({counted(total - len(entries), 'more finding')} left off.)"] * (total > len(entries))
    return between.join([*entries, *left_off])


def _evidence(findings: Sequence[Finding], version: str = "") -> str:
    entries, explained = [], set()
    for finding in findings[:_MOST_FINDINGS]:
        decision, rule = finding.decision, finding.rule
        place = one_line(finding.path) + (f", line {finding.line}{version}" if finding.line else "")
        lines = [
            f"{place}: {one_line(finding.snippet.strip() or finding.trigger, 200)}",
            one_line(f'Breaks {decision.id} "{decision.title}" ({decision.path})') + f": {rule_in_words(rule)}.",
        ]
        if (decision.id, rule) not in explained:
            explained.add((decision.id, rule))
            lines += [f"Why: {one_line(decision.why)}"] * bool(decision.why)
            lines += [f"Do instead: {one_line(rule.instead)}"] * bool(rule.instead)
        entries.append("\n".join(lines))
    return _capped(entries, len(findings), "\n\n")


def _way_out(findings: Sequence[Finding]) -> str:
    ids = one_line(", ".join(dict.fromkeys(finding.decision.id for finding in findings[:_MOST_FINDINGS])))
    return f"If the task cannot be done within {ids}, stop and ask the user to revisit it; do not edit it yourself."


def listing(findings: Sequence[Finding]) -> str:
    lines = [
        f"- {where(f)} breaks " + one_line(f'{f.decision.id} "{f.decision.title}"') for f in findings[:_MOST_FINDINGS]
    ]
    return _capped(lines, len(findings), "\n")


def losses(changes: Iterable[PolicyChange]) -> str:
    lines = [f"- {one_line(change.message)}" for change in changes]
    return "\n".join(
        lines[:_MOST_FINDINGS] + [f"- and {len(lines) - _MOST_FINDINGS} more"] * bool(lines[_MOST_FINDINGS:])
    )


def blocked(findings: Sequence[Finding]) -> str:
    return (
        "mneme blocked this call. Nothing was run, and no file was changed.\n\n"
        f"{_evidence(findings, ' of your proposed version')}\n\n"
        f"Send it again with that mended. The same check covers every other way of writing files.\n{_way_out(findings)}"
    )


def caught(findings: Sequence[Finding]) -> str:
    return (
        f"This call ran, and the project now breaks an architecture decision.\n\n{_evidence(findings)}\n\n"
        f"Mend it before you go on. {_way_out(findings)}"
    )


def unfinished(findings: Sequence[Finding]) -> str:
    return (
        f"mneme: your changes still break a decision.\n\n{_evidence(findings)}\n\nMend them now. {_way_out(findings)}"
    )


def not_publishable(findings: Sequence[Finding]) -> str:
    return (
        "mneme refused this command, and ran none of it. `git commit` and `git push` wait until this is mended.\n\n"
        f"{_evidence(findings)}\n\n{_way_out(findings)}"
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
    parts = [f"mneme: the agent's changes break this project's decisions.\n{listing(findings)}"] * bool(findings)
    parts += [f"mneme: the policy was weakened in this turn without approval.\n{losses(changes)}"] * bool(changes)
    return "\n\n".join(parts)
