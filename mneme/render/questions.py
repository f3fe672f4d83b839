"""What the gate says to a person: which rule, which change, and what a yes means."""

import shlex
from collections.abc import Iterable, Sequence

from mneme import limits
from mneme.model import COMMAND_PATH, Finding, PolicyChange, Report, Severity
from mneme.render.phrases import by_rule, counted, one_line, paragraphs, rule_in_words, where

_PLACES_NAMED = 5


def subjects(report: Report) -> list[str]:
    """One line for each rule that is broken, and for each weakening."""
    lines = [_breach(findings) for findings in by_rule(report.findings)]
    lines += [one_line(change.message) for change in report.policy_changes]
    if len(lines) > limits.FINDINGS_TOLD:
        lines[limits.FINDINGS_TOLD :] = [f"and {len(lines) - limits.FINDINGS_TOLD} more, which `mneme check` lists"]
    return lines


def _breach(findings: Sequence[Finding]) -> str:
    first = findings[0]
    places = [_change(finding) for finding in findings[:_PLACES_NAMED]]
    if len(findings) > _PLACES_NAMED:
        places.append(f"and {counted(len(findings) - _PLACES_NAMED, 'more place')}")
    verb = "needs approval under" if first.rule.severity is Severity.ASK else "breaks"
    decision = one_line(f'{first.decision.id} "{first.decision.title}"')
    rule = rule_in_words(first.rule._replace(severity=Severity.FAIL))  # The verb has said that it needs approval.
    return f"{', '.join(places)} {verb} {decision}" + (f": {rule}" if len(rule) <= limits.RULE_CHARS_ASKED else "")


def _change(finding: Finding) -> str:
    text = one_line(finding.snippet.strip() or finding.trigger, 200)
    if finding.path == COMMAND_PATH:
        return f"`{text}`"
    return f"{where(finding)} (`{text}`)" if finding.snippet else f"{where(finding)} ({text})"


def bulleted(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def question(report: Report, is_publishing: bool) -> str:
    lines = subjects(report)
    asked = f"mneme: {lines[0].rstrip('.')}." if len(lines) == 1 else f"mneme:\n{bulleted(lines)}"
    return f"{asked}\n{_what_yes_means(report, is_publishing)}"


def _what_yes_means(report: Report, is_publishing: bool) -> str:
    kinds = {change.kind for change in report.policy_changes}
    if kinds and kinds <= {"waiver", "trailer"}:
        return "Yes grants this exception."
    if is_publishing and report.findings and all(finding.rule.before for finding in report.findings):
        return "Yes lets the command run without that."
    if is_publishing:
        return "Yes lets this be committed and pushed as it is."
    if kinds and kinds <= {"acceptance", "accepted"}:
        return "Yes does that, in your name."
    if kinds == {"personal"}:
        return "Yes makes this change, in your name."
    if kinds:
        return "Yes makes this change, and the agent is then held to less."
    if any(finding.is_in_a_file for finding in report.findings):
        return "Yes allows this change, and more of the same in that file until the turn ends."
    return "Yes lets it run this once."


def allow_command(root: str, request: str, cwd: str) -> str:
    """With no request, which could not be saved, the command lists what git shows."""
    command = f"mneme allow {request}".strip()
    return command if f"{cwd}/".startswith(f"{root}/") else f"cd {shlex.quote(root)} && {command}"


def closing_report(report: Report, switched: Sequence[PolicyChange] = (), doubts: Sequence[str] = ()) -> str:
    """What is still open when a turn ends."""
    sections = {
        "the agent's changes break this project's decisions.": listing(report.violations),
        "these changes of the agent's need your approval.": listing(report.needs_approval),
        "the policy was weakened without approval.": losses([*report.policy_changes, *switched]),
        "this appeared while the agent had work running, so it may be the agent's or yours.": "\n".join(doubts),
    }
    text = paragraphs(*(f"mneme: {heading}\n{lines}" for heading, lines in sections.items() if lines))
    can_be_allowed = report.violations or report.needs_approval or report.policy_changes
    return f"{text}\nHave the agent put that right, or let it stand with `mneme allow`." if can_be_allowed else text


def listing(findings: Sequence[Finding]) -> str:
    lines = []
    for finding in findings[: limits.FINDINGS_TOLD]:
        verb = "needs approval under" if finding.rule.severity is Severity.ASK else "breaks"
        decision = one_line(f'{finding.decision.id} "{finding.decision.title}"')
        what = f": {one_line(finding.trigger, 200)}" if finding.is_in_a_file and finding.line is None else ""
        lines.append(f"- {where(finding)} {verb} {decision}{what}")
    return "\n".join(lines + left_off(findings))


def left_off(findings: Sequence[Finding]) -> list[str]:
    more = len(findings) - limits.FINDINGS_TOLD
    return [f"({counted(more, 'more finding')} left off.)"] if more > 0 else []


def losses(changes: Iterable[PolicyChange]) -> str:
    return bulleted(subjects(Report(policy_changes=tuple(changes))))
