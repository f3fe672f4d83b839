"""A report for a CI system: SARIF 2.1.0, or GitHub's workflow commands."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from mneme.model import Finding, Report, Severity
from mneme.render.phrases import message
from mneme.version import VERSION


def _level(finding: Finding) -> str:
    return "error" if finding.rule.severity is Severity.FAIL else "warning"


def _location(path: str, line: int | None = None, column: int | None = None) -> list[dict[str, Any]]:
    region = {"startLine": line or 1, **({"startColumn": column} if column else {})}
    return [{"physicalLocation": {"artifactLocation": {"uri": quote(os.fsencode(path))}, "region": region}}]


def sarif(report: Report, prefix: str) -> dict[str, Any]:
    """`prefix` leads from the top of the repository to the project's root."""
    findings = [*((finding, None) for finding in report.violations), *((w.finding, w.reason) for w in report.waived)]
    decisions = {finding.decision.id: finding.decision for finding, _ in findings}
    seen: Counter[tuple[str, ...]] = Counter()
    results = []
    for finding, excuse in findings:
        seen[finding.identity] += 1
        # No line number goes in, so an alert keeps its identity when the code around it moves.
        fingerprint = hashlib.sha256(ascii((finding.identity, seen[finding.identity])).encode()).hexdigest()
        results.append(
            {
                "ruleId": finding.decision.id,
                "level": _level(finding),
                "message": {"text": message(finding).replace("[", "\\[").replace("]", "\\]")},
                "locations": _location(prefix + finding.path, finding.line, finding.column),
                "partialFingerprints": {"mneme/v1": fingerprint},
                **({"suppressions": [{"kind": "inSource", "justification": excuse}]} if excuse else {}),
            }
        )
    notes = [("error", str(problem)) for problem in report.errors]
    notes += [("warning", f"Policy weakened: {change.message}") for change in report.policy_changes]
    notes += [("note", f"Not checked: {gap.path or 'a step'}: {gap.reason}") for gap in report.unevaluated]
    rules = [
        {"id": d.id, "shortDescription": {"text": d.title}, "help": {"text": f"{d.summary or d.title} ({d.path})"}}
        for d in decisions.values()
    ]
    invocation = {
        "executionSuccessful": not report.errors,
        "toolExecutionNotifications": [{"level": level, "message": {"text": text}} for level, text in notes],
    }
    run = {
        "tool": {"driver": {"name": "mneme", "version": VERSION, "rules": rules}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def github(report: Report, prefix: str) -> Iterator[str]:
    for finding in report.violations:
        place = {"file": prefix + finding.path, "line": finding.line, "col": finding.column}
        yield _command(_level(finding), message(finding), **place, title=finding.decision.id)
    for change in report.policy_changes:
        yield _command("warning", change.message, file=prefix + change.path, title="Policy weakened")
    for problem in report.errors:
        yield _command("error", str(problem), file=problem.path and prefix + problem.path, line=problem.line)
    if report.unevaluated:
        gaps = "\n".join(f"{gap.path or 'a step'}: {gap.reason}" for gap in report.unevaluated[:50])
        yield _command("notice", gaps, title="Not checked")


def _command(level: str, text: str, **properties: object) -> str:
    def escaped(value: object, special: str) -> str:
        return "".join(f"%{ord(letter):02X}" if letter in special else letter for letter in str(value))

    listed = ",".join(name + "=" + escaped(value, "%\r\n:,") for name, value in properties.items() if value)
    return f"::{level} {listed}::".replace(" ::", "::") + escaped(text, "%\r\n")
