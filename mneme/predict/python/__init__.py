"""Inline Python, followed by reading its syntax tree. It is never compiled or run."""

import ast
import warnings

from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.overlay import Overlay
from mneme.predict.prediction import Prediction, predict
from mneme.predict.python.evaluator import Evaluator
from mneme.predict.python.library import Library, Stops


class Unfinished(CannotTell):
    """The script reached something that is not followed. `mentions` is what the rest of it may name."""

    def __init__(self, reason: str, mentions: str) -> None:
        super().__init__(reason)
        self.mentions = mentions


def run_python(overlay: Overlay, code: str, cwd: str | None, argv: list[str]) -> bool:
    """Whether the script succeeds."""
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(code).body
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


def predict_python(code: str, cwd: str | None) -> Prediction:
    def walk(overlay: Overlay) -> None:
        try:
            run_python(overlay, code, cwd, [UNKNOWN])
        except Unfinished as error:
            overlay.forget(overlay.mentioned_in(error.mentions), str(error))
            overlay.distrust(str(error))

    return predict(walk)._replace(read_only=False)
