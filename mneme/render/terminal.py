"""A report for a person: where, what, why, the remedy, and how much was really checked."""

from collections.abc import Iterator

from mneme.model import Finding, Report, Severity
from mneme.render.phrases import counted, one_line, rule_in_words, where

_MOST_GAPS = 10


def render(report: Report, whole_files: bool, colour: bool = False) -> str:
    lines = [line for finding in report.violations for line in _finding(finding, whole_files, colour)]
    lines += [f"policy weakened: {one_line(change.message, 1000)}" for change in report.policy_changes]
    lines += [f"waived: {where(w.finding)} ({w.finding.decision.id}): {one_line(w.reason)}" for w in report.waived]
    gaps = [f"{gap.path}: {gap.reason}" if gap.path else gap.reason for gap in report.unevaluated]
    lines += [f"not checked: {one_line(gap)}" for gap in gaps[:_MOST_GAPS]]
    lines += [f"not checked: {len(gaps) - _MOST_GAPS:,} more, which --json lists"] * (len(gaps) > _MOST_GAPS)
    errors = sum(finding.rule.severity is Severity.FAIL for finding in report.violations)
    files = counted(len(report.checked), "file" if whole_files else "changed file")
    summary = [f"{counted(errors, 'error')} and {counted(len(report.violations) - errors, 'warning')}; {files} checked"]
    summary += [f"{counted(report.old_debt, 'older finding')} not counted"] * bool(report.old_debt)
    result = "INCOMPLETE" if report.errors else report.verdict
    return "\n".join([*lines, "; ".join(summary), f"Result: {result}"])


def _finding(finding: Finding, whole_files: bool, colour: bool) -> Iterator[str]:
    decision, rule = finding.decision, finding.rule
    level, code = ("error", 31) if rule.severity is Severity.FAIL else ("warning", 33)
    heading = f"{level}[{one_line(decision.id)}]"
    yield (f"\x1b[1;{code}m{heading}\x1b[0m" if colour else heading) + f": {one_line(decision.title)}"
    margin = " " * max(2, len(str(finding.line or "")))
    if finding.line and finding.column:
        lead = one_line(finding.snippet[: finding.column - 1]).expandtabs(4)
        marked = one_line(finding.snippet[finding.column - 1 :][: len(finding.trigger)])
        yield f"{margin}--> {where(finding)}:{finding.column}"
        yield f"{margin} |"
        yield f"{finding.line:>{len(margin)}} | {one_line(finding.snippet).expandtabs(4)}"
        if marked:
            yield f"{margin} | {' ' * len(lead)}{'^' * len(marked)}{'' if whole_files else ' added by this change'}"
        yield f"{margin} |"
    else:
        yield f"{margin}--> {where(finding)}: {one_line(finding.snippet or finding.trigger)}"
    notes = {"rule": rule_in_words(rule), "why": decision.why, "instead": rule.instead}
    notes["from"] = f"{finding.source} (mneme show {decision.id})"
    yield from (f"{margin} = {label}: {one_line(text, 700)}" for label, text in notes.items() if text)
    yield ""
