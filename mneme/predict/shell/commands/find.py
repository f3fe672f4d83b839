"""`find` and `xargs`, which reach as far as the command that they run on files unknown."""

import fnmatch
import re
from itertools import pairwise

from mneme.model import UNKNOWN
from mneme.predict.shell.commands.call import Call, Reach, has_option
from mneme.predict.shell.status import Outcome


def for_each_file(call: Call) -> Outcome:
    if call.name == "xargs":
        commands = [call.parse("0rtI:n:P:d:L:", "null no-run-if-empty", in_order=True)[1] or ["echo"]]
    elif has_option(call.args, rf"-delete|-f(print.*|ls)|.*{UNKNOWN}.*"):
        return _rewrites_found(call)
    else:
        commands = [call.args[n + 1 :] for n, word in enumerate(call.args) if re.fullmatch(r"-(exec|ok)(dir)?", word)]
    for words in filter(None, commands):
        if not _only_reads(call, [UNKNOWN if "{}" in word else word for word in words] + [UNKNOWN]):
            return _rewrites_found(call)
    return call.unknown(Reach.READS)


def _rewrites_found(call: Call) -> Outcome:
    """`find -name '*.pyc' -delete` leaves alone what its names do not match."""
    names = [value for option, value in pairwise(call.args) if option == "-name" and call.name == "find"]
    parts = {part for path in call.shell.overlay.pending() for part in path.split("/")}
    is_narrow = names and not has_option(call.args, rf"-o|-or|!|-not|sh|bash|.*{UNKNOWN}.*")
    return call.unknown(
        Reach.RUNS if is_narrow and not any(fnmatch.filter(parts, n) for n in names) else Reach.ANYWHERE
    )


def _only_reads(call: Call, words: list[str]) -> bool:
    before, after = call.shell.overlay, call.shell.trial(lambda fork: call.run(fork, words)).overlay
    return (before.entries, before.gaps) == (after.entries, after.gaps)
