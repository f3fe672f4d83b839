"""From hits to the findings of a report."""

from collections.abc import Iterable

from mneme import limits
from mneme.check.scope import Entry
from mneme.check.waivers import Waiver
from mneme.languages.source import Source
from mneme.model import UNKNOWN, Finding, Report, Waived
from mneme.rules.kind import Hit
from mneme.workspace import globs


def shown(text: str) -> str:
    return text[: limits.SNIPPET_BYTES].replace(UNKNOWN, "...")


def findings_of(entry: Entry, source: Source, hits: Iterable[Hit]) -> list[Finding]:
    selector = globs.first_match(entry.rule.include_paths, source.path)
    snippets: dict[int, str] = {}
    findings = []
    for hit in hits:
        trigger, line, column, snippet = hit.key, None, None, ""
        if hit.start is not None:
            trigger = source.text(hit.start, min(hit.end, hit.start + limits.SNIPPET_BYTES))
            line, column = source.line_of(hit.start), source.column_of(hit.start)
            if line not in snippets:
                snippets[line] = source.lines[line - 1][: limits.SNIPPET_BYTES].decode(errors="replace")
            snippet = snippets[line]
        findings.append(
            Finding(
                entry.decision,
                entry.rule,
                source.path,
                hit.key,
                trigger,
                line,
                column,
                snippet,
                selector,
                advice=hit.advice,
            )
        )
    return findings


def report_of(findings: Iterable[tuple[Finding, Waiver | None]]) -> Report:
    """Each finding comes with the waiver that covers it, if one does."""
    standing, waived = [], []
    for finding, waiver in findings:
        if waiver is None:
            standing.append(finding)
        else:
            waived.append(Waived(finding, waiver.reason, waiver.until, waiver.line))
    return Report(tuple(standing), waived=tuple(waived))
