"""Trying a rule on its own examples."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mneme.check.calls import check_reads
from mneme.check.checker import check_changes, check_commands
from mneme.check.messages import check_messages
from mneme.check.scope import applies, is_exempt, message_parts
from mneme.decisions.corpus import Corpus
from mneme.languages.table import LANGUAGES
from mneme.model import Decision, FileChange, Message, Problem, Rule, Status
from mneme.predict.shell import predict_command
from mneme.rules import kind_named
from mneme.rules.kind import CommandKind, OwnExamples, PathKind, ReadKind, TextKind
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.platforms import native
from mneme.workspace.tree import Tree

Trial = Callable[[str], bool]  # One way to read an example, which says whether the rule catches it.

_MANIFESTS = ("requirements.txt", "pyproject.toml", "package.json", "go.mod", "Cargo.toml", "pom.xml")


def example_problems(
    corpus: Corpus, tree: Tree, decision: Decision, rule: Rule, paths: Sequence[str]
) -> Iterator[Problem]:
    """Each bad example that the rule misses, and each good one that it catches. `paths` are the project's files."""
    if not rule.bad_examples and not rule.good_examples:
        return
    trials = list(_trials(corpus, tree, decision, rule, paths))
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


def _trials(corpus: Corpus, tree: Tree, decision: Decision, rule: Rule, paths: Sequence[str]) -> Iterator[Trial]:
    """The ways to try an example: as a path, as a command, or as a file in the rule's scope."""
    kind = kind_named(rule.kind)
    scoped = _alone(corpus, decision, rule)
    unscoped = _alone(corpus, decision, rule._replace(include_paths=(), exclude_paths=()))

    def as_path(example: str) -> bool:
        return _is_caught(scoped, tree, FileChange(example, "old", "new"))

    def as_command(example: str) -> bool:
        return bool(check_commands(unscoped, predict_command(example, "/", "/").commands, tree).findings)

    def as_file(path: str) -> Trial:
        # An example is tried in the rule's own scope where it can be, since `"*"` leaves that scope alone.
        policy = scoped if globs.in_scope(rule, path) else unscoped
        return lambda example: _is_caught(policy, tree, FileChange(path, None, example))

    def as_read(example: str) -> bool:
        """An example is a path, or a command that reads one."""
        assert isinstance(kind, ReadKind)
        reads = predict_command(example, corpus.root, native.expanduser("~")).reads
        return bool(check_reads(scoped, reads).findings) if " " in example else kind.forbids_read(rule, example)

    def as_message(example: str) -> bool:
        return bool(check_messages(scoped, [Message(part, example) for part in message_parts(rule)]).findings)

    if message_parts(rule):
        yield as_message
        return
    if isinstance(kind, ReadKind):
        yield as_read
    if isinstance(kind, OwnExamples):
        yield lambda example: kind.catches(rule, example, tree)
        return
    if isinstance(kind, PathKind):
        yield as_path
    if isinstance(kind, CommandKind):
        yield as_command
    if isinstance(kind, TextKind):
        trials = [as_file(path) for path in _sample_paths(corpus, rule, paths)]
        if getattr(rule.options, "ignore_comments", False):
            # One language's comment is another's text, so only the language that fits best is tried.
            trials = [min(trials, key=lambda trial: _mistakes(trial, rule))]
        yield from trials


def _alone(corpus: Corpus, decision: Decision, rule: Rule) -> Corpus:
    return Corpus(corpus.root, decisions=(replace(decision, rules=(rule,), status=Status.ACCEPTED),))


def _sample_paths(corpus: Corpus, rule: Rule, paths: Sequence[str]) -> list[str]:
    """A real file for each extension in the rule's scope, and a made-up one for each language and usual manifest."""
    real: dict[str, str] = {}
    for path in paths:
        if applies(rule, path) and not is_exempt(corpus, path):
            real.setdefault(posixpath.splitext(path)[1], path)
    first_glob = globs.alternatives(rule.include_paths[0])[0] if rule.include_paths else ""
    folder = first_glob.partition("*")[0].rpartition("/")[0]
    parsed = [language for language in LANGUAGES.values() if language.grammar]
    names = [f"example{language.extensions.split()[0]}" for language in parsed]
    return [*real.values(), *(posixpath.join(folder, name) for name in (*names, *_MANIFESTS))]


def _is_caught(corpus: Corpus, tree: Tree, change: FileChange) -> bool:
    return bool(check_changes(corpus, Comparison.of_changes(tree, [change], Occasion.AUDIT)).findings)


def _mistakes(trial: Trial, rule: Rule) -> int:
    false_alarms = [example for example in rule.good_examples if trial(example)]
    misses = [example for example in rule.bad_examples if not trial(example)]
    return len(false_alarms) + len(misses)
