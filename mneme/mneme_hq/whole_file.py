"""The peer's form of a check: one whole file, with a record of which rules applied to it."""

from dataclasses import replace
from typing import Any

from mneme.check.judge import judge
from mneme.check.scope import applies, is_exempt
from mneme.decisions.corpus import Corpus
from mneme.model import Binary, Content, Decision, FileChange, Link, Problem, Report, Rule
from mneme.rules import kind_named
from mneme.workspace import files, globs
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.disk_tree import DiskTree
from mneme.workspace.tree import EmptyTree


def check_whole_file(corpus: Corpus, path: str, content: Content) -> Report:
    """`path` is from the root, and starts with `../` if it is outside."""
    entries = tuple(
        _applicability(corpus, decision, index, rule, path)
        for decision in corpus.in_force
        for index, rule in enumerate(rule for rule in decision.rules if rule.typed)
    )
    if path.startswith("../"):
        corpus = replace(corpus, decisions=tuple(map(_without_scoped_rules, corpus.decisions)))
    comparison = Comparison.of_changes(DiskTree(corpus.root), [FileChange(path, None, content)], Occasion.AUDIT)
    report = judge(corpus, comparison, policy_tree=EmptyTree(corpus.root))
    errors = []
    if any(entry["outcome"] == "UNKNOWN" for entry in entries):
        message = "it is outside the project, so rules with path scopes cannot be evaluated"
        errors.append(Problem(message, "Say where it belongs with --target-path.", path))
    stored = files.as_stored(content)
    if isinstance(stored, Binary | Link):
        errors.append(Problem(f"it is {stored.reason}, not UTF-8 text", "Save it as UTF-8.", path))
    return replace(report, applicability=entries, policy_changes=(), errors=tuple(errors))


def _without_scoped_rules(decision: Decision) -> Decision:
    return replace(decision, rules=tuple(rule for rule in decision.rules if not _is_scoped(rule)))


def _is_scoped(rule: Rule) -> bool:
    return rule.is_scoped or bool(kind_named(rule.kind).named_paths(rule))


def _applicability(corpus: Corpus, decision: Decision, index: int, rule: Rule, path: str) -> dict[str, Any]:
    selector = globs.first_match(rule.exclude_paths, path) or globs.first_match(rule.include_paths, path)
    if path.startswith("../") and _is_scoped(rule):
        outcome = "EXCLUDED" if kind_named(rule.kind).named_paths(rule) else "UNKNOWN"
        selector, reason = None, "the file is outside the project"
    elif is_exempt(corpus, path):
        outcome, selector, reason = "EXCLUDED", None, "no rule applies to the decision files"
    elif applies(rule, path):
        outcome, reason = "APPLIED", "include_paths covers the file" if selector else "the rule has no path scope"
    else:
        outcome, reason = "EXCLUDED", "the rule does not cover the file"
    return {
        "decision_id": decision.id,
        "rule_type": rule.kind,
        "rule_value": rule.value,
        "rule_index": index,
        "path_scoped": rule.is_scoped,
        "input_path": path,
        "outcome": outcome,
        "selector": selector,
        "reason": reason,
    }
