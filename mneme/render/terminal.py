"""A report for a person: where, what, why, the remedy, and how much was really checked."""

from collections.abc import Iterator, Sequence

from mneme import limits
from mneme.model import Finding, Report, Severity
from mneme.render import phrases
from mneme.render.phrases import by_rule, counted, one_line, rule_in_words, where

_COLOURS = {Severity.FAIL: 31, Severity.WARN: 33, Severity.ASK: 36, Severity.NOTE: 34}


def render(report: Report, whole_files: bool, colour: bool = False) -> str:
    """A few findings each get an excerpt. An audit that finds more lists them under their rules."""
    findings = report.findings
    lines: list[str] = []
    if whole_files and len(findings) > limits.AUDIT_EXCERPTS:
        for group in by_rule(findings):
            lines += _group(group, colour)
    else:
        for finding in findings:
            lines += _finding(finding, whole_files, colour)
    lines += [f"policy weakened: {one_line(change.message, 1000)}" for change in report.policy_changes]
    lines += [f"waived: {where(w.finding)} ({w.finding.decision.id}): {one_line(w.reason)}" for w in report.waived]
    lines += [f"not checked: {phrases.gap_in_words(gap)}" for gap in report.unevaluated[: limits.PLACES_SHOWN]]
    if len(report.unevaluated) > limits.PLACES_SHOWN:
        lines.append(f"not checked: {len(report.unevaluated) - limits.PLACES_SHOWN:,} more, which --json lists")
    return "\n".join([*lines, _summary(report, whole_files), f"Result: {phrases.result(report)}"])


def _summary(report: Report, whole_files: bool) -> str:
    files = counted(len(report.checked), "file" if whole_files else "changed file")
    parts = [phrases.totals(report), f"{files} checked"]
    if report.old_debt:
        parts.append(f"{counted(report.old_debt, 'older finding')} not counted")
    return "; ".join(parts)


def _heading(finding: Finding, colour: bool) -> str:
    decision = finding.decision
    label = f"{phrases.level(finding)}[{one_line(decision.id)}]"
    if colour:
        label = f"\x1b[1;{_COLOURS[finding.rule.severity]}m{label}\x1b[0m"
    return f"{label}: {one_line(decision.title)}"


def _finding(finding: Finding, whole_files: bool, colour: bool) -> Iterator[str]:
    margin = " " * max(2, len(str(finding.line or "")))
    yield _heading(finding, colour)
    yield from _excerpt(finding, margin, "" if whole_files else " added by this change")
    yield from _notes(margin, {"through": phrases.chain(finding), "help": finding.advice})
    yield from _notes(margin, _about_the_rule(finding))
    yield ""


def _excerpt(finding: Finding, margin: str, remark: str) -> Iterator[str]:
    if not finding.line or not finding.column:
        yield f"{margin}--> {where(finding)}: {one_line(finding.snippet or finding.trigger)}"
        return
    start = finding.column - 1
    lead = one_line(finding.snippet[:start]).expandtabs(4)
    marked = one_line(finding.snippet[start : start + len(finding.trigger)])
    yield f"{margin}--> {where(finding)}:{finding.column}"
    yield f"{margin} |"
    yield f"{finding.line:>{len(margin)}} | {one_line(finding.snippet).expandtabs(4)}"
    if marked:
        yield f"{margin} | {' ' * len(lead)}{'^' * len(marked)}{remark}"
    yield f"{margin} |"


def _group(findings: Sequence[Finding], colour: bool) -> Iterator[str]:
    files = counted(len({finding.path for finding in findings}), "file")
    yield f"{_heading(findings[0], colour)} ({counted(len(findings), 'finding')} in {files})"
    for finding in phrases.sample(findings, limits.PLACES_SHOWN):
        yield f"  --> {where(finding)}: {one_line(finding.snippet.strip() or finding.trigger, 100)}"
        if finding.chain:
            yield f"      through {phrases.chain(finding)}"
    if len(findings) > limits.PLACES_SHOWN:
        yield f"  ... and {len(findings) - limits.PLACES_SHOWN:,} more, which --json lists"
    yield from _notes("  ", _about_the_rule(findings[0]))
    yield ""


def _about_the_rule(finding: Finding) -> dict[str, str]:
    return {
        "rule": rule_in_words(finding.rule),
        "why": phrases.why(finding),
        "instead": finding.rule.instead,
        "from": f"{finding.source} (mneme show {finding.decision.id})",
    }


def _notes(margin: str, notes: dict[str, str]) -> list[str]:
    return [f"{margin} = {label}: {one_line(text, 1000)}" for label, text in notes.items() if text]
