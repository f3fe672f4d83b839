"""What the statements that are not followed plainly do: the files that they open, and the commands that they start."""

import ast
import posixpath
import shlex
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from mneme.model import UNKNOWN
from mneme.predict.budget import Budget
from mneme.predict.python.evaluator import HOLE
from mneme.predict.python.values import DottedName
from mneme.workspace.platforms import native

_STARTERS = {
    *(f"subprocess.{name}" for name in ("run", "call", "check_call", "check_output", "Popen", "getoutput")),
    *("os.system", "os.popen"),
}
_JOINERS = (DottedName("pathlib.Path"), DottedName("os.path.join"), DottedName("str"))
_MOST_PASSES = 16

Names = dict[str, object]


class Skim:
    """It reads on past what it does not know, and keeps only the names that hold a text, a list or a function."""

    def __init__(self, statements: Iterable[ast.stmt], names: Mapping[str, object], budget: Budget) -> None:
        self.read: list[str] = []
        self.written: list[str] = []
        self.command_lines: list[str] = []
        self.changes_folder = False
        self._budget = budget
        self._running: list[ast.FunctionDef] = []
        self._block(statements, dict(names), is_sure=True)

    def _block(self, statements: Iterable[ast.stmt], names: Names, is_sure: bool) -> None:
        """`is_sure` is false under a condition, where a command may well be another task's."""
        for statement in statements:
            self._budget.check_time()
            match statement:
                case ast.Import(aliases):
                    names |= {each.asname or each.name: DottedName(each.name) for each in aliases}
                case ast.ImportFrom(module, aliases):
                    names |= {each.asname or each.name: DottedName(f"{module}.{each.name}") for each in aliases}
                case ast.FunctionDef(name):
                    names[name] = statement
                case ast.ClassDef() | ast.AsyncFunctionDef():
                    pass
                case ast.For(ast.Name(name), iterable, body):
                    self._calls_in(iterable, names, is_sure)
                    items = _value(iterable, names)
                    for item in items[:_MOST_PASSES] if isinstance(items, list) else [UNKNOWN]:
                        names[name] = item
                        self._block(body, names, is_sure)
                case ast.If(ast.Compare(ast.Name("__name__")), body):
                    self._block(body, names, is_sure)
                case _:
                    self._other(statement, names, is_sure)

    def _other(self, statement: ast.AST, names: Names, is_sure: bool) -> None:
        has_condition = isinstance(statement, ast.If | ast.ExceptHandler | ast.match_case)
        for child in ast.iter_child_nodes(statement):
            if isinstance(child, ast.stmt):
                self._block([child], names, is_sure and not has_condition)
            elif isinstance(child, ast.ExceptHandler | ast.match_case):
                self._other(child, names, is_sure)
            else:
                self._calls_in(child, names, is_sure)
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                names[name] = _value(value, names)
            case ast.AugAssign(ast.Name(name)):
                names[name] = UNKNOWN

    def _calls_in(self, expression: ast.AST, names: Names, is_sure: bool) -> None:
        for node in ast.walk(expression):
            if isinstance(node, ast.Call):
                self._call(node, names, is_sure)

    def _call(self, call: ast.Call, names: Names, is_sure: bool) -> None:
        args = [_value(argument, names) for argument in call.args]
        keywords = {keyword.arg or "": _value(keyword.value, names) for keyword in call.keywords}
        match _value(call.func, names), call.func:
            case DottedName("open" | "io.open" | "codecs.open"), _ if args:
                self._open(args[0], args[1] if args[1:] else keywords.get("mode", "r"))
            case DottedName("fileinput.input" | "fileinput.FileInput"), _ if args and "inplace" in keywords:
                self._open(args[0], "w")
            case DottedName("os.chdir"), _:
                self.changes_folder = True
            case DottedName(name), _ if name in _STARTERS and args and is_sure:
                self._start(args[0], keywords.get("cwd"))
            case ast.FunctionDef() as function, _ if function not in self._running:
                parameters = [parameter.arg for parameter in function.args.args]
                given = dict.fromkeys(parameters, UNKNOWN) | dict(zip(parameters, args, strict=False)) | keywords
                self._running.append(function)
                self._block(function.body, names | given, is_sure)
                self._running.pop()
            case _, ast.Attribute(owner, "open"):
                self._open(_value(owner, names), args[0] if args else keywords.get("mode", "r"))
            case _, ast.Attribute(owner, "write_text" | "write_bytes" | "read_text" | "read_bytes" as method):
                self._open(_value(owner, names), method[0])

    def _open(self, path: object, mode: object) -> None:
        if not isinstance(path, str) or not isinstance(mode, str) or UNKNOWN in path + mode:
            return
        if "r" in mode:
            self.read.append(path)
        if not set(mode).isdisjoint("wax+"):
            self.written.append(path)

    def _start(self, command: object, folder: object) -> None:
        if isinstance(command, list):
            command = shlex.join(word if isinstance(word, str) else UNKNOWN for word in command)
        if isinstance(command, str) and command != UNKNOWN:
            self.command_lines.append(f"cd {shlex.quote(folder)}; {command}" if isinstance(folder, str) else command)


def _value(expression: ast.expr, names: Names) -> object:
    """A path is its text here."""
    match expression:
        case ast.Constant(str(text)):
            return text.replace(HOLE, UNKNOWN)
        case ast.Name(name):
            known = names.get(name, DottedName(name))
            return str(known) if isinstance(known, PurePosixPath) else known
        case ast.Attribute(owner, name) if isinstance(module := _value(owner, names), DottedName):
            return DottedName(f"{module.name}.{name}")
        case ast.List(items) | ast.Tuple(items):
            return [_value(item, names) for item in items]
        case ast.JoinedStr(parts):
            return "".join(_texts(parts, names))
        case ast.FormattedValue(inner, -1, None):
            return _value(inner, names)
        case ast.BinOp(left, ast.Add(), right):
            return "".join(_texts([left, right], names))
        case ast.BinOp(left, ast.Div(), right):
            return posixpath.join(*_texts([left, right], names))
        case ast.Call(function, [first, *others]) if _value(function, names) in _JOINERS:
            return posixpath.join(*_texts([first, *others], names))
        case ast.Call(function, []) if _value(function, names) == DottedName("pathlib.Path.home"):
            return native.expanduser("~")
        case ast.Call(ast.Attribute(owner, "expanduser"), given):
            path = _texts(given or [owner], names)[0]
            return native.expanduser("~") + path[1:] if path.startswith("~/") else path
    return UNKNOWN


def _texts(expressions: Iterable[ast.expr], names: Names) -> list[str]:
    """One that is longer than any path or usual command counts as unknown, so that none can grow without bound."""
    values = [_value(expression, names) for expression in expressions]
    return [value if isinstance(value, str) and len(value) < 4096 else UNKNOWN for value in values]
