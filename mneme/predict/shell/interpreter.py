"""Following a command line's control flow. Where a condition's outcome is unknown, every branch is judged."""

from collections.abc import Sequence
from functools import partial

from mneme.model import UNKNOWN
from mneme.predict.shell import expansion, patterns, pipeline, simple
from mneme.predict.shell.state import Action, Leave, Outcome, Shell, nothing
from mneme.predict.shell.syntax import nodes
from mneme.predict.shell.syntax.nodes import Node
from mneme.predict.shell.syntax.scanner import parse


def run_script(shell: Shell, script: str | Node) -> Outcome:
    return _run(parse(script) if isinstance(script, str) else script, shell)


def _run(node: Node, shell: Shell) -> Outcome:
    shell.overlay.run.step()
    match node:
        case nodes.Simple():
            return _unless_fatal(shell, simple.run(shell, node))
        case nodes.Sequence(steps):
            outcome: Outcome = True
            for step in steps:
                outcome = _run(step, shell)
            return outcome
        case nodes.AndOr(first, rest):
            return _and_or(_test(first, shell), rest, shell)
        case nodes.Pipeline(stages):
            return _unless_fatal(shell, pipeline.run(shell, stages))
        case nodes.Not(body):
            outcome = _test(body, shell)
            return None if outcome is None else not outcome
        case nodes.Subshell(body, background=False):
            return _unless_fatal(shell, shell.in_child(partial(_run, body)))
        case nodes.Subshell(body):
            shell.either([lambda fork: fork.in_child(partial(_run, body)), nothing])
            return True
        case nodes.Redirected(body, redirects):
            return _unless_fatal(shell, simple.redirected(shell, redirects, partial(_run, body)), unknown_too=False)
        case nodes.If(condition, then, otherwise):
            return _choose(shell, _test(condition, shell), partial(_run, then), partial(_run, otherwise))
        case nodes.For():
            return _for(shell, node)
        case nodes.While(condition, body):
            if (outcome := _test(condition, shell)) is not False:
                return _repeat(shell, nodes.Sequence((body, nodes.Not(condition))))
            return _choose(shell, outcome, partial(_run, body), nothing)
        case nodes.Case():
            return _case(shell, node)
    shell.functions[node.name] = node.body
    return True


def _test(node: Node, shell: Shell) -> Outcome:
    tested, shell.tested = shell.tested, True
    try:
        return _run(node, shell)
    finally:
        shell.tested = tested


def _unless_fatal(shell: Shell, outcome: Outcome, unknown_too: bool = True) -> Outcome:
    if "errexit" in shell.options and not shell.tested:
        if outcome is False and unknown_too:
            raise Leave("exit", False)
        shell.overlay.may_stop_early |= not outcome
    return outcome


def _choose(shell: Shell, condition: Outcome, then: Action, otherwise: Action) -> Outcome:
    if condition is None:
        shell.either([then, otherwise])
        return None
    shell.rehearse(otherwise if condition else then)
    return then(shell) if condition else otherwise(shell)


def _and_or(outcome: Outcome, links: Sequence[tuple[bool, Node]], shell: Shell, assumed: bool | None = None) -> Outcome:
    """`assumed` is the unknown outcome that this world has already taken for granted."""
    for index, (wanted, node) in enumerate(links):
        if outcome is None and wanted is not assumed:
            # The links that run on from here share a world, so each sees what the last one wrote.
            end = next((n for n in range(index, len(links)) if links[n][0] != wanted), len(links))
            shell.either([partial(_and_or, wanted, links[index:end], assumed=wanted), nothing])
            return _and_or(None, links[end:], shell)
        if outcome is None or outcome == wanted:
            outcome = _run(node, shell) if index == len(links) - 1 and assumed is None else _test(node, shell)
        else:
            shell.rehearse(partial(_run, node))
    return outcome


def _iteration(body: Node, shell: Shell) -> tuple[Outcome, bool]:
    """The body's outcome, and whether the loop goes on."""
    try:
        return _run(body, shell), True
    except Leave as leave:
        if leave.keyword not in ("break", "continue"):
            raise
        return True, leave.keyword == "continue"


def _for(shell: Shell, loop: nodes.For) -> Outcome:
    values = expansion.fields(shell, loop.words)
    if any(UNKNOWN in value for value in values):
        shell.variables.pop(loop.variable, None)
        return _repeat(shell, loop.body)
    outcome: Outcome = True
    for value in values:
        shell.variables[loop.variable] = value
        outcome, goes_on = _iteration(loop.body, shell)
        if not goes_on:
            break
    return outcome


def _repeat(shell: Shell, body: Node) -> Outcome:
    """A loop of unknown length is judged by one pass, with nothing known that a pass changes."""

    def once(fork: Shell) -> Outcome:
        return _iteration(body, fork)[0]

    later = shell.rehearse(once)
    written = later.overlay.written_since(shell.overlay)
    passes_differ = written and later.rehearse(once).overlay.written_since(later.overlay) - written
    shell.variables = {name: value for name, value in shell.variables.items() if later.variables.get(name) == value}
    shell.cwd = shell.cwd if later.cwd == shell.cwd else None
    shell.arguments = shell.arguments if later.arguments == shell.arguments else None
    shell.either([once, nothing])
    if passes_differ:
        shell.overlay.distrust("a loop of unknown length writes other files on later passes")
    return None


def _case(shell: Shell, case: nodes.Case) -> Outcome:
    subject = expansion.single(shell, case.subject)
    arms = [([expansion.pieces(shell, word) for word in words], partial(_run, body)) for words, body in case.arms]
    if UNKNOWN in subject or any(UNKNOWN in p.text for options, _ in arms for option in options for p in option):
        shell.either([*(action for _, action in arms), nothing])
        return None
    matching = (action for options, action in arms if any(patterns.compiled(o).match(subject) for o in options))
    return next(matching, nothing)(shell)
