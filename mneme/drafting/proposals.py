"""Saving proposed decisions, which nothing enforces until a person accepts them."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace

from mneme import limits
from mneme.check.coverage import coverage
from mneme.check.examples import example_problems
from mneme.decisions import authoring
from mneme.decisions.corpus import Corpus
from mneme.decisions.directives import read_rule
from mneme.drafting.draft import Draft, Origin
from mneme.errors import MnemeError
from mneme.model import Decision, Rule, Status
from mneme.render.phrases import escaped
from mneme.rules import kind_named
from mneme.workspace.tree import Tree

# A comment with this holds each rule's fingerprint, so that one which a person then edits is not proposed again.
DRAFT_MARK = "<!-- mneme draft 1:"


def fingerprint(rule: Rule) -> str:
    return hashlib.sha256(ascii((rule.kind, rule.value, rule.include_paths)).encode()).hexdigest()[:10]


def by_origin(drafts: Sequence[Draft]) -> dict[Origin, list[Draft]]:
    """The drafts of one file that share a title go together, under the first one's origin."""
    groups: dict[tuple[str, str], list[Draft]] = {}
    for draft in drafts:
        groups.setdefault((draft.origin.path, draft.origin.title), []).append(draft)
    return {group[0].origin: group for group in groups.values()}


def save_drafts(corpus: Corpus, drafts: Sequence[Draft]) -> list[Decision]:
    """One proposed ADR for each statement that gave drafts."""
    saved = []
    for origin, group in by_origin(drafts).items():
        rules = [draft.text for draft in group]
        fingerprints = " ".join(fingerprint(read_rule(rule)) for rule in rules)
        sections = {
            "Context": f"Drafted from {_as_prose(str(origin))}.\n\n{DRAFT_MARK} {fingerprints} -->",
            "Decision": _as_prose(origin.statement or origin.title),
        }
        text = authoring.compose(_as_prose(origin.title), Status.PROPOSED, sections, rules)
        saved.append(authoring.write_adr(corpus, origin.title, text, rules_wanted=len(rules)))
    return saved


def source_of(decision: Decision) -> str:
    """The file and line that a decision was drafted from, or ""."""
    found = re.search(r"(?m)^Drafted from (.+)\.$", decision.body)
    return found[1] if found else ""


def _as_prose(text: str) -> str:
    """One line that cannot open a heading, a fence or a comment."""
    line = escaped(" ".join(text.split()))[: limits.LABEL_CHARS]
    return line.lstrip("#>~ ").replace("```", "`").replace("<!--", "<! --")


def as_if_accepted(corpus: Corpus, decisions: Sequence[Decision]) -> Corpus:
    """The project with only these decisions, all in force."""
    accepted = tuple(replace(decision, status=Status.ACCEPTED) for decision in decisions)
    return replace(corpus, decisions=accepted, problems=())


def require_sound(corpus: Corpus, tree: Tree, decision: Decision) -> None:
    """Refuse a proposal with a rule that fails its own examples, or that could never fire."""
    paths = list(tree.paths())
    for entry in coverage(as_if_accepted(corpus, [decision]), tree):
        rule = entry.rule
        for doubt in kind_named(rule.kind).doubts(rule):
            raise MnemeError(doubt.message, doubt.remedy)
        if entry.reads_files and not entry.readable:
            cause = "mneme has no reader for the files in its scope" if entry.covered else "its scope holds none"
            remedy = "Correct include_paths, or use a kind that matches text."
            raise MnemeError(f"{rule.kind} {rule.value} can read no file: {cause}", remedy)
        for problem in example_problems(corpus, tree, decision, rule, paths):
            raise MnemeError(problem.message, problem.remedy)


def waiting(corpus: Corpus) -> list[Decision]:
    """The project's own proposals that have rules."""
    return list(corpus.proposals)
