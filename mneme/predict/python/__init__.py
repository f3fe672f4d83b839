"""Inline Python, followed by reading its syntax tree. It is never compiled or run."""

import ast
import re
import warnings
from collections.abc import Collection, Sequence

from mneme import limits
from mneme.errors import CannotTell, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.overlay import Overlay
from mneme.predict.python.evaluator import HOLE, Evaluator
from mneme.predict.python.library import Library
from mneme.predict.python.skimming import Skim
from mneme.predict.python.values import ScriptEnds
from mneme.workspace.platforms import native

_COMMENT_OR_STRING = re.compile(
    r"#[^\n]*+|(?:[fF][rR]?)?(?:"
    r'"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|"(?:[^"\\\n]++|\\.)*+"?|'
    r"'{3}(?:[^'\\]++|\\.|'(?!''))*+(?:'{3})?|'(?:[^'\\\n]++|\\.)*+'?)",
    re.DOTALL,
)


class Unfinished(CannotTell):
    """The script reached something that is not followed."""

    def __init__(
        self, reason: str, mentions: str, command_lines: Sequence[str] = (), written: Sequence[str] = ()
    ) -> None:
        super().__init__(reason)
        self.mentions = mentions  # What the rest of it may name.
        self.command_lines = command_lines  # What the rest of it spells out for a shell to run.
        self.written = written  # The files that the rest of it plainly opens for writing.


def run_python(
    overlay: Overlay, code: str, cwd: str | None, argv: list[str], harmless_modules: Collection[str] = ()
) -> bool:
    """Follow a script over the overlay, and return whether it succeeds."""
    statements = _parse(code)
    library = Library(overlay, cwd, argv)
    evaluator = Evaluator(library, harmless_modules)
    for index, statement in enumerate(statements):
        try:
            evaluator.execute(statement)
        except ScriptEnds as end:
            return end.succeeds
        except OverLimit:
            raise
        except CannotTell as error:
            raise _unfinished(error, statements[index:], evaluator, library) from error
    return True


def command_lines_in(overlay: Overlay, code: str) -> list[str]:
    """The commands that a script spells out, without following it."""
    return Skim(_parse(code), {}, overlay.budget).command_lines


def _unfinished(error: CannotTell, rest: list[ast.stmt], evaluator: Evaluator, library: Library) -> Unfinished:
    overlay = library.overlay
    skim = Skim(rest, evaluator.globals, overlay.budget)
    cwd = None if skim.changes_folder else library.cwd
    for name in skim.read:
        overlay.note_read(cwd, name)
    written = [native.join(cwd or "", name) for name in skim.written if cwd or native.isabs(name)]
    written += [file.path for file in library.files.unflushed]
    mentions = evaluator.mentioned_by(rest) if overlay.pending() else ""
    return Unfinished(str(error), mentions, skim.command_lines, written)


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
