"""One simple command: its assignments, its redirects, and the function or program that it names."""

from collections.abc import Iterable
from itertools import takewhile

from mneme.model import UNKNOWN
from mneme.predict.shell import commands, expansion, redirects
from mneme.predict.shell.commands.builtins import assign
from mneme.predict.shell.state import Action, Shell
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.syntax.nodes import Computed, Node, Redirect, Simple, Text, Word, bare
from mneme.predict.shell.syntax.words import ASSIGNMENT

_DECLARATIONS = ("export", "local", "declare", "readonly", "typeset")


def redirected(shell: Shell, wanted: Iterable[Redirect], action: Action) -> Outcome:
    saved = dict(shell.streams)
    try:
        redirects.apply(shell, wanted)
        return action(shell)
    except redirects.WillFail:
        shell.emit(UNKNOWN, 2)
        return False
    finally:
        shell.streams = saved


def run(shell: Shell, command: Simple) -> Outcome:
    assignments = list(takewhile(_is_assignment, command.words))
    words = _arguments(shell, command.words[len(assignments) :])
    if words == ["exec"]:
        try:
            redirects.apply(shell, command.redirects)
        except redirects.WillFail:
            return False
        return True
    if not words:
        shell.variables["?"] = "0"
        for word in assignments:
            _assign(shell, word)
        outcome = {"0": True, "1": False}.get(shell.variable("?"))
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
    if program in _DECLARATIONS:
        expanded = ([_assignment(shell, w)] if _is_assignment(w) else expansion.fields(shell, [w]) for w in words)
        return [field for group in expanded for field in group]
    return expansion.fields(shell, words)


def _with_environment(shell: Shell, assignments: list[Word], words: list[str]) -> Outcome:
    variables, exported = dict(shell.variables), set(shell.exported)
    names = [assign(shell, _assignment(shell, word)) for word in assignments]
    shell.exported.update(names)
    try:
        body = shell.functions.get(words[0])
        return commands.run(shell, words) if body is None else _call(shell, body, words[1:])
    finally:
        for name in names:
            shell.variables[name] = variables.get(name, UNKNOWN)
        shell.exported -= set(names) - exported


def _call(shell: Shell, body: Node, arguments: list[str]) -> Outcome:
    outer = shell.arguments, shell.shadowed
    shell.arguments, shell.shadowed = None if UNKNOWN in arguments else arguments, {}
    try:
        return shell.up_to("return", lambda _: shell.interpret(shell, body))
    finally:
        shell.variables |= shell.shadowed
        shell.arguments, shell.shadowed = outer
