"""A report for a CI system: SARIF 2.1.0, GitHub's workflow commands, or GitLab's Code Quality report."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from mneme import limits
from mneme.errors import place
from mneme.model import Decision, Finding, Report, Severity
from mneme.render import phrases
from mneme.render.phrases import escaped, one_line
from mneme.version import VERSION

_SARIF_LEVELS = {Severity.FAIL: "error", Severity.WARN: "warning", Severity.ASK: "note", Severity.NOTE: "note"}
_GITHUB_LEVELS = {Severity.FAIL: "error", Severity.WARN: "warning", Severity.ASK: "warning", Severity.NOTE: "notice"}
_GITLAB_LEVELS = {Severity.FAIL: "critical", Severity.WARN: "major", Severity.ASK: "minor", Severity.NOTE: "info"}


def sarif(report: Report, prefix: str) -> dict[str, Any]:
    """`prefix` leads from the top of the repository to the project's root."""
    findings = report.findings
    decisions = {finding.decision.id: finding.decision for finding in findings}
    results = [_result(finding, fingerprint, prefix) for finding, fingerprint in _fingerprinted(findings)]
    notes = [{"level": level, "message": {"text": _sarif_text(text)}} for level, text in _notes(report)]
    run = {
        "tool": {"driver": {"name": "mneme", "version": VERSION, "rules": [_rule(d) for d in decisions.values()]}},
        "invocations": [{"executionSuccessful": not report.errors, "toolExecutionNotifications": notes}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _fingerprinted(findings: Iterable[Finding]) -> Iterator[tuple[Finding, str]]:
    """No line number goes into a fingerprint, so an alert keeps its identity when the code around it moves."""
    seen: Counter[tuple[str, ...]] = Counter()
    for finding in findings:
        seen[finding.identity] += 1
        yield finding, _hashed(finding.identity, seen[finding.identity])


def _hashed(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _location(finding: Finding) -> tuple[str, int | None]:
    """These formats need a file, so a finding that has none is shown at its rule."""
    return (finding.path, finding.line) if finding.is_in_a_file else (finding.decision.path, finding.rule.line)


def _result(finding: Finding, fingerprint: str, prefix: str) -> dict[str, Any]:
    path, line = _location(finding)
    region = {"startLine": line or 1}
    if finding.column:
        region["startColumn"] = finding.column
    location = {"artifactLocation": {"uri": quote(os.fsencode(prefix + path))}, "region": region}
    return {
        "ruleId": finding.decision.id,
        "level": _SARIF_LEVELS[finding.rule.severity],
        "message": {"text": _sarif_text(phrases.message(finding))},
        "locations": [{"physicalLocation": location}],
        # GitHub's upload action adds `primaryLocationLineHash`, and warns of any that is not its own.
        "partialFingerprints": {"mneme/v1": fingerprint},
    }


def _rule(decision: Decision) -> dict[str, Any]:
    return {
        "id": decision.id,
        "shortDescription": {"text": decision.title},
        "fullDescription": {"text": decision.summary or decision.title},
        "help": {"text": f"{decision.summary or decision.title} ({decision.path})"},
    }


def _notes(report: Report) -> Iterator[tuple[str, str]]:
    for problem in report.errors:
        yield "error", str(problem)
    for change in report.policy_changes:
        yield "warning", f"Policy weakened: {change.message}"
    for gap in report.unevaluated:
        yield "note", f"Not checked: {gap.path or 'a step'}: {gap.reason}"
    # GitHub opens an alert for every result, suppressed or not, so a waived finding is no result.
    for waived in report.waived:
        yield "note", f"Waived: {phrases.where(waived.finding)} ({waived.finding.decision.id}): {waived.reason}"


def _sarif_text(text: str) -> str:
    """In a SARIF message, square brackets make a link."""
    return text.replace("[", "\\[").replace("]", "\\]")


def gitlab(report: Report, prefix: str) -> list[dict[str, Any]]:
    """A policy that is weakened or does not load is listed too, since the format has no other place for that."""
    issues = []
    for finding, fingerprint in _fingerprinted(report.findings):
        level, text = _GITLAB_LEVELS[finding.rule.severity], phrases.message(finding)
        path, line = _location(finding)
        issues.append(_issue(finding.decision.id, level, text, fingerprint, prefix + path, line))
    for change in report.policy_changes:
        text = f"Policy weakened: {change.message}"
        issues.append(_issue("mneme", "minor", text, _hashed(change.path, text), prefix + change.path, line=None))
    for problem in report.errors:
        path = prefix + (problem.path or ".")
        issues.append(_issue("mneme", "blocker", str(problem), _hashed(str(problem)), path, problem.line))
    return issues


def _issue(check: str, level: str, text: str, fingerprint: str, path: str, line: int | None) -> dict[str, Any]:
    return {
        "check_name": check,
        "description": text,
        "fingerprint": fingerprint,
        "severity": level,
        "location": {"path": path, "lines": {"begin": line or 1}},
    }


def github(report: Report, prefix: str) -> Iterator[str]:
    """GitHub shows ten annotations of a level, and its log drops their properties, so each text names its place."""
    findings = report.findings
    for finding in findings:
        path, line = _location(finding)
        where = place(prefix + path, line) if finding.is_in_a_file else finding.path
        text = f"{escaped(where)}: {phrases.message(finding)}"
        level = _GITHUB_LEVELS[finding.rule.severity]
        yield _command(level, text, file=prefix + path, line=line, col=finding.column, title=finding.decision.id)
    for change in report.policy_changes:
        path = prefix + change.path
        yield _command("warning", one_line(f"{path}: {change.message}", 2000), file=path, title="Policy weakened")
    for problem in report.errors:
        file = prefix + problem.path if problem.path else None
        yield _command("error", one_line(str(problem), 2000), file=file, line=problem.line)
    if report.unevaluated:
        gaps = "\n".join(phrases.gap_in_words(gap) for gap in report.unevaluated[: limits.GAPS_ANNOTATED])
        yield _command("notice", gaps, title=f"Not checked ({len(report.unevaluated)})")
    if findings:
        yield _command("notice", f"{phrases.totals(report)}. This step's log lists them all.", title="mneme")


def _command(level: str, text: str, **properties: object) -> str:
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
    head = f"{level} {listed}" if listed else level
    return f"::{head}::{_data(text)}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(value: str) -> str:
    return escaped(_data(value)).replace(":", "%3A").replace(",", "%2C")
