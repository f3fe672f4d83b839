"""Saving proposed rules, which nothing enforces until a person accepts them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mneme import limits
from mneme.check.linting.coverage import coverage
from mneme.check.linting.examples import example_problems
from mneme.decisions import markup
from mneme.decisions.corpus import Corpus, is_editable
from mneme.decisions.staleness import has_words
from mneme.decisions.syntax.directives import read_rule
from mneme.decisions.writing import proposing
from mneme.drafting.draft import Draft, Origin
from mneme.errors import MnemeError
from mneme.model import Decision, Rule, Status
from mneme.render.phrases import escaped
from mneme.rules import FOLLOW_LINTER, kind_named
from mneme.rules.covering import covers
from mneme.workspace.tree import Tree, is_outside


def by_origin(drafts: Sequence[Draft]) -> dict[Origin, list[Draft]]:
    """The drafts that share a title and a quotation go together, under the first one's origin."""
    groups: dict[tuple[str, str], list[Draft]] = {}
    for draft in drafts:
        groups.setdefault((draft.origin.title, draft.origin.quotation), []).append(draft)
    return {group[0].origin: group for group in groups.values()}


def save_drafts(corpus: Corpus, drafts: Sequence[Draft]) -> list[Decision]:
    """One proposal for each statement that gave drafts. Those of one ADR count as one."""
    saved = [_save(corpus, origin, [draft.text for draft in group]) for origin, group in by_origin(drafts).items()]
    return list({decision.id: decision for decision in saved}.values())


def _save(corpus: Corpus, origin: Origin, rules: Sequence[str]) -> Decision:
    """Rules go into the ADR that they come from, if that can hold a fence, and all others into the sheet."""
    adr = adr_at(corpus, origin.path)
    if adr and markup.is_markdown(adr.path):
        return proposing.propose_in_adr(corpus, adr, rules)
    title, why, quotation = (escaped(" ".join(text.split())) for text in (origin.title, origin.why, origin.quotation))
    return proposing.propose_in_sheet(corpus, title, rules, why, origin.path if quotation else "", quotation)


def adr_at(corpus: Corpus, path: str) -> Decision | None:
    """The project's own ADR in force that this file is."""
    adrs = (each for each in corpus.in_force if is_editable(each) and not proposing.is_in_a_sheet(each))
    return next((adr for adr in adrs if adr.path == path and markup.is_document(path)), None)


def written_rules(corpus: Corpus) -> Iterator[tuple[Decision, Rule]]:
    """Every rule that the project has, whether it is in force, proposed or turned down."""
    for decision in corpus.decisions:
        if not decision.is_personal and not decision.is_stale:
            yield from ((decision, rule) for rule in (*decision.rules, *decision.proposed_rules))
            yield from ((decision, rule) for rule in decision.rejected_rules)


def holds(known: Rule, drafted: Rule) -> bool:
    """The team's choice of severity stands."""
    return covers(known._replace(severity=drafted.severity), drafted)


def propose_quoted(
    corpus: Corpus, tree: Tree, title: str, rules: Sequence[str], source: str, quotation: str, why: str = ""
) -> Decision:
    """Save a model's rules, if the source has the words that they quote, and they pass their own examples."""
    _require_short(title, quotation, why, *rules)
    if not rules:
        raise MnemeError("the proposal has no rule", "Give one, or leave the statement as guidance.")
    path = posixpath.normpath(re.sub(r":\d+(-\d+)?$", "", source.strip()))
    _require_quoted(corpus, tree, path, quotation)
    loaded = tuple(read_rule(text.strip()) for text in rules)
    for rule in loaded:
        _require_examples(rule)
        for decision, known in written_rules(corpus):
            if holds(known, rule):
                raise MnemeError(f"{decision.id} has {rule.kind} {rule.value} already", "Leave it out.")
    require_sound(corpus, tree, Decision("PROPOSAL", title, Status.PROPOSED, "<proposal>", loaded))
    return _save(corpus, Origin(path, 1, title, quotation, why), [text.strip() for text in rules])


def propose_stated(corpus: Corpus, tree: Tree, title: str, rules: Sequence[str], why: str = "") -> Decision:
    """Save rules that the user stated in a conversation, so that no file has their words."""
    _require_short(title, why, *rules)
    texts = [text.strip() for text in rules]
    loaded = tuple(map(read_rule, texts))
    require_sound(corpus, tree, Decision("PROPOSAL", title, Status.PROPOSED, "<proposal>", loaded))
    return _save(corpus, Origin("", 1, title, "", why), texts)


def _require_short(*texts: str) -> None:
    if len(" ".join(texts)) > limits.PROPOSAL_CHARS:
        raise MnemeError("the proposal is too long", f"State it in under {limits.PROPOSAL_CHARS:,} characters.")


def _require_quoted(corpus: Corpus, tree: Tree, path: str, quotation: str) -> None:
    if any(decision.path == path for decision in corpus.decisions) and not adr_at(corpus, path):
        raise MnemeError(f"{path} is no accepted ADR of this project", "Draft only from what is in force.")
    has_substance = len(re.findall(r"\w", quotation)) >= limits.QUOTATION_LETTERS
    if not has_substance or not has_words(shared_text(tree, path), quotation):
        raise MnemeError(
            f"the quotation is not a sentence of {path}", "Copy the one that states the rule, word for word."
        )


def _require_examples(rule: Rule) -> None:
    if rule.kind != FOLLOW_LINTER and not (rule.bad_examples and rule.good_examples):
        remedy = "Add `examples: {bad: [...], good: [...]}`, with a good one that is close to the bad one."
        raise MnemeError(f"{rule.kind} {rule.value} lacks a bad example or a good one", remedy)


def shared_text(tree: Tree, path: str) -> str:
    """The text of a file that is in the project, and that git does not ignore."""
    target = tree.resolve(posixpath.normpath(path))
    text = None if is_outside(target) or target not in tree.paths() else tree.read(target)
    if not isinstance(text, str):
        raise MnemeError(f"the project has no text file {path}", "Give its path from the project's root.")
    return text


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
