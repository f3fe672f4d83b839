"""`perl -i` and `ruby -i`, whose script is not followed, but which is known to edit the files that it is given."""

import re

from mneme.predict.shell.handlers import editors, runners
from mneme.predict.shell.handlers.process import Process, Reach
from mneme.predict.shell.status import Outcome

_IN_PLACE = re.compile(r"-[0-9alnpw]*i\S*")
_BEFORE_SCRIPT = re.compile(r"-[0-9alnpw]*[eE]")


def perl(process: Process) -> Outcome:
    edited = _edited_files(process.args)
    return process.give_up_on_edit(edited, Reach.NAMED) if edited else editors.inline_code(process)


def ruby(process: Process) -> Outcome:
    edited = _edited_files(process.args)
    return process.give_up_on_edit(edited, Reach.NAMED) if edited else runners.interpreter(process)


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
