"""Applying one project's rules to a comparison, and to commands."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from mneme.check import weakening
from mneme.check.delta import Hits, introduced
from mneme.check.moves import Moves, text_in
from mneme.check.waivers import Waiver, valid_waivers
from mneme.decisions.corpus import Corpus
from mneme.errors import CannotTell, NoReader, OverLimit
from mneme.languages.source import Source
from mneme.model import (
    COMMAND_PATH,
    UNKNOWN,
    Command,
    Decision,
    FileChange,
    Finding,
    Link,
    Opaque,
    Report,
    Rule,
    Unevaluated,
    Unreadable,
    Waived,
)
from mneme.rules import kind_named
from mneme.rules.kind import Breach, Hit
from mneme.workspace import files, globs
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import Tree

_LONGEST_SNIPPET = 400


def applies(rule: Rule, path: str) -> bool:
    return globs.in_scope(rule, path) and kind_named(rule.kind).concerns(rule, path)


def is_exempt(corpus: Corpus, path: str) -> bool:
    return corpus.is_policy_file(path) or weakening.is_gates_plugin(path)


def hits_of(rule: Rule, source: Source) -> tuple[list[Hit], CannotTell | None]:
    """A rule's hits in known text, and why it could not read all of the file, if so."""
    find = kind_named(rule.kind).in_text
    hits = []
    try:
        for hit in find(rule, source) if find else ():
            if source.is_known(hit.start or 0, hit.end):
                hits.append(hit)
    except CannotTell as error:
        return hits, error
    return hits, None


def check_changes(corpus: Corpus, comparison: Comparison) -> Report:
    """Report what the comparison's changes introduce."""
    judge = _Judge(corpus, comparison)
    reports = [judge.file(change) for change in comparison.changes if not is_exempt(corpus, change.path)]
    report = Report.joined([*reports, *judge.whole_project()])
    unread = {gap.path for gap in report.unevaluated}
    return replace(report, checked=tuple(path for path in report.checked if path not in unread))


def check_commands(corpus: Corpus, commands: Iterable[Command], tree: Tree) -> Report:
    rules = [(decision, rule, find) for decision, rule in corpus.rules if (find := kind_named(rule.kind).in_command)]
    findings = {
        (decision.id, rule, key): Finding(
            decision, rule, COMMAND_PATH, key, key, snippet=_shown(" ".join(command.words))
        )
        for command in dict.fromkeys(commands)
        for decision, rule, find in rules
        for key in find(rule, command, tree)
    }
    return Report(tuple(findings.values()))


def _shown(text: str) -> str:
    return text[:_LONGEST_SNIPPET].replace(UNKNOWN, "...")


class _Version(NamedTuple):
    """An earlier text of a file. If it was at a path that still exists, `stayed` is what is there now."""

    source: Source
    stayed: Source | None = None

    def debt(self, rule: Rule) -> Hits:
        had = Hits(self.source, hits_of(rule, self.source)[0])
        return (
            Hits(self.source, introduced(had, [Hits(self.stayed, hits_of(rule, self.stayed)[0])]))
            if self.stayed
            else had
        )


class _Judge:
    def __init__(self, corpus: Corpus, comparison: Comparison) -> None:
        self._corpus, self._comparison = corpus, comparison
        self._moves = Moves(comparison.changes)
        is_end = comparison.occasion in (Occasion.END, Occasion.AUDIT)
        due = [(d, rule) for d, rule in corpus.rules if is_end or not kind_named(rule.kind).waits_for_the_end]
        self._path_rules = [(d, rule) for d, rule in due if kind_named(rule.kind).in_change]
        self._text_rules = [(d, rule) for d, rule in due if kind_named(rule.kind).in_text]
        self._project_rules = [(d, rule) for d, rule in due if kind_named(rule.kind).in_project]

    def whole_project(self) -> Iterator[Report]:
        for decision, rule in self._project_rules:
            find = kind_named(rule.kind).in_project
            for found in find(rule, self._comparison) if find else ():
                if isinstance(found, Unevaluated):
                    yield Report(unevaluated=(found,))
                elif found.is_old:
                    yield Report(old_debt=1)
                elif not is_exempt(self._corpus, found.path):
                    yield self._breach(decision, rule, found)

    def _breach(self, decision: Decision, rule: Rule, breach: Breach) -> Report:
        after = self._comparison.after
        content = after.read(breach.path)
        source = Source(breach.path, "" if content is None or isinstance(content, Opaque) else content, after)
        finding = _finding(decision, rule, source, breach.hit)._replace(chain=breach.chain, advice=breach.advice)
        waiver = _waiver(source, decision, breach.hit)
        return Report(waived=(_waived(finding, waiver),)) if waiver else Report((finding,))

    def file(self, change: FileChange) -> Report:
        content = files.as_stored(change.after or "")
        opaque = content if isinstance(content, Opaque) else None
        source = Source(change.path, "" if isinstance(content, Opaque) else content, self._comparison.after)
        earlier = cache(lambda: self._earlier(change))
        parts = list(self._placement(change, source))
        rules = [(d, rule) for d, rule in self._text_rules if change.after is not None and applies(rule, change.path)]
        if opaque:
            is_fault = isinstance(opaque, Unreadable) and bool(rules)
            parts.append(Report(unevaluated=(Unevaluated(change.path, opaque.reason, is_fault),)))
        elif source.unknowns:
            parts.append(Report(unevaluated=(Unevaluated(change.path, "part of it is known only when it runs"),)))
        for decision, rule in () if opaque else rules:
            try:
                hits, stop = hits_of(rule, source)
                if hits:
                    parts.append(self._delta(decision, rule, Hits(source, hits), earlier()))
                if stop:
                    raise stop
            except CannotTell as error:
                gap = Unevaluated(change.path, str(error), isinstance(error, OverLimit), isinstance(error, NoReader))
                parts.append(Report(unevaluated=(gap,)))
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
        before_tree, after_tree = self._comparison.before, self._comparison.after
        if change.before is not None and not isinstance(change.before, Link):
            before = files.as_stored(change.before)
            if isinstance(before, Opaque):
                error = OverLimit if isinstance(before, Unreadable) else CannotTell
                raise error(f"its earlier version cannot be read: {before.reason}")
            versions.append(_Version(Source(change.old_path, before, before_tree)))
        if not change.moved_from and (old := self._moves.origin(change)):
            stayed = Source(old.path, text_in(old.after), after_tree) if old.after is not None else None
            versions.append(_Version(Source(old.path, text_in(old.before), before_tree), stayed))
        for tree in self._comparison.inherited:
            if isinstance(theirs := tree.read(change.path), str):
                versions.append(_Version(Source(change.path, theirs, tree)))
        return versions

    def _placement(self, change: FileChange, source: Source) -> Iterator[Report]:
        steps = [change]
        if change.moved_from:
            steps = [FileChange(change.moved_from, change.before, None), FileChange(change.path, None, change.after)]
        for decision, rule in self._path_rules:
            find = kind_named(rule.kind).in_change
            for step in steps:
                if find and applies(rule, step.path) and (done := find(rule, step, self._comparison)):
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
