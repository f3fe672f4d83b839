"""Walking a command line over an overlay, without running it."""

from mneme.predict.authorship import written_by_hand
from mneme.predict.overlay import SCRATCH_NAME, Overlay
from mneme.predict.prediction import Prediction, predict
from mneme.predict.shell import handlers
from mneme.predict.shell.handlers.process import Process
from mneme.predict.shell.handlers.windows_shells import follow_powershell
from mneme.predict.shell.interpreter import run_script
from mneme.predict.shell.state import Action, Shell
from mneme.predict.shell.status import Outcome
from mneme.workspace.platforms import IS_MAC, native


def new_shell(overlay: Overlay, cwd: str | None, home: str) -> Shell:
    variables = {"HOME": native.spelt(home), "$": f"{SCRATCH_NAME}0"}
    options = {"another shell"} if IS_MAC else set()  # There it is usually zsh.
    return Shell(overlay, cwd and native.spelt(cwd), run_script, variables, exported={"HOME"}, options=options)


def predict_command(command: str, cwd: str | None, home: str) -> Prediction:
    """What bash would do with a command line. With no `cwd`, a relative path is unknown."""
    return _predicted(lambda shell: run_script(shell, command), cwd, home)._replace(sent=command)


def predict_powershell(command: str, cwd: str | None, home: str) -> Prediction:
    """The same, for PowerShell."""

    def follow(shell: Shell) -> Outcome:
        return follow_powershell(Process(shell, "pwsh", [], handlers.run), command)

    return _predicted(follow, cwd, home)._replace(sent=command)


def _predicted(action: Action, cwd: str | None, home: str) -> Prediction:
    def walk(overlay: Overlay) -> None:
        shell = new_shell(overlay, cwd, home)
        shell.in_child(action)
        overlay.trace.proven_by_success = shell.status.if_success or frozenset()

    return predict(walk, written_by_hand)
