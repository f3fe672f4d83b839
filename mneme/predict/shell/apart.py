"""Following code only to list the commands that it runs. What those write is left to the look after the call."""

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.shell.state import Action, Place, Shell
from mneme.predict.shell.streams import Input


def list_commands(shell: Shell, action: Action, is_remote: bool = False, keeps_status: bool = True) -> bool:
    """Return whether the code may write. With `keeps_status`, the caller succeeds only if the code does."""
    overlay = shell.overlay
    fork = shell.copy(overlay.fork())
    fork.overlay.budget = overlay.budget.part()
    fork.streams = {0: Input(shell.peek("-"))}
    fork.starred = ()
    if is_remote:
        fork.remote_from = shell.remote_from or Place(shell.cwd)
        fork.cwd, fork.variables, fork.functions = None, {"HOME": UNKNOWN}, {}
        fork.overlay.entries.clear()
        fork.overlay.distrust("its files are elsewhere", is_meant_to_write=False)
    else:
        fork.overlay.checkouts = overlay.checkouts
    with overlay.trace.without_writes(keeps_reads=not is_remote) as written:
        try:
            fork.in_child(action)
        except CannotTell:
            return True
    if keeps_status:
        shell.status = shell.status.proving(fork.status.if_success or ())
    return bool(written)
