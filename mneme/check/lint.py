"""Finding what is wrong or dead in a corpus."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mneme.check.checker import check_changes, check_commands, is_exempt
from mneme.check.waivers import waivers_in
from mneme.decisions.corpus import Corpus
from mneme.languages.source import Source
from mneme.languages.table import LANGUAGES
from mneme.model import Decision, FileChange, Problem, Report, Rule, Status
from mneme.predict.shell import predict_command
from mneme.rules import kind_named
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import Tree

_MANIFESTS = ("requirements.txt", "pyproject.toml", "package.json", "go.mod", "Cargo.toml", "pom.xml")


def lint(corpus: Corpus, tree: Tree, paths: Sequence[str]) -> list[Problem]:
    """`paths` are the project's files."""
    problems = list(corpus.problems)
    for decision in corpus.decisions:
        for rule in decision.rules:
            problems += _examples(corpus, tree, decision, rule, paths)
    for decision, rule in corpus.rules:
        scopes = rule.include_paths
        shared = "/" in decision.id  # A shared rule is written for many projects.
        for doubt in () if shared else kind_named(rule.kind).doubts_in(rule, tree):
            problems.append(Problem(doubt.message, doubt.remedy, decision.path, rule.line, is_error=False))
        for glob in (glob for glob in scopes if not shared and not any(globs.matches(glob, path) for path in paths)):
            remedy = f"Globs match whole paths from the root, as in {glob.rstrip('/*')}/** or **/{glob}."
            problems.append(Problem(f"{glob} matches no file", remedy, decision.path, rule.line, is_error=False))
    for path in paths:
        text = None if is_exempt(corpus, path) else tree.read(path)
        if isinstance(text, str) and "mneme:" in text.lower():
            problems += _waivers(corpus, tree, path, text)
    return problems


def _examples(corpus: Corpus, tree: Tree, decision: Decision, rule: Rule, paths: Sequence[str]) -> Iterator[Problem]:
    if not rule.bad_examples and not rule.good_examples:
        return
    alone = Corpus(corpus.root, decisions=(replace(decision, rules=(rule,), status=Status.ACCEPTED),))
    trials = list(_trials(alone, tree, rule, paths))
    # An example names no language, so the good ones are read in each way in which a bad one is caught.
    fitting = [trial for trial in trials if any(map(trial, rule.bad_examples))] or trials
    for example in rule.bad_examples:
        if not any(trial(example) for trial in fitting):
            message = f"miss: {rule.kind} does not catch the bad example {example!r}"
            yield Problem(message, "Widen the rule, or correct the example.", decision.path, rule.line)
    for example in rule.good_examples:
        if any(trial(example) for trial in fitting):
            message = f"false alarm: {rule.kind} catches the good example {example!r}"
            yield Problem(message, "Narrow the rule, or correct the example.", decision.path, rule.line)


def _trials(alone: Corpus, tree: Tree, rule: Rule, paths: Sequence[str]) -> Iterator[Callable[[str], bool]]:
    """The ways to try an example: as a path, as a command, or as a file in the rule's scope."""
    kind = kind_named(rule.kind)
    unscoped = replace(
        alone, decisions=(replace(alone.decisions[0], rules=(rule._replace(include_paths=(), exclude_paths=()),)),)
    )

    def as_file(path: str) -> Callable[[str], bool]:
        return lambda example: bool(_check(unscoped, tree, FileChange(path, None, example)).violations)

    if catches := kind.catches:
        yield lambda example: catches(rule, example, tree)
        return
    if kind.in_change:
        yield lambda example: bool(_check(alone, tree, FileChange(example, "old", "new")).violations)
    if kind.in_command:
        yield lambda example: bool(
            check_commands(unscoped, predict_command(example, "/", "/").commands, tree).violations
        )
    if kind.in_text:
        real = [path for path in paths if globs.in_scope(rule, path) and kind.concerns(rule, path)]
        samples = {os.path.splitext(path)[1]: path for path in reversed(real) if not is_exempt(alone, path)}
        folder = next(iter(rule.include_paths), "").partition("*")[0].rpartition("/")[0]
        made_up = [f"example{language.extensions[0]}" for language in LANGUAGES.values()] + list(_MANIFESTS)
        trials = [as_file(path) for path in (*samples.values(), *(os.path.join(folder, name) for name in made_up))]
        # One language's comment is another's text, so only the language that fits best is tried.
        yield from (
            [min(trials, key=lambda trial: _errors(trial, rule))]
            if getattr(rule.options, "ignore_comments", False)
            else trials
        )


def _check(corpus: Corpus, tree: Tree, change: FileChange) -> Report:
    return check_changes(corpus, Comparison.of_changes(tree, [change], Occasion.AUDIT))


def _errors(trial: Callable[[str], bool], rule: Rule) -> int:
    return sum(map(trial, rule.good_examples)) - sum(map(trial, rule.bad_examples))


def _waivers(corpus: Corpus, tree: Tree, path: str, text: str) -> Iterator[Problem]:
    used = {waived.line for waived in _check(corpus, tree, FileChange(path, None, text)).waived}
    for waiver in waivers_in(Source(path, text)):
        if waiver.flaw or waiver.line not in used:
            message = f"the waiver of {waiver.decision_id} {waiver.flaw or 'excuses nothing'}"
            yield Problem(message, "Correct it, or remove it.", path, waiver.line, is_error=False)
