"""Inline Python, followed by reading its syntax tree. It is never compiled or run."""

import ast
import re
import shlex
import warnings
from collections.abc import Iterator
from contextlib import suppress

from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.overlay import Overlay
from mneme.predict.prediction import Prediction, predict
from mneme.predict.python.evaluator import HOLE, Evaluator
from mneme.predict.python.library import Library, Stops
from mneme.predict.shell import predict_command


class Unfinished(CannotTell):
    """The script reached something that is not followed. `mentions` is what the rest of it may name."""

    def __init__(self, reason: str, mentions: str) -> None:
        super().__init__(reason)
        self.mentions = mentions


def run_python(overlay: Overlay, code: str, cwd: str | None, argv: list[str]) -> bool:
    """Whether the script succeeds."""
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(code.replace(UNKNOWN, HOLE)).body
    except (SyntaxError, ValueError, MemoryError) as error:
        reason = "the Python is known only when it runs" if UNKNOWN in code else "the Python does not parse"
        raise Unfinished(reason, code) from error
    evaluator = Evaluator(Library(overlay, cwd, argv))
    for index, statement in enumerate(statements):
        try:
            evaluator.execute(statement)
        except Stops as stop:
            return stop.succeeds
        except OverLimit:
            raise
        except CannotTell as error:
            raise Unfinished(str(error), evaluator.mentioned_by(statements[index:])) from error
    return True


def _command_lines(code: str) -> Iterator[str]:
    """The commands that a script's own top level spells out for `subprocess` or `os.system`."""
    with suppress(SyntaxError, ValueError, MemoryError), warnings.catch_warnings(action="ignore"):
        plain = [node for node in ast.parse(code).body if isinstance(node, ast.Expr | ast.Assign)]
        for call in (node for statement in plain for node in ast.walk(statement) if isinstance(node, ast.Call)):
            if call.args and re.fullmatch(r"subprocess\.\w+|os\.system", ast.unparse(call.func)):
                match call.args[0]:
                    case ast.Constant(str(line)):
                        yield line
                    case ast.List(words):
                        yield shlex.join(str(w.value) if isinstance(w, ast.Constant) else UNKNOWN for w in words)


def predict_python(code: str, cwd: str | None) -> Prediction:
    def walk(overlay: Overlay) -> None:
        try:
            run_python(overlay, code, cwd, [UNKNOWN])
        except Unfinished as error:
            overlay.forget(overlay.mentioned_in(error.mentions), str(error))
            overlay.distrust(str(error))
            for line in _command_lines(code):
                for command in predict_command(line, cwd, UNKNOWN).commands:
                    with overlay.trace.running(command._replace(is_certain=False, guarded_by=frozenset())):
                        pass

    return predict(walk)._replace(read_only=False)
