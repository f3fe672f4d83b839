"""One simple command: its assignments, its redirects, and the function or program that it names."""

import shlex
from collections.abc import Sequence
from itertools import takewhile

from mneme.model import UNKNOWN
from mneme.predict.shell import expansion, handlers, redirects
from mneme.predict.shell.handlers.builtins import assign
from mneme.predict.shell.state import Action, Shell
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.syntax.nodes import Computed, Node, Redirect, Simple, Text, Word, bare
from mneme.predict.shell.syntax.words import ASSIGNMENT

_DECLARATIONS = ("export", "local", "declare", "readonly", "typeset")


def redirected(shell: Shell, wanted: Sequence[Redirect], action: Action) -> Outcome:
    """Act with these redirects in place. If one fails, nothing is run."""
    saved = dict(shell.streams)
    earlier_reads = len(shell.overlay.trace.read_by_name)
    try:
        redirects.apply(shell, wanted)
        return action(shell)
    except redirects.WillFail:
        shell.emit(UNKNOWN, 2)
        return False
    finally:
        shell.streams = saved
        if any(redirect.operator in (">", ">>", "&>") and redirect.descriptor in (None, 1) for redirect in wanted):
            shell.overlay.trace.hide_reads(since=earlier_reads)


def run(shell: Shell, command: Simple) -> Outcome:
    shell.last_substitution = True
    assignments = list(takewhile(_is_assignment, command.words))
    words = _arguments(shell, command.words[len(assignments) :])
    if words == ["exec"]:
        try:
            redirects.apply(shell, command.redirects)
        except redirects.WillFail:
            return False
        return True
    if not words:
        for word in assignments:
            _assign(shell, word)
        outcome = shell.last_substitution
        return redirected(shell, command.redirects, lambda _: outcome)
    return redirected(shell, command.redirects, lambda _: _with_environment(shell, assignments, words))


def _is_assignment(word: Word) -> bool:
    first = word[0] if word else None
    return isinstance(first, Text) and not first.quoted and ASSIGNMENT.match(first.text) is not None


def _assignment(shell: Shell, word: Word) -> str:
    assert isinstance(word[0], Text)
    name, _, start = word[0].text.partition("=")
    return f"{name}={expansion.single(shell, (Text(start), *word[1:]))}"


def _assign(shell: Shell, word: Word) -> None:
    match word:
        case [Text(head), Computed(_, tuple(items))] if head[:-1].isidentifier():
            values = expansion.fields(shell, items)
            name = assign(shell, head + UNKNOWN)
            if values and not any(value.startswith("[") for value in values):
                shell.variables[f"{name}[@]"] = "\0".join(values)
        case _:
            assign(shell, _assignment(shell, word))


def _arguments(shell: Shell, words: list[Word]) -> list[str]:
    program = bare(words[0]) if words else ""
    if program == "[[":
        return [expansion.single(shell, word) for word in words]
    if program not in _DECLARATIONS:
        expanded = expansion.fields(shell, words)
        stars = [word for word in words if bare(word) in ("*", "./*")]
        shell.starred = tuple(expansion.fields(shell, stars[:1]))
        return expanded
    arguments = []
    for word in words:
        if _is_assignment(word):
            arguments.append(_assignment(shell, word))
        else:
            arguments += expansion.fields(shell, [word])
    return arguments


def _with_environment(shell: Shell, assignments: list[Word], words: list[str]) -> Outcome:
    """Run a function or program, with the variables that are set for it alone."""
    variables, exported = dict(shell.variables), set(shell.exported)
    names = [assign(shell, _assignment(shell, word)) for word in assignments]
    shell.exported.update(names)
    try:
        if words[0] in shell.functions:
            return _call_function(shell, shell.functions[words[0]], words[1:])
        _list_alias(shell, words)
        return handlers.run(shell, words)
    finally:
        for name in names:
            shell.variables[name] = variables.get(name, UNKNOWN)
        shell.exported -= set(names) - exported


def _list_alias(shell: Shell, words: list[str]) -> None:
    """Shells differ in whether a line may use an alias that it sets, so only its commands are judged."""
    name = f"alias {words[0]}"
    if name in shell.variables:
        line = shell.variables.pop(name)  # It is not expanded within itself.
        shell.may_start([f"{line} {shlex.join(words[1:])}"])
        shell.variables[name] = line


def _call_function(shell: Shell, body: Node, arguments: list[str]) -> Outcome:
    outer = shell.arguments, shell.shadowed
    shell.arguments = None if UNKNOWN in arguments else arguments
    shell.shadowed = {}
    try:
        return shell.up_to("return", lambda _: shell.interpret(shell, body))
    finally:
        shell.variables |= shell.shadowed
        shell.arguments, shell.shadowed = outer
