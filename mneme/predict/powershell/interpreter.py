"""Following a script's statements. Where a condition's outcome is unknown, every branch is judged."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.powershell import cmdlets, files, invoking, lexing, operations, strings, values
from mneme.predict.powershell.invoking import Streams
from mneme.predict.powershell.parameters import Given
from mneme.predict.powershell.skeleton import Argument, Invocation, Redirect, Word, skeleton_of
from mneme.predict.powershell.values import Value, as_text, collected, flattened
from mneme.predict.shell.handlers.process import Process, Reach
from mneme.predict.shell.redirects import WillFail
from mneme.predict.shell.state import Action, Leave, Shell
from mneme.predict.shell.status import Outcome

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

Output = list[Value] | None  # None where it is only shown.
Start = Callable[[Shell, list[str]], Outcome]

_SEQUENCES = ("program", "statement_list", "statement_block", "script_block", "script_block_body", "finally_clause")
_STATUS_TESTS = {"$?": True, "$lastexitcode-eq0": True, "$lastexitcode-ne0": False, "-not$?": False, "!$?": False}
_ASSIGNED = re.compile(rf"({lexing.VARIABLE.pattern})\s*(?:[-+*/%]?=|\+\+|--|in\b)")


@cache
def _parser() -> "Parser":
    import tree_sitter
    import tree_sitter_powershell

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_powershell.language()))


def run(process: Process, code: str) -> Outcome:
    """Follow code in a new PowerShell."""

    def inside(child: Shell) -> Outcome:
        child.variables = {name: value for name, value in child.variables.items() if name in child.exported}
        child.variables[operations.STARTED_IN] = child.cwd or UNKNOWN
        child.streams = {}
        return child.up_to("return", lambda shell: Script(code, process.start).run(shell, None))

    outcome = process.shell.in_child(inside)
    process.shell.emit(UNKNOWN)
    return outcome


def _text(node: "Node") -> str:
    return (node.text or b"").decode()


def _parts(node: "Node", *types: str) -> list["Node"]:
    return [child for child in node.named_children if not types or child.type in types]


def _below(node: "Node", node_type: str) -> Iterator["Node"]:
    for child in node.named_children:
        yield from [child] if child.type == node_type else _below(child, node_type)


class Script:
    """One piece of code, parsed."""

    def __init__(self, code: str, start: Start) -> None:
        self._skeleton = skeleton_of(code)
        self._start = start
        self._root = _parser().parse(self._skeleton.text.encode(errors="replace")).root_node

    def run(self, shell: Shell, output: Output) -> Outcome:
        if not self._skeleton.text.strip():
            return True
        if not self._root.has_error:
            return self._statement(self._root, output, shell)
        # Its commands are still judged, since it may be the grammar that is wrong.
        for command in self._skeleton.commands:
            self._may_repeat(shell, self._root, partial(self._command, command, Streams([UNKNOWN], None)))
        Streams(None, output).emit(UNKNOWN)
        return self._give_up(shell, "its PowerShell is not understood")

    def _give_up(self, shell: Shell, reason: str) -> Outcome:
        return Process(shell, "pwsh", [], self._start).give_up(Reach.ANYWHERE, reason)

    def _statement(self, node: "Node", output: Output, shell: Shell) -> Outcome:
        shell.overlay.budget.step()
        outcome = self._follow(node, output, shell)
        shell.status = shell.status.given(outcome)
        return outcome

    def _follow(self, node: "Node", output: Output, shell: Shell) -> Outcome:
        match node.type:
            case "empty_statement":
                return shell.status.outcome
            case sequence if sequence in _SEQUENCES:
                outcome: Outcome = True
                for step in _parts(node):
                    outcome = self._statement(step, output, shell)
                return outcome
            case "pipeline":
                return self._chain(node, output, shell)
            case "if_statement":
                return self._if([node, *_clauses(node)], output, shell)
            case "foreach_statement":
                return self._foreach(node, output, shell)
            case "try_statement":
                return self._try(node, output, shell)
            case "flow_control_statement":
                return self._leave(node, output, shell)
            case "function_statement":  # It is judged as if it were called, here or later.
                name = _text(_parts(node, "function_name")[0])
                shell.trial(partial(self._somehow, node, None))
                values.assign(shell, f"function:{name}", True)
                return True
        return self._somehow(node, output, shell)

    def _somehow(self, node: "Node", output: Output, shell: Shell) -> Outcome:
        """A loop, a switch or a block, whose statements may each run any number of times."""
        Streams(None, output).emit(UNKNOWN)
        for pipeline in _below(node, "pipeline"):
            self._may_repeat(shell, node, partial(self._statement, pipeline, None))
        return None

    def _may_repeat(self, shell: Shell, node: "Node", action: Action) -> None:
        """Its commands are judged. What it leaves in files, variables and the folder is not known."""
        changing = ["$_", "$PSItem", *_ASSIGNED.findall(_text(node))]
        for variable in changing:
            values.assign(shell, variable, UNKNOWN)
        writes = len(shell.overlay.trace.writes)
        fork = shell.trial(action)
        if fork.cwd != shell.cwd:
            shell.cwd = None
        if len(shell.overlay.trace.writes) > writes or fork.overlay.gaps != shell.overlay.gaps:
            self._give_up(shell, "a PowerShell loop or block may write files")

    def _chain(self, node: "Node", output: Output, shell: Shell) -> Outcome:
        first, *rest = _parts(node)
        outcome = self._pipeline(first, output, shell)
        for operator, following in zip(rest[::2], rest[1::2], strict=True):
            shell.status = shell.status.given(outcome)
            go_on = partial(self._pipeline, following)
            if _text(operator) == "&&":
                outcome = self._choose(shell, outcome, go_on, _stay, output, is_by_status=True)
            else:
                outcome = self._choose(shell, outcome, _stay, go_on, output, is_by_status=True)
        return outcome

    def _choose(
        self,
        shell: Shell,
        condition: bool | None,
        then: Callable[[Output, Shell], Outcome],
        otherwise: Callable[[Output, Shell], Outcome],
        output: Output,
        is_by_status: bool,
    ) -> Outcome:
        if condition is not None:
            return (then if condition else otherwise)(output, shell)
        doubtful: Output = None if output is None else []

        def assuming(holds: bool, fork: Shell) -> Outcome:
            if is_by_status:
                fork.status = fork.status.given(holds)
            return (then if holds else otherwise)(doubtful, fork)

        outcome = shell.either([partial(assuming, True), partial(assuming, False)])
        if doubtful:
            Streams(None, output).emit(UNKNOWN)
        return outcome

    def _if(self, clauses: list["Node"], output: Output, shell: Shell) -> Outcome:
        if not clauses:
            return _pass(shell)
        clause, *rest = clauses
        then = partial(self._statement, _parts(clause, "statement_block")[0])
        if clause.type == "else_clause":
            return then(output, shell)
        condition = _parts(clause, "pipeline")[0]
        otherwise = partial(self._if, rest)
        wants_success = _STATUS_TESTS.get(_text(condition).replace(" ", "").lower())
        if wants_success is not None:
            is_sure = "?" in _text(condition)  # $LASTEXITCODE may be an earlier program's.
            branches = (then, otherwise) if wants_success else (otherwise, then)
            return self._choose(shell, shell.status.outcome if is_sure else None, *branches, output, is_by_status=True)
        holds = values.truth(self._value_of_statement(condition, shell))
        return self._choose(shell, holds, then, otherwise, output, is_by_status=False)

    def _foreach(self, node: "Node", output: Output, shell: Shell) -> Outcome:
        variable, source, body = _parts(node, "variable", "pipeline", "statement_block")
        items = self._value_of_statement(source, shell)
        if not values.is_known(items):
            Streams(None, output).emit(UNKNOWN)
            self._may_repeat(shell, node, partial(self._statement, body, None))
            return None

        def each_item(shell: Shell) -> Outcome:
            for item in flattened(items):
                values.assign(shell, _text(variable), item)
                shell.up_to("continue", partial(self._statement, body, output))
            return shell.status.outcome

        return shell.up_to("break", each_item)

    def _try(self, node: "Node", output: Output, shell: Shell) -> Outcome:
        final = _parts(node, "finally_clause")
        try:
            self._statement(_parts(node, "statement_block")[0], output, shell)
            for clause in _below(node, "catch_clause"):
                handle = partial(self._statement, _parts(clause, "statement_block")[0])
                self._choose(shell, None, handle, _stay, output, is_by_status=False)
        finally:
            for clause in final:
                self._statement(clause, output, shell)
        return shell.status.outcome

    def _leave(self, node: "Node", output: Output, shell: Shell) -> Outcome:
        keyword = node.children[0].type.lower()
        passes_status_on = "$lastexitcode" in _text(node).lower()
        status = shell.status
        results = [self._value_of_statement(pipeline, shell) for pipeline in _parts(node, "pipeline")]
        if keyword == "return":
            Streams(None, output).emit(results)
        if keyword == "throw" and _is_within(node, "try_statement"):
            shell.overlay.doubt_later_writes()
            return False
        if passes_status_on:
            shell.status = status
            raise Leave("exit", status.outcome)
        fails = keyword == "throw" or (keyword == "exit" and values.truth(collected(results)))
        raise Leave("exit" if keyword == "throw" else keyword, None if fails is None else not fails)

    def _pipeline(self, node: "Node", output: Output, shell: Shell) -> Outcome:
        if node.type == "assignment_expression":
            return self._assign(node, shell)
        piped: Output = None
        outcome: Outcome = True
        stages = _parts(node)
        for stage in stages:
            streams = Streams(piped, output if stage == stages[-1] else [])
            if stage.type == "command":
                outcome = self._command(self._invocation(stage), streams, shell)
            else:
                streams.emit(self._value(stage, shell))
                outcome = _pass(shell)
            piped = streams.output
        return outcome

    def _invocation(self, node: "Node") -> Invocation:
        placeholder = re.fullmatch(r"c(\d+)\s*", _text(node))
        if placeholder and int(placeholder[1]) < len(self._skeleton.commands):
            return self._skeleton.commands[int(placeholder[1])]
        return Invocation(Word(UNKNOWN), [], [])

    def _assign(self, node: "Node", shell: Shell) -> Outcome:
        target, operator, source = _parts(node)
        value = self._value_of_statement(source, shell)
        variable = lexing.VARIABLE.search(_text(target))
        if variable is None:
            return shell.status.outcome
        if variable[0] != _text(target).strip():  # A part of it is set, or it is converted.
            value = UNKNOWN
        elif _text(operator) != "=":
            value = operations.binary(_text(operator)[:-1], values.recall(shell, variable[0]), value)
        values.assign(shell, variable[0], value)
        return shell.status.outcome

    def _command(self, command: Invocation, streams: Streams, shell: Shell) -> Outcome:
        if command.name.is_block:
            return self._call_block(command, streams, shell)
        name = as_text(self._word(command.name, shell))
        arguments = [self._argument(argument, shell) for argument in command.arguments]
        targets = [(redirect, self._target(redirect, shell)) for redirect in command.redirects if redirect.target]
        takes_output = any(redirect.operator[0] in "1*>" for redirect, _ in targets)
        own = Streams(streams.piped, []) if takes_output else streams
        try:
            for redirect, path in targets:
                if path:
                    files.save(shell, path, "", appends=">>" in redirect.operator)
            outcome = self._invoke(name, arguments, own, shell)
            for redirect, path in targets:
                if path:
                    files.save(shell, path, _redirected_text(command, redirect, own), appends=True)
        except WillFail:
            shell.overlay.doubt_later_writes()
            return False
        return outcome

    def _target(self, redirect: Redirect, shell: Shell) -> str | None:
        """The file that a redirect writes to, if there is one and it is known."""
        assert redirect.target
        name = as_text(self._word(redirect.target, shell))
        if name.lower() in ("", "nul", "/dev/null"):
            return None
        try:
            return files.absolute(shell, name)
        except CannotTell as error:
            self._give_up(shell, str(error))
            return None

    def _call_block(self, command: Invocation, streams: Streams, shell: Shell) -> Outcome:
        if command.arguments or command.redirects or streams.piped is not None:
            self._word(command.name, shell)
            streams.emit(UNKNOWN)
            return self._give_up(shell, "a PowerShell block may write files") if command.redirects else None
        block = Script(command.name.text[1:-1], self._start)
        outcome = shell.up_to("return", lambda inner: block.run(inner, streams.output))
        for variable in _ASSIGNED.findall(command.name.text):  # It may have had a scope of its own.
            values.assign(shell, variable, UNKNOWN)
        return outcome

    def _invoke(self, name: str, arguments: list[Given], streams: Streams, shell: Shell) -> Outcome:
        if values.recall(shell, f"function:{name}") is True:
            streams.emit(UNKNOWN)
            return self._give_up(shell, "a PowerShell function may write files")
        if cmdlets.full_name(name).lower() != "invoke-expression":
            return invoking.invoke(Process(shell, name, [], self._start), arguments, streams)
        code = values.joined("\n", arguments[-1].value if arguments else streams.piped)
        if UNKNOWN not in code:
            return Script(code, self._start).run(shell, streams.output)
        shell.cwd = None
        streams.emit(UNKNOWN)
        return self._give_up(shell, "the code of `Invoke-Expression` is known only when it runs")

    def _argument(self, argument: Argument, shell: Shell) -> Given:
        items = [self._word(word, shell) for word in argument.words]
        is_bare = not any(word.is_expression or word.text.startswith("`") for word in argument.words)
        return Given(items[0] if len(items) == 1 else items, argument.label, is_bare)

    def _word(self, word: Word, shell: Shell) -> Value:
        if word.is_expression:
            return self._evaluate(shell, word.text)
        if re.fullmatch(r"@\w+", word.text):  # A splat.
            return UNKNOWN
        return strings.of_bare_word(word.text, partial(self._evaluate, shell))

    def _evaluate(self, shell: Shell, code: str) -> Value:
        shell.overlay.budget.check_time()
        if lexing.VARIABLE.fullmatch(code):
            return values.recall(shell, code)
        if lexing.STRING_START.match(code) and lexing.end_of_string(code, 0) == len(code):
            return strings.of_string(code, partial(self._evaluate, shell))
        output: list[Value] = []
        Script(code, self._start).run(shell, output)
        return output if code.startswith("@(") else collected(output)

    def _value_of_statement(self, node: "Node", shell: Shell) -> Value:
        stages = [stage for chain in _parts(node, "pipeline_chain") for stage in _parts(chain)]
        if len(stages) == 1 and stages[0].type != "command":  # A list of one stays a list.
            return self._value(stages[0], shell)
        output: list[Value] = []
        self._statement(node, output, shell)
        return collected(output)

    def _value(self, node: "Node", shell: Shell) -> Value:
        while node.child_count == 1 and node.type.endswith(("_expression", "_operator", "_literal")):
            if node.type == "string_literal":
                return self._evaluate(shell, self._skeleton.strings[int(_text(node).strip("' "))])
            node = node.children[0]
        parts = _parts(node)
        match node.type:
            case "variable":
                return values.recall(shell, _text(node).strip())
            case "decimal_integer_literal" if _text(node).strip().isdigit() and len(_text(node)) < 10:
                return int(_text(node))
            case "parenthesized_expression":
                return self._value_of_statement(parts[0], shell)
            case "sub_expression" | "array_expression":
                output: list[Value] = []
                for part in parts:
                    self._statement(part, output, shell)
                return output if node.type == "array_expression" else collected(output)
            case "array_literal_expression":
                return [self._value(part, shell) for part in parts]
            case "additive_expression" | "additive_argument_expression" | "comparison_expression":
                left, operator, right = node.children
                return operations.binary(_text(operator), self._value(left, shell), self._value(right, shell))
            case "expression_with_unary_operator" if _text(node.children[0]).lower() in ("!", "-not"):
                holds = values.truth(self._value(parts[-1], shell))
                return UNKNOWN if holds is None else not holds
            case "member_access" if parts[0].type == "type_literal":
                return operations.static_property(_text(parts[0]).strip("[] "), _text(parts[-1]))
            case "invokation_expression":
                return self._call_method(node, shell)
            case "script_block_expression":
                self._may_repeat(shell, node, partial(self._block, parts))
                return UNKNOWN
        for variable in _ASSIGNED.findall(_text(node)):
            values.assign(shell, variable, UNKNOWN)
        for part in parts:  # For the commands in it.
            self._value(part, shell)
        return UNKNOWN

    def _block(self, parts: list["Node"], shell: Shell) -> Outcome:
        for part in parts:
            self._statement(part, None, shell)
        return None

    def _call_method(self, node: "Node", shell: Shell) -> Value:
        target, *others = _parts(node)
        if len(others) != 2:
            for part in _parts(node):
                self._value(part, shell)
            return UNKNOWN
        name = _text(others[0])
        receiver = None if target.type == "type_literal" else self._value(target, shell)
        arguments = [self._value(argument, shell) for argument in _below(others[1], "argument_expression")]
        try:
            if target.type == "type_literal":
                return operations.static_method(shell, _text(target).strip("[] "), name, arguments)
            return operations.method(receiver, name, arguments)
        except WillFail:
            shell.overlay.doubt_later_writes()
        except OverLimit:
            raise
        except CannotTell as error:
            self._give_up(shell, str(error))
        return UNKNOWN


def _clauses(node: "Node") -> list["Node"]:
    chained = [clause for group in _parts(node, "elseif_clauses") for clause in _parts(group)]
    return chained + _parts(node, "else_clause")


def _is_within(node: "Node", node_type: str) -> bool:
    return node.parent is not None and (node.parent.type == node_type or _is_within(node.parent, node_type))


def _stay(_: Output, shell: Shell) -> Outcome:
    return shell.status.outcome


def _pass(shell: Shell) -> Outcome:
    """A step that runs no command, and succeeds."""
    shell.status = shell.status.discarded().given(True)
    return True


def _redirected_text(command: Invocation, redirect: Redirect, streams: Streams) -> str:
    """What a program says on its other streams is not known."""
    is_merged = redirect.operator[0] == "*" or any("&1" in other.operator for other in command.redirects)
    if redirect.operator[0] not in "1*>":
        return UNKNOWN
    return values.as_lines(streams.output) + (UNKNOWN if is_merged else "")
