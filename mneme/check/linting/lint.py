"""Finding what is wrong or dead in a corpus."""

import posixpath
from collections.abc import Iterator, Sequence

from mneme.check.checker import check_changes
from mneme.check.linting.coverage import Coverage, coverage
from mneme.check.linting.examples import example_problems
from mneme.check.scope import is_exempt
from mneme.check.waivers import waivers_in
from mneme.decisions.adrs.adr import read_adr
from mneme.decisions.adrs.names import is_numbered_record
from mneme.decisions.corpus import Corpus
from mneme.decisions.homes import PERSONAL_NAMESPACE
from mneme.languages.source import Source
from mneme.model import Decision, FileChange, Problem, Rule
from mneme.rules import kind_named
from mneme.rules.files.paths import unmatched
from mneme.rules.kind import Doubt
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import Tree

__all__ = ["example_problems", "lint"]


def lint(corpus: Corpus, tree: Tree, paths: Sequence[str], reach: Sequence[Coverage] | None = None) -> list[Problem]:
    """`paths` are the project's files."""
    problems = [*corpus.problems, *corpus.hints, *_rules_in_skipped_files(corpus, tree, paths)]
    for decision in corpus.decisions:
        for rule in decision.rules:
            problems += example_problems(corpus, tree, decision, rule, paths)
    for covered in coverage(corpus, tree) if reach is None else reach:
        decision, rule = covered.decision, covered.rule
        doubts = [*_doubts(decision, rule, tree, paths), *_blindness(covered)]
        problems += (Problem(*doubt, decision.path, rule.line, is_error=False) for doubt in doubts)
    for path in paths:
        text = None if is_exempt(corpus, path) or tree.is_left_out(path) else tree.read(path)
        if isinstance(text, str) and "mneme:" in text.lower():
            problems += _dead_waivers(corpus, tree, path, text)
    return problems


def _rules_in_skipped_files(corpus: Corpus, tree: Tree, paths: Sequence[str]) -> Iterator[Problem]:
    """A file in an ADR folder may be passed over for its name, its suffix or its depth."""
    folders = tuple(f"{folder.path}/" for folder in corpus.folders)
    read = {tree.resolve(decision.path) for decision in corpus.decisions}
    for path in paths:
        is_template = "template" in path.lower() and not is_numbered_record(posixpath.basename(path))
        if not path.startswith(folders) or tree.resolve(path) in read or is_template:
            continue
        text = (tree.text(path) or "").replace("\r\n", "\n")
        decisions = read_adr(path, text).decisions if "constraints" in text.lower() else ()
        if any(decision.rules and decision.in_force for decision in decisions):
            remedy = (
                "Name it like 0007-use-sqlite.md, or put its rules in a fence marked markdown if they are examples."
            )
            yield Problem("it has rules, but is not read as a decision", remedy, path, is_error=False)


def _doubts(decision: Decision, rule: Rule, tree: Tree, paths: Sequence[str]) -> Iterator[Doubt]:
    is_shared = "/" in decision.id  # It is written for many projects, so it need not fit this one.
    if is_shared:
        return
    yield from kind_named(rule.kind).doubts_in(rule, tree)
    for glob in rule.include_paths:
        if not any(globs.matches(glob, path) for path in paths):
            yield unmatched(glob)


def _blindness(covered: Coverage) -> Iterator[Doubt]:
    if covered.is_blind and covered.unreadable:
        sorts = sorted({posixpath.splitext(path)[1] or posixpath.basename(path) for path in covered.unreadable})
        message = (
            f"{covered.decision.id}: {covered.rule.kind} can read none of the files that it covers "
            f"({', '.join(sorts)}), so it is not enforced"
        )
        yield Doubt(message, "Use FORBID_PATTERN or FORBID_LITERAL, which read any text.")


def _dead_waivers(corpus: Corpus, tree: Tree, path: str, text: str) -> Iterator[Problem]:
    comparison = Comparison.of_changes(tree, [FileChange(path, None, text)], Occasion.AUDIT)
    used = {waived.line for waived in check_changes(corpus, comparison).waived}
    for waiver in waivers_in(Source(path, text)):
        # A person's own rules are no part of the project, so nothing here can tell what such a waiver excuses.
        is_personal = waiver.decision_id.lower().startswith(f"{PERSONAL_NAMESPACE}/")
        if waiver.flaw or (waiver.line not in used and not is_personal):
            message = f"the waiver of {waiver.decision_id} {waiver.flaw or 'excuses nothing'}"
            yield Problem(message, "Correct it, or remove it.", path, waiver.line, is_error=False)
