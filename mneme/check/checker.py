"""Applying one project's rules to a comparison, and to commands."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mneme.check.files import reporting
from mneme.check.files.changed_files import ChangedFile, changed_files, source_in
from mneme.check.files.texts import check_texts
from mneme.check.scope import Entry, RuleIndex, applies, index_of, is_exempt
from mneme.check.waivers import added_waiver, valid_waivers, waivers_of
from mneme.decisions.corpus import Corpus
from mneme.languages.source import Source
from mneme.model import COMMAND_PATH, Command, FileChange, Finding, Report, Unevaluated, Unreadable
from mneme.rules import FOLLOW_LINTER
from mneme.rules.kind import Breach, ChangeKind, CommandKind, Hit, PathKind, ProjectKind
from mneme.workspace.comparison import Comparison
from mneme.workspace.git.other_side import is_brought
from mneme.workspace.origins import Origins
from mneme.workspace.tree import Tree

__all__ = ["applies", "check_changes", "check_commands", "is_exempt"]


def check_changes(corpus: Corpus, comparison: Comparison) -> Report:
    """Report what the comparison's changes introduce."""
    if not any(rule.kind == FOLLOW_LINTER for _, rule in corpus.rules):
        return _check_changes(corpus, comparison)
    from mneme.check.guarding.following import check_following

    return check_following(corpus, comparison, _check_changes)


def _check_changes(corpus: Corpus, comparison: Comparison) -> Report:
    index = index_of(corpus)
    changes = [change for change in comparison.changes if not is_exempt(corpus, change.path)]
    files = changed_files([change for change in changes if not change.path.endswith("/")], comparison)
    for side in comparison.inherited:
        side.prefetch([file.path for file in files])
    report = Report.joined(
        [
            *(part for file in files for part in _check_path(index, file, comparison)),
            Report(unevaluated=tuple(_unreadable(index, files, changes))),
            check_texts(corpus, comparison, files),
            *(part for entry in index.project_rules for part in _check_project(corpus, entry, comparison)),
        ]
    )
    return _in_order(report, [file.path for file in files])


def check_commands(corpus: Corpus, commands: Iterable[Command], tree: Tree) -> Report:
    findings = {}
    for command in dict.fromkeys(commands):
        for position, decision, rule, kind in index_of(corpus).command_rules:
            assert isinstance(kind, CommandKind)
            for key in kind.in_command(rule, command, tree):
                snippet = reporting.shown(" ".join(command.words))
                findings[position, key] = Finding(decision, rule, COMMAND_PATH, key, key, snippet=snippet)
    return Report(tuple(findings.values()))


def _unreadable(index: RuleIndex, files: Sequence[ChangedFile], changes: Sequence[FileChange]) -> Iterator[Unevaluated]:
    for file in files:
        if gap := file.gap(index.reads):
            yield gap
    for change in changes:
        folder = change.path.removesuffix("/")
        if folder != change.path and isinstance(change.after, Unreadable) and index.may_cover_below(folder):
            yield Unevaluated(change.path, f"the folder is {change.after.reason}", fault=True)


def _check_path(index: RuleIndex, file: ChangedFile, comparison: Comparison) -> Iterator[Report]:
    """Apply the rules that go by what was done to a path. To them, a move is a deletion and a creation."""
    if file.may_be_unchanged:
        return
    change = file.change
    steps = [change]
    if change.moved_from:
        steps = [FileChange(change.moved_from, change.before, None), FileChange(change.path, None, change.after)]
    for step in steps:
        for _, decision, rule, kind in index.path_rules(step.path):
            assert isinstance(kind, PathKind)
            done = kind.in_change(rule, step, comparison)
            if done and is_brought(step, comparison.inherited):
                yield Report(old_debt=1)
            elif done:
                finding = Finding(decision, rule, step.path, "path", done, selector=rule.value)
                waivers = waivers_of(file.source, decision.id, [Hit("path")]) if file.source else {}
                yield reporting.report_of([(finding, waivers.get(Hit("path")))])


def _check_project(corpus: Corpus, entry: Entry, comparison: Comparison) -> Iterator[Report]:
    """Apply a rule that needs more than one file, and so tells new from old by itself."""
    if not isinstance(entry.kind, ProjectKind) or not comparison.is_due(entry.kind.waits_for_the_end):
        return
    if isinstance(entry.kind, ChangeKind) and not entry.kind.counts_decisions:
        changes = [change for change in comparison.changes if not is_exempt(corpus, change.path)]
        comparison = replace(comparison, changes=changes)
    for found in entry.kind.in_project(entry.rule, comparison):
        if isinstance(found, Unevaluated):
            yield Report(unevaluated=(found,))
        elif found.is_old or _is_the_other_sides(found, comparison):
            yield Report(old_debt=1)
        elif not is_exempt(corpus, found.path):
            source = comparison.after.derive(source_in, found.path) or Source(found.path, "")
            (finding,) = reporting.findings_of(entry, source, [found.hit])
            if isinstance(entry.kind, ChangeKind) and entry.kind.needs_a_new_waiver:
                earlier = _earlier_version(found.path, comparison) if source.derive(valid_waivers) else None
                waiver = added_waiver(source, entry.decision.id, earlier)
            else:
                waiver = waivers_of(source, entry.decision.id, [found.hit]).get(found.hit)
            yield reporting.report_of(
                [(finding._replace(chain=found.chain, advice=found.advice or found.hit.advice), waiver)]
            )


def _earlier_version(path: str, comparison: Comparison) -> Source | None:
    origins = Origins(comparison.changes)
    moved_from = (origins.moved_from(change) for change in comparison.changes if change.path == path)
    return source_in(comparison.before, path) or source_in(comparison.before, next(moved_from, None) or path)


def _is_the_other_sides(breach: Breach, comparison: Comparison) -> bool:
    if not comparison.inherited or breach.hit.start is not None or breach.knows_the_merge:
        return False
    return is_brought(FileChange(breach.path, after=comparison.after.read(breach.path)), comparison.inherited)


def _in_order(report: Report, paths: Sequence[str]) -> Report:
    """Sort the findings by file and place, and list as checked the files that have no gap."""
    rank = {path: position for position, path in enumerate(paths)}

    def place(finding: Finding) -> tuple[int, int, int]:
        return rank.get(finding.path, len(rank)), finding.line or 0, finding.column or 0

    unread = {gap.path for gap in report.unevaluated}
    return replace(
        report,
        findings=tuple(sorted(report.findings, key=place)),
        waived=tuple(sorted(dict.fromkeys(report.waived), key=lambda waived: place(waived.finding))),
        unevaluated=tuple(dict.fromkeys(report.unevaluated)),
        checked=tuple(path for path in rank if path not in unread),
    )
