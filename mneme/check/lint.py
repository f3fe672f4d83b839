"""Finding what is wrong or dead in a corpus."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mneme.check.checker import check_changes, check_commands, is_exempt
from mneme.check.waivers import waivers_in
from mneme.decisions.corpus import Corpus
from mneme.model import Decision, FileChange, Problem, Rule, Status
from mneme.predict.shell import predict_command
from mneme.rules import KINDS
from mneme.syntax.languages import LANGUAGES
from mneme.syntax.source import Source
from mneme.workspace import files, globs

_MANIFESTS = ("requirements.txt", "pyproject.toml", "package.json", "go.mod", "Cargo.toml", "pom.xml")


def lint(corpus: Corpus, paths: Sequence[str]) -> list[Problem]:
    """`paths` are the project's files."""
    problems = list(corpus.problems)
    for decision in corpus.decisions:
        for rule in decision.rules:
            problems += _examples(corpus, decision, rule, paths)
    for decision, rule in corpus.rules:
        scopes = [*rule.include_paths, *([rule.value] if rule.kind == "FREEZE_PATH" else [])]
        if rule.kind == "FORBID_PATH" and any(path.startswith(rule.value + "/") for path in paths):
            scopes.append(rule.value)  # A folder's bare name covers nothing in it.
        shared = "/" in decision.id  # A shared rule is written for many projects.
        for glob in (glob for glob in scopes if not shared and not any(globs.matches(glob, path) for path in paths)):
            remedy = f"Globs match whole paths from the root, as in {glob.rstrip('/*')}/** or **/{glob}."
            problems.append(Problem(f"{glob} matches no file", remedy, decision.path, rule.line, is_error=False))
    for path in paths:
        text = None if is_exempt(corpus, path) else files.read(os.path.join(corpus.root, path))
        if text and "mneme:" in text.lower() and not files.as_opaque(text):
            problems += _waivers(corpus, path, text)
    return problems


def _examples(corpus: Corpus, decision: Decision, rule: Rule, paths: Sequence[str]) -> Iterator[Problem]:
    if not rule.bad_examples and not rule.good_examples:
        return
    alone = Corpus(corpus.root, decisions=(replace(decision, rules=(rule,), status=Status.ACCEPTED),))
    trials = list(_trials(alone, rule, paths))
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


def _trials(alone: Corpus, rule: Rule, paths: Sequence[str]) -> Iterator[Callable[[str], bool]]:
    """The ways to try an example: as a path, as a command, or as a file in the rule's scope."""
    kind = KINDS[rule.kind]
    unscoped = replace(
        alone, decisions=(replace(alone.decisions[0], rules=(rule._replace(include_paths=(), exclude_paths=()),)),)
    )

    def as_file(path: str) -> Callable[[str], bool]:
        return lambda example: bool(check_changes(unscoped, [FileChange(path, None, example)]).violations)

    if kind.in_change:
        yield lambda example: bool(check_changes(alone, [FileChange(example, "old", "new")]).violations)
    if kind.in_command:
        yield lambda example: bool(check_commands(unscoped, predict_command(example, "/", "/").commands).violations)
    if kind.in_text:
        real = [path for path in paths if globs.in_scope(rule, path) and kind.reads(rule, path)]
        samples = {os.path.splitext(path)[1]: path for path in reversed(real) if not is_exempt(alone, path)}
        folder = next(iter(rule.include_paths), "").partition("*")[0].rpartition("/")[0]
        made_up = [f"example{language.extensions[0]}" for language in LANGUAGES.values()] + list(_MANIFESTS)
        trials = [as_file(path) for path in (*samples.values(), *(os.path.join(folder, name) for name in made_up))]
        # One language's comment is another's text, so only the language that fits best is tried.
        yield from [min(trials, key=lambda trial: _errors(trial, rule))] if rule.ignore_comments else trials


def _errors(trial: Callable[[str], bool], rule: Rule) -> int:
    return sum(map(trial, rule.good_examples)) - sum(map(trial, rule.bad_examples))


def _waivers(corpus: Corpus, path: str, text: str) -> Iterator[Problem]:
    used = {waived.line for waived in check_changes(corpus, [FileChange(path, None, text)]).waived}
    for waiver in waivers_in(Source(path, text)):
        if waiver.flaw or waiver.line not in used:
            message = f"the waiver of {waiver.decision_id} {waiver.flaw or 'excuses nothing'}"
            yield Problem(message, "Correct it, or remove it.", path, waiver.line, is_error=False)
