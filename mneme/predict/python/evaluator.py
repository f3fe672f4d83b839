"""Statements and expressions, over values that are known, or are text holding UNKNOWN."""

import ast
import operator
import sys
from collections.abc import Callable, Collection, Iterable
from pathlib import PurePosixPath
from typing import Any

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.budget import bounded
from mneme.predict.python.library import Library
from mneme.predict.python.values import (
    NOT_FOLLOWED,
    DottedName,
    OpenFile,
    ScriptEnds,
    as_text,
    computed,
    is_unknown,
    require_plain,
)

HOLE = "\U0010fffd"  # UNKNOWN, as a character that parses inside a string or a comment.
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, whole: item in whole,
    ast.NotIn: lambda item, whole: item not in whole,
}


class _Jump(Exception):
    """`return`, `break` or `continue`."""

    def __init__(self, statement: ast.stmt, value: Any = None) -> None:
        self.statement, self.value = statement, value


class Evaluator:
    """One script's variables and functions, as its statements are followed."""

    def __init__(self, library: Library, harmless_modules: Collection[str]) -> None:
        self._harmless_modules = sys.stdlib_module_names.union(harmless_modules)
        self._library = library
        self._names: dict[str, Any] = {"__name__": "__main__"}
        self.globals = self._names

    def mentioned_by(self, statements: Iterable[ast.stmt]) -> str:
        """The texts that some statements can reach, and as `name(` each function that they may call."""
        pending: list[Any] = list(statements)
        seen: set[str] = set()
        texts = []
        while pending:
            match pending.pop():
                case ast.Constant(value):
                    texts.append(str(value))
                case ast.Name(name):
                    if name not in seen:
                        seen.add(name)
                        pending.append(self.globals.get(name, DottedName(name)))
                case ast.Attribute(owner, name):
                    texts.append(f"{name}(")
                    pending.append(owner)
                case ast.AST() as node:
                    pending += ast.iter_child_nodes(node)
                case DottedName(name):
                    texts.append(f"{name}(")
                case value:
                    texts.append(str(value))
        return "\n".join(texts)

    def execute(self, statement: ast.stmt) -> None:
        try:
            self._block([statement])
        except _Jump as jump:
            raise ScriptEnds from jump

    def _block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            self._library.overlay.budget.step()
            self._statement(statement)

    def _statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Import() | ast.ImportFrom(level=0):
                self._import(statement)
            case ast.Assign(targets, expression):
                value = self._value(expression)
                for target in targets:
                    self._assign(target, value)
            case ast.AugAssign(ast.Name(name), ast.Add() as plus, expression):
                if isinstance(self._lookup(name), list):  # It would change in place.
                    raise CannotTell(NOT_FOLLOWED)
                self._names[name] = self._operate(plus, self._lookup(name), self._value(expression))
            case ast.Expr(expression):
                self._value(expression)
            case ast.With(items, body):
                self._with(items, body)
            case ast.If(test, body, otherwise):
                self._block(body if self._holds(test) else otherwise)
            case ast.Assert(test):
                if not self._holds(test):
                    raise ScriptEnds
            case ast.Raise(exception):
                exits = isinstance(exception, ast.Call) and ast.unparse(exception) in ("SystemExit(0)", "SystemExit()")
                raise ScriptEnds(succeeds=exits)
            case ast.For(target, iterable, body, []):
                self._loop(target, self._items(iterable), body)
            case ast.Try(body, _, otherwise, finally_):
                try:
                    self._block(body)
                except (ScriptEnds, _Jump) as error:
                    raise CannotTell(NOT_FOLLOWED) from error
                self._block([*otherwise, *finally_])
            case ast.FunctionDef(name, decorator_list=[]):
                self._names[name] = statement
            case ast.Return(result):
                raise _Jump(statement, self._optional_value(result))
            case ast.Break() | ast.Continue():
                raise _Jump(statement)
            case ast.Pass():
                pass
            case _:
                raise CannotTell(NOT_FOLLOWED)

    def _import(self, statement: ast.Import | ast.ImportFrom) -> None:
        prefix = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
        for alias in statement.names:
            full = prefix + alias.name
            if full.partition(".")[0] not in self._harmless_modules:
                self._library.overlay.distrust("the Python imports code that may write files")
            local = alias.asname or alias.name.partition(".")[0]
            self._names[local] = DottedName(full if alias.asname or prefix else local)

    def _assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                self._names[name] = value
                if isinstance(value, OpenFile) and value.mode != "r":  # With a name, it stays open until it is closed.
                    self._library.files.unflushed.append(value)
            case ast.Tuple(parts) if type(value) in (list, tuple) and len(value) == len(parts):
                for part, item in zip(parts, value, strict=True):
                    self._assign(part, item)
            case ast.Subscript(whole, index):
                items = self._value(whole)
                if not isinstance(items, list):
                    raise CannotTell(NOT_FOLLOWED)
                if computed(operator.setitem, items, self._value(index), value) == UNKNOWN:
                    raise CannotTell(NOT_FOLLOWED)
            case _:
                raise CannotTell(NOT_FOLLOWED)

    def _with(self, items: list[ast.withitem], body: list[ast.stmt]) -> None:
        opened = []
        for item in items:
            file = self._value(item.context_expr)
            if not isinstance(file, OpenFile):
                raise CannotTell(NOT_FOLLOWED)
            opened.append(file)
            if item.optional_vars:
                self._assign(item.optional_vars, file)
        try:
            self._block(body)
        finally:
            for file in opened:
                self._library.files.close(file)

    def _loop(self, target: ast.expr, items: Iterable[Any], body: list[ast.stmt]) -> None:
        for item in items:
            self._assign(target, item)
            try:
                self._block(body)
            except _Jump as jump:
                if isinstance(jump.statement, ast.Return):
                    raise
                if isinstance(jump.statement, ast.Break):
                    return

    def _items(self, expression: ast.expr) -> Iterable[Any]:
        value = self._value(expression)
        if isinstance(value, OpenFile):
            value = self._library.method(value, "readlines", [], {})
        if not isinstance(value, list | tuple):
            raise CannotTell(NOT_FOLLOWED)
        return value

    def _holds(self, test: ast.expr) -> bool:
        value = self._value(test)
        if is_unknown(value):
            raise CannotTell("the Python branches on something that is known only when it runs")
        return bool(value)

    def _lookup(self, name: str) -> Any:
        return self._names.get(name, self.globals.get(name, DottedName(name)))

    def _operate(self, operation: ast.AST, *values: Any) -> Any:
        if isinstance(operation, ast.Add) and all(isinstance(value, str) for value in values):
            bounded(sum(map(len, values)))
            return "".join(values)
        if type(operation) not in _OPERATORS:
            require_plain(list(values))
            return UNKNOWN
        return computed(_OPERATORS[type(operation)], *values)

    def _value(self, expression: ast.expr) -> Any:
        self._library.overlay.budget.check_time()
        match expression:
            case ast.Constant(str(text)):
                return text.replace(HOLE, UNKNOWN)
            case ast.Constant(bytes() | int() | None as constant):
                return constant
            case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
                return {self._value(key): self._value(value) for key, value in zip(keys, values, strict=True) if key}
            case ast.Name(name):
                return self._lookup(name)
            case ast.List(items):
                return list(map(self._value, items))
            case ast.Tuple(items):
                return tuple(map(self._value, items))
            case ast.JoinedStr(parts):
                return self._operate(ast.Add(), *map(self._value, parts))
            case ast.FormattedValue(inner, conversion, specification):
                value = self._value(inner)
                is_plain = conversion == -1 and not specification
                return as_text(value) if is_plain else UNKNOWN
            case ast.BinOp(left, operation, right):
                return self._operate(operation, self._value(left), self._value(right))
            case ast.Compare(left, [comparison], [right]):
                return self._operate(comparison, self._value(left), self._value(right))
            case ast.UnaryOp(unary, operand):
                return self._operate(unary, self._value(operand))
            case ast.BoolOp(junction, operands):
                return self._short_circuit(operands, stops_at=isinstance(junction, ast.Or))
            case ast.IfExp(test, then, otherwise):
                return self._value(then if self._holds(test) else otherwise)
            case ast.Slice(lower, upper, step):
                return computed(slice, *map(self._optional_value, (lower, upper, step)))
            case ast.Subscript(whole, index):
                return computed(operator.getitem, self._value(whole), self._value(index))
            case ast.Attribute(owner, name):
                return self._attribute(self._value(owner), name)
            case ast.Call():
                return self._call(expression)
        raise CannotTell(NOT_FOLLOWED)

    def _optional_value(self, expression: ast.expr | None) -> Any:
        return None if expression is None else self._value(expression)

    def _short_circuit(self, operands: list[ast.expr], stops_at: bool) -> Any:
        *earlier, last = operands
        for operand in earlier:
            value = self._value(operand)
            truth = computed(bool, value)
            if truth == UNKNOWN:
                return UNKNOWN
            if truth == stops_at:
                return value
        return self._value(last)

    def _attribute(self, owner: Any, name: str) -> Any:
        if owner == DottedName("sys") and name == "argv":
            return self._library.argv
        if isinstance(owner, DottedName):
            return DottedName(f"{owner.name}.{name}")
        if isinstance(owner, PurePosixPath) and name in ("parent", "name", "stem", "suffix"):
            return getattr(owner, name)
        raise CannotTell(NOT_FOLLOWED)

    def _call(self, call: ast.Call) -> Any:
        function = call.func
        owner = self._value(function.value if isinstance(function, ast.Attribute) else function)
        args = [self._value(argument) for argument in call.args]
        keywords = {keyword.arg or "**": self._value(keyword.value) for keyword in call.keywords}
        if isinstance(function, ast.Attribute):
            if not isinstance(owner, DottedName):
                return self._library.method(owner, function.attr, args, keywords)
            owner = self._attribute(owner, function.attr)
        if isinstance(owner, DottedName):
            return self._library.function(owner.name, args, keywords)
        if not isinstance(owner, ast.FunctionDef):
            raise CannotTell(NOT_FOLLOWED)
        return self._call_own_function(owner, args, keywords)

    def _call_own_function(self, function: ast.FunctionDef, args: list[Any], keywords: dict[str, Any]) -> Any:
        parameters = [parameter.arg for parameter in function.args.args]
        given = dict(zip(parameters, args, strict=False)) | keywords
        if given.keys() != set(parameters) or len(args) > len(parameters):
            raise CannotTell(NOT_FOLLOWED)
        outer, self._names = self._names, given
        try:
            self._block(function.body)
        except _Jump as jump:
            return jump.value
        finally:
            self._names = outer
        return None
