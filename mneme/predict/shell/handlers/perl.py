"""`perl -i`, whose script is not followed, but which is known to edit the files that it is given."""

import re

from mneme.model import UNKNOWN
from mneme.predict.shell.handlers.process import Process, Reach
from mneme.predict.shell.status import Outcome

_IN_PLACE = re.compile(r"-[0-9alnpw]*i\S*")
_BEFORE_SCRIPT = re.compile(r"-[0-9alnpw]*[eE]")


def perl(process: Process) -> Outcome:
    overlay = process.shell.overlay
    paths = [process.shell.path(name) for name in _edited_files(process.args)]
    existing = [path for path in paths if overlay.kind(path) == "file"]
    outcome = process.give_up(Reach.NAMED)
    for path in existing:
        overlay.edit(path, lambda _: UNKNOWN)
        overlay.mark_by_hand(path)
    return outcome


def _edited_files(args: list[str]) -> list[str]:
    """The operands, if the command has `-i` and a script of its own."""
    is_in_place = has_script = False
    position = 0
    while position < len(args) and args[position].startswith("-"):
        if _IN_PLACE.fullmatch(args[position]):
            is_in_place = True
        elif _BEFORE_SCRIPT.fullmatch(args[position]):
            has_script = True
            position += 1
        position += 1
    return args[position:] if is_in_place and has_script else []
