"""Inline Python, followed by reading its syntax tree. It is never compiled or run."""

import ast
import re
import shlex
import warnings
from collections.abc import Collection, Iterator, Sequence

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.overlay import Overlay
from mneme.predict.python.evaluator import HOLE, Evaluator
from mneme.predict.python.library import Library
from mneme.predict.python.values import ScriptEnds

_COMMENT_OR_STRING = re.compile(
    r"#[^\n]*+|(?:[fF][rR]?)?(?:"
    r'"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|"(?:[^"\\\n]++|\\.)*+"?|'
    r"'{3}(?:[^'\\]++|\\.|'(?!''))*+(?:'{3})?|'(?:[^'\\\n]++|\\.)*+'?)",
    re.DOTALL,
)


class Unfinished(CannotTell):
    """The script reached something that is not followed."""

    def __init__(self, reason: str, mentions: str, command_lines: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.mentions = mentions  # What the rest of it may name.
        self.command_lines = command_lines  # What the rest of it spells out for a shell to run.


def run_python(
    overlay: Overlay, code: str, cwd: str | None, argv: list[str], harmless_modules: Collection[str] = ()
) -> bool:
    """Follow a script over the overlay, and return whether it succeeds."""
    statements = _parse(code)
    evaluator = Evaluator(Library(overlay, cwd, argv), harmless_modules)
    for index, statement in enumerate(statements):
        try:
            evaluator.execute(statement)
        except ScriptEnds as end:
            return end.succeeds
        except OverLimit:
            raise
        except CannotTell as error:
            rest = statements[index:]
            for name in _files_opened(rest) if "chdir" not in code else ():
                overlay.note_read(cwd, name)
            mentions = evaluator.mentioned_by(rest) if overlay.pending() else ""
            command_lines = list(_command_lines(rest)) if "subprocess" in code or "system" in code else []
            raise Unfinished(str(error), mentions, command_lines) from error
    return True


def _parse(code: str) -> list[ast.stmt]:
    # The parser cannot be interrupted, so what would keep it long is refused first.
    if _is_too_much(code) and _is_too_much(_COMMENT_OR_STRING.sub(_costly_part, code)):
        raise Unfinished("the Python is too long to follow", code)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code.replace(UNKNOWN, HOLE)).body
    except (SyntaxError, ValueError, MemoryError) as error:
        reason = "the Python is known only when it runs" if UNKNOWN in code else "the Python does not parse"
        raise Unfinished(reason, code) from error


def _is_too_much(code: str) -> bool:
    """The time to parse an f-string grows with the square of its braces."""
    return len(code) > limits.INLINE_PYTHON_BYTES or code.count("{") > limits.BRACE_TOKENS


def _costly_part(match: re.Match[str]) -> str:
    """However long it is, a comment or a plain string costs the parser little."""
    return match[0] if match[0].startswith(("f", "F")) else ""


def _files_opened(statements: list[ast.stmt]) -> Iterator[str]:
    """The files that statements which are not followed plainly open for reading."""
    for statement in statements:
        for node in ast.walk(statement):
            match node:
                case ast.Call(ast.Name("open"), [ast.Constant(str(name))], keywords):
                    if all(keyword.arg != "mode" for keyword in keywords):
                        yield name
                case ast.Call(ast.Name("open"), [ast.Constant(str(name)), ast.Constant("r" | "rb" | "rt"), *_]):
                    yield name
                case ast.Attribute(ast.Call(_, [ast.Constant(str(name))]), "read_text" | "read_bytes"):
                    yield name


def _command_lines(statements: list[ast.stmt]) -> Iterator[str]:
    """The commands that a script's own top level spells out for `subprocess` or `os.system`."""
    for statement in statements:
        if not isinstance(statement, ast.Expr | ast.Assign):
            continue
        for node in ast.walk(statement):
            match node:
                case ast.Call(ast.Attribute(ast.Name("subprocess")) | ast.Attribute(ast.Name("os"), "system"), args):
                    yield from _command_line(args)


def _command_line(args: list[ast.expr]) -> Iterator[str]:
    match args:
        case [ast.Constant(str(line)), *_]:
            yield line.replace(HOLE, UNKNOWN)
        case [ast.List(items), *_]:
            words = [str(item.value) if isinstance(item, ast.Constant) else UNKNOWN for item in items]
            yield shlex.join(words).replace(HOLE, UNKNOWN)
