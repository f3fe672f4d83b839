"""The one function that judges changes, for the agent, the commit hook and CI alike."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from mneme.check import weakening
from mneme.check.delta import Hits, introduced
from mneme.check.moves import Moves
from mneme.check.waivers import Waiver, valid_waivers
from mneme.decisions.corpus import Corpus
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN, Command, Decision, FileChange, Finding, Link, Report, Rule, Unevaluated, Waived
from mneme.rules import KINDS
from mneme.rules.kind import Committed, Hit
from mneme.syntax.comments import in_comment
from mneme.syntax.source import Source
from mneme.workspace import files, globs

COMMAND_PATH = "<command>"
PLUGIN_FOLDER = ".hermes/plugins/mneme"

_LONGEST_SNIPPET = 400


def applies(rule: Rule, path: str) -> bool:
    return globs.in_scope(rule, path) and KINDS[rule.kind].reads(rule, path)


def is_exempt(corpus: Corpus, path: str) -> bool:
    return corpus.is_policy_file(path) or path.startswith(PLUGIN_FOLDER + "/")


def hits_of(rule: Rule, source: Source) -> list[Hit]:
    find = KINDS[rule.kind].in_text
    hits = [hit for hit in find(rule, source) if source.is_known(hit.start or 0, hit.end)] if find else []
    return [hit for hit in hits if not (rule.ignore_comments and in_comment(source, hit.start or 0))]


def check_changes(
    corpus: Corpus,
    changes: Sequence[FileChange],
    committed: Committed | None = None,
) -> Report:
    """Report what the changes introduce. Paths are from the root. By default, every `before` counts as committed."""
    befores = {change.moved_from or change.path: change.before for change in changes}
    judge = _Judge(corpus, changes, committed or befores.get)
    return Report.joined(judge.file(change) for change in changes if not is_exempt(corpus, change.path))


def check_commands(corpus: Corpus, commands: Iterable[Command]) -> Report:
    rules = [(decision, rule, find) for decision, rule in corpus.rules if (find := KINDS[rule.kind].in_command)]
    findings = {
        (decision.id, rule, key): Finding(
            decision, rule, COMMAND_PATH, key, key, snippet=_shown(" ".join(command.words))
        )
        for command in dict.fromkeys(commands)
        for decision, rule, find in rules
        for key in find(rule, command)
    }
    return Report(tuple(findings.values()))


def _shown(text: str) -> str:
    return text[:_LONGEST_SNIPPET].replace(UNKNOWN, "...")


def _existence(root: str, pending: dict[str, str | None]) -> Callable[[str], bool]:
    @cache
    def exists(path: str) -> bool:
        if path in pending:
            return pending[path] is not None
        is_new_folder = path.endswith("/") and any(name.startswith(path) for name in pending)
        return is_new_folder or os.path.exists(os.path.join(root, path))

    return exists


class _Version(NamedTuple):
    """An earlier text of a file. If it was at a path that still exists, `stayed` is what is there now."""

    source: Source
    stayed: Source | None = None

    def debt(self, rule: Rule) -> Hits:
        had = Hits(self.source, hits_of(rule, self.source))
        return (
            Hits(self.source, introduced(had, [Hits(self.stayed, hits_of(rule, self.stayed))])) if self.stayed else had
        )


class _Judge:
    def __init__(self, corpus: Corpus, changes: Sequence[FileChange], committed: Committed) -> None:
        self._corpus, self._committed = corpus, committed
        self._moves = Moves(changes)
        self._exists = _existence(corpus.root, {c.path: c.after for c in changes})
        self._existed = _existence(corpus.root, {c.moved_from or c.path: c.before for c in changes})
        self._path_rules = [(d, rule) for d, rule in corpus.rules if KINDS[rule.kind].in_change]
        self._text_rules = [(d, rule) for d, rule in corpus.rules if KINDS[rule.kind].in_text]

    def file(self, change: FileChange) -> Report:
        opaque = None if change.after is None else files.as_opaque(change.after)
        source = Source(change.path, "" if opaque else change.after or "", self._exists)
        earlier = cache(lambda: self._earlier(change))
        parts = list(self._placement(change, source))
        rules = [(d, rule) for d, rule in self._text_rules if change.after is not None and applies(rule, change.path)]
        if opaque:
            parts.append(Report(unevaluated=(Unevaluated(change.path, opaque.reason, opaque.fault and bool(rules)),)))
        elif source.unknowns:
            parts.append(Report(unevaluated=(Unevaluated(change.path, "part of it is known only when it runs"),)))
        for decision, rule in () if opaque else rules:
            try:
                if hits := hits_of(rule, source):
                    parts.append(self._delta(decision, rule, Hits(source, hits), earlier()))
            except CannotTell as error:
                parts.append(Report(unevaluated=(Unevaluated(change.path, str(error), isinstance(error, OverLimit)),)))
        if waivers := valid_waivers(source):
            try:
                known = [valid_waivers(version.source) for version in earlier()]
            except CannotTell:
                known = []
            parts.append(Report(policy_changes=tuple(weakening.by_waivers(self._corpus, change.path, waivers, known))))
        report = Report.joined(parts)
        violations = sorted(report.violations, key=lambda finding: (finding.line or 0, finding.column or 0))
        gaps = tuple(dict.fromkeys(report.unevaluated))
        return replace(report, violations=tuple(violations), unevaluated=gaps, checked=() if gaps else (change.path,))

    def _earlier(self, change: FileChange) -> list[_Version]:
        versions = []
        if change.before is not None and not isinstance(change.before, Link):
            if opaque := files.as_opaque(change.before):
                raise (OverLimit if opaque.fault else CannotTell)(
                    f"its earlier version cannot be read: {opaque.reason}"
                )
            versions.append(_Version(Source(change.moved_from or change.path, change.before, self._existed)))
        if not change.moved_from and (old := self._moves.origin(change)):
            stayed = None if old.after is None else Source(old.path, old.after, self._exists)
            versions.append(_Version(Source(old.path, old.before or "", self._existed), stayed))
        return versions

    def _placement(self, change: FileChange, source: Source) -> Iterator[Report]:
        steps = [change]
        if change.moved_from:
            steps = [FileChange(change.moved_from, change.before, None), FileChange(change.path, None, change.after)]
        for decision, rule in self._path_rules:
            find = KINDS[rule.kind].in_change
            for step in steps:
                if find and applies(rule, step.path) and (done := find(step, self._committed)):
                    finding = Finding(decision, rule, step.path, "path", done, selector=rule.value)
                    waiver = _waiver(source, decision, Hit("path"))
                    yield Report(waived=(_waived(finding, waiver),)) if waiver else Report((finding,))

    def _delta(self, decision: Decision, rule: Rule, now: Hits, earlier: list[_Version]) -> Report:
        versions = [now, *(old.debt(rule) for old in earlier if applies(rule, old.source.path))]

        def new(waived: bool) -> list[Hit]:
            first, *rest = (
                Hits(source, [hit for hit in hits if bool(_waiver(source, decision, hit)) == waived])
                for source, hits in versions
            )
            return introduced(first, rest)

        violations = [_finding(decision, rule, now.source, hit) for hit in new(waived=False)]
        waived = [
            _waived(_finding(decision, rule, now.source, hit), waiver)
            for hit in new(waived=True)
            if (waiver := _waiver(now.source, decision, hit))
        ]
        return Report(tuple(violations), waived=tuple(waived), old_debt=len(now.hits) - len(violations) - len(waived))


def _waiver(source: Source, decision: Decision, hit: Hit) -> Waiver | None:
    for waiver in source.derive(valid_waivers):
        if waiver.covers(decision.id, None if hit.start is None else source.line_of(hit.start)):
            return waiver
    return None


def _waived(finding: Finding, waiver: Waiver) -> Waived:
    return Waived(finding, waiver.reason, waiver.until, waiver.line)


def _finding(decision: Decision, rule: Rule, source: Source, hit: Hit) -> Finding:
    selector = globs.first_match(rule.include_paths, source.path)
    if hit.start is None:
        return Finding(decision, rule, source.path, hit.key, hit.key, selector=selector)
    line = source.line_of(hit.start)
    snippet = source.lines[line - 1][:_LONGEST_SNIPPET].decode(errors="replace")
    trigger = source.text(hit.start, min(hit.end, hit.start + _LONGEST_SNIPPET))
    return Finding(decision, rule, source.path, hit.key, trigger, line, source.column_of(hit.start), snippet, selector)
