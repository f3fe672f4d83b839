"""Following a command line's control flow. Where a condition's outcome is unknown, every branch is judged."""

from functools import partial
from itertools import groupby

from mneme.model import UNKNOWN
from mneme.predict.shell import expansion, patterns, pipeline, simple
from mneme.predict.shell.state import Action, Departure, Leave, Shell, fail, succeed
from mneme.predict.shell.status import Outcome
from mneme.predict.shell.syntax import nodes
from mneme.predict.shell.syntax.nodes import Node
from mneme.predict.shell.syntax.scanner import parse


def run_script(shell: Shell, script: str | Node) -> Outcome:
    return _run(parse(script) if isinstance(script, str) else script, shell)


def _run(node: Node, shell: Shell) -> Outcome:
    shell.overlay.budget.step()
    shell.status = shell.status.discarded()
    outcome = _follow(node, shell)
    shell.status = shell.status.given(outcome)
    if "errexit" in shell.options and not shell.in_condition and _failure_is_fatal(node):
        return _exit_on_failure(shell, outcome)
    return outcome


def _follow(node: Node, shell: Shell) -> Outcome:
    match node:
        case nodes.Simple():
            return simple.run(shell, node)
        case nodes.Sequence(steps):
            outcome: Outcome = True
            for step in steps:
                outcome = _run(step, shell)
            return outcome
        case nodes.AndOr():
            return _and_or(shell, node)
        case nodes.Pipeline(stages):
            return pipeline.run(shell, stages)
        case nodes.Not(body):
            _test(body, shell)
            shell.status = shell.status.negated()
            return shell.status.outcome
        case nodes.Subshell(body, background=False):
            return shell.in_child(partial(_run, body))
        case nodes.Subshell(body):
            shell.either([lambda fork: fork.in_child(partial(_run, body)), succeed])
            return True
        case nodes.Redirected(body, redirects):
            return simple.redirected(shell, redirects, partial(_run, body))
        case nodes.If(condition, then, otherwise):
            return _choose(shell, _test(condition, shell), partial(_run, then), partial(_run, otherwise))
        case nodes.For():
            return _for(shell, node)
        case nodes.While(condition, body):
            if _test(condition, shell) is False:
                return True
            return _repeat(shell, nodes.Sequence((body, nodes.Not(condition))))
        case nodes.Case():
            return _case(shell, node)
    shell.functions[node.name] = node.body
    return True


def _test(node: Node, shell: Shell) -> Outcome:
    """Run a condition, whose failure does not end a shell under `set -e`."""
    outer, shell.in_condition = shell.in_condition, True
    try:
        return _run(node, shell)
    finally:
        shell.in_condition = outer


def _failure_is_fatal(node: Node) -> bool:
    """Under `set -e`, other compound commands end the shell only through the commands in them."""
    return isinstance(node, nodes.Simple | nodes.Pipeline | nodes.Subshell)


def _exit_on_failure(shell: Shell, outcome: Outcome) -> Outcome:
    if outcome is False:
        raise Leave("exit", False)
    if outcome is None:
        shell.may_have_left([Departure("exit", _split_off(shell, False))])
    return True


def _split_off(shell: Shell, outcome: bool) -> Shell:
    """A copy in which the last command had this outcome. The shell itself goes on with the other."""
    other = shell.copy()
    other.status = shell.status.given(outcome)
    shell.status = shell.status.given(not outcome)
    return other


def _choose(shell: Shell, condition: Outcome, then: Action, otherwise: Action) -> Outcome:
    if condition is None:
        return shell.either([partial(_assuming, True, then), partial(_assuming, False, otherwise)])
    return then(shell) if condition else otherwise(shell)


def _assuming(outcome: bool, action: Action, shell: Shell) -> Outcome:
    shell.status = shell.status.given(outcome)
    return action(shell)


def _and_or(shell: Shell, chain: nodes.AndOr) -> Outcome:
    outcome = _test(chain.first, shell)
    last = chain.rest[-1].command
    for runs_on, links in groupby(chain.rest, key=lambda link: link.runs_on_success):
        steps = [partial(_run if link.command is last else _test, link.command) for link in links]
        outcome = _while_outcome_is(runs_on, outcome, steps, shell)
    return outcome


def _while_outcome_is(wanted: bool, outcome: Outcome, steps: list[partial[Outcome]], shell: Shell) -> Outcome:
    """Follow links that are all joined by `&&`, or all by `||`."""
    for index, step in enumerate(steps):
        if outcome is None:
            go_on = partial(_in_one_branch, wanted, steps[index:])
            return _choose(shell, None, go_on, fail) if wanted else _choose(shell, None, succeed, go_on)
        if outcome != wanted:
            break
        outcome = step(shell)
    return outcome


def _in_one_branch(wanted: bool, steps: list[partial[Outcome]], shell: Shell) -> Outcome:
    """The links after an unknown one share a branch, so that each sees what the last one wrote."""
    stopped_short = []
    outcome: Outcome = wanted
    for step in steps:
        if outcome is None:
            stopped_short.append(_split_off(shell, not wanted))
        elif outcome != wanted:
            break
        try:
            outcome = step(shell)
        except Leave as leave:
            if not stopped_short:
                raise
            shell.leave_to_others(leave, stopped_short)
            return shell.status.outcome
    shell.join(stopped_short)
    return shell.status.outcome


def _one_pass(body: Node, shell: Shell) -> Outcome:
    """Run a loop's body as far as its end or a `continue`."""
    return shell.up_to("continue", partial(_run, body))


def _for(shell: Shell, loop: nodes.For) -> Outcome:
    values = expansion.fields(shell, loop.words)
    if any(UNKNOWN in value for value in values):
        shell.variables.pop(loop.variable, None)
        return _repeat(shell, loop.body)

    def every_pass(shell: Shell) -> Outcome:
        outcome: Outcome = True
        for value in values:
            shell.variables[loop.variable] = value
            outcome = _one_pass(loop.body, shell)
        return outcome

    return shell.up_to("break", every_pass)


def _repeat(shell: Shell, body: Node) -> Outcome:
    """A loop of unknown length is judged by one pass, with nothing known that a pass changes."""

    def once(fork: Shell) -> Outcome:
        return fork.up_to("break", partial(_one_pass, body))

    with shell.overlay.trace.unrecorded():
        after_one = shell.trial(once)
        written = after_one.overlay.written_since(shell.overlay)
        written_again = after_one.trial(once).overlay.written_since(after_one.overlay) if written else set()
    shell.join([after_one])
    shell.either([once, succeed])
    if written_again - written:
        reason = "a loop of unknown length writes other files on later passes"
        shell.overlay.forget(sorted(written_again - written), reason)
        shell.overlay.distrust(reason)
    shell.status = shell.status.discarded()
    return None


def _case(shell: Shell, case: nodes.Case) -> Outcome:
    subject = expansion.single(shell, case.subject)
    is_known = UNKNOWN not in subject
    arms = []
    for words, body in case.arms:
        alternatives = [expansion.pieces(shell, word) for word in words]
        if any(UNKNOWN in piece.text for alternative in alternatives for piece in alternative):
            is_known = False
        arms.append((alternatives, partial(_run, body)))
    if not is_known:
        return shell.either([*(action for _, action in arms), succeed])
    for alternatives, action in arms:
        if any(patterns.compiled(alternative).match(subject) for alternative in alternatives):
            return action(shell)
    return True
