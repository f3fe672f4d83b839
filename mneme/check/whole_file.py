"""The peer's form of a check: one whole file, with a record of which rules applied to it."""

from dataclasses import replace
from typing import Any

from mneme.check.checker import applies, is_exempt
from mneme.check.judge import judge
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
        unscoped = (replace(d, rules=tuple(rule for rule in d.rules if not _is_scoped(rule))) for d in corpus.decisions)
        corpus = replace(corpus, decisions=tuple(unscoped))
    report = judge(
        corpus,
        Comparison.of_changes(DiskTree(corpus.root), [FileChange(path, None, content)], Occasion.AUDIT),
        policy_tree=EmptyTree(corpus.root),
    )
    errors = []
    if any(entry["outcome"] == "UNKNOWN" for entry in entries):
        message = "it is outside the project, so rules with path scopes cannot be evaluated"
        errors.append(Problem(message, "Say where it belongs with --target-path.", path))
    if isinstance(opaque := files.as_stored(content), Binary | Link):
        errors.append(Problem(f"it is {opaque.reason}, not UTF-8 text", "Save it as UTF-8.", path))
    return replace(report, applicability=entries, policy_changes=(), errors=tuple(errors))


def _is_scoped(rule: Rule) -> bool:
    return bool(rule.include_paths or rule.exclude_paths or kind_named(rule.kind).named_paths(rule))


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
        "path_scoped": bool(rule.include_paths or rule.exclude_paths),
        "input_path": path,
        "outcome": outcome,
        "selector": selector,
        "reason": reason,
    }
