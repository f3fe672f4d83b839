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
    columns = _Columns(source)
    findings = []
    for hit in hits:
        finding = Finding(
            entry.decision, entry.rule, source.path, hit.key, hit.key, selector=selector, advice=hit.advice
        )
        if hit.start is not None:
            line = source.line_of(hit.start)
            finding = finding._replace(
                trigger=source.text(hit.start, min(hit.end, hit.start + limits.SNIPPET_BYTES)),
                line=line,
                column=columns.at(hit.start, line),
                snippet=source.lines[line - 1][: limits.SNIPPET_BYTES].decode(errors="replace"),
            )
        findings.append(finding)
    return findings


def report_of(findings: Iterable[tuple[Finding, Waiver | None]]) -> Report:
    """Each finding comes with the waiver that covers it, if one does."""
    violations, waived = [], []
    for finding, waiver in findings:
        if waiver is None:
            violations.append(finding)
        else:
            waived.append(Waived(finding, waiver.reason, waiver.until, waiver.line))
    return Report(tuple(violations), waived=tuple(waived))


class _Columns:
    """Counts on from the last offset, so that many hits on one long line do not each count from its start."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._line, self._offset, self._column = 0, 0, 1

    def at(self, offset: int, line: int) -> int:
        if line == self._line and offset >= self._offset:
            self._column += len(self._source.text(self._offset, offset))
        else:
            self._column = self._source.column_of(offset)
        self._line, self._offset = line, offset
        return self._column
