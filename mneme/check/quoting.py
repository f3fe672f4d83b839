"""Keeping private files out of messages. A call that has not run may copy one, which the model has never seen.

A message quotes only what the model sent, or what git does not ignore inside the project.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from mneme.model import Finding, PolicyChange, Report, Unevaluated, Waived
from mneme.predict.prediction import Prediction
from mneme.workspace.root import relative_to
from mneme.workspace.tree import Tree

NOT_QUOTED = "(not quoted, as it may come from a file that is ignored or outside the project)"
_WORD = re.compile(r"\w+")


def withheld(report: Report, prediction: Prediction, disk: Tree) -> Report:
    """A report on a prediction, without the text that may have come from a private file."""
    if not prediction.texts_read or not _quotes_anything(report, disk):
        return report
    private = _private_among(prediction.texts_read, disk)
    if not private:
        return report
    public = [text for path, text in prediction.texts_read.items() if path not in private]
    known = _words([prediction.sent, *prediction.texts_read, *public])
    secret = _words(prediction.texts_read[path] for path in private) - known

    def named(path: str) -> str:
        """A new file's name may be made of such text too."""
        return path if path.startswith("<") or disk.has(path) else _masked(path, secret)

    def cleaned(finding: Finding) -> Finding:
        finding = finding._replace(path=named(finding.path), chain=tuple(map(named, finding.chain)))
        is_about_the_path = finding.line is None and not finding.snippet and not _words([finding.trigger]) & secret
        if is_about_the_path or _words([finding.snippet, finding.trigger]) <= known:
            return finding._replace(advice="" if _words([finding.advice]) & secret else finding.advice)
        return unquoted(finding)

    def cleaned_gap(gap: Unevaluated) -> Unevaluated:
        """A reason quotes no content, but it may name a program."""
        programs = _words(command.words[0] for command in prediction.commands)
        return gap._replace(path=gap.path and named(gap.path), reason=_masked(gap.reason, secret & programs))

    def cleaned_waiver(waived: Waived) -> Waived:
        reason = waived.reason if _words([waived.reason]) <= known else NOT_QUOTED
        return waived._replace(finding=cleaned(waived.finding), reason=reason)

    def cleaned_change(change: PolicyChange) -> PolicyChange:
        """The other kinds quote only the policy as it was."""
        quotes_the_call = change.kind in ("trailer", "narrowed", "personal")
        return change._replace(message=_masked(change.message, secret)) if quotes_the_call else change

    return replace(
        report,
        policy_changes=tuple(map(cleaned_change, report.policy_changes)),
        findings=tuple(map(cleaned, report.findings)),
        waived=tuple(map(cleaned_waiver, report.waived)),
        checked=tuple(map(named, report.checked)),
        unevaluated=tuple(map(cleaned_gap, report.unevaluated)),
    )


def unquoted(finding: Finding) -> Finding:
    return finding._replace(trigger=NOT_QUOTED, snippet="", column=None, advice="")


def _quotes_anything(report: Report, disk: Tree) -> bool:
    """Most calls are clean edits of files that exist, and git need not be asked about those."""
    has_text = report.findings or report.waived or report.unevaluated or report.policy_changes
    return bool(has_text) or not all(map(disk.has, report.checked))


def _private_among(paths: Iterable[str], disk: Tree) -> set[str]:
    inside = {path: relative_to(disk.root, path) for path in paths}
    ignored = disk.ignored([path for path in inside.values() if path])
    return {path for path, own in inside.items() if not own or own in ignored or ".git" in own.split("/")}


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text)}


def _masked(text: str, secret: set[str]) -> str:
    return _WORD.sub(lambda word: "..." if word[0] in secret else word[0], text)
