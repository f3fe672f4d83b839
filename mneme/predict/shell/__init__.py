"""Walking a command line over an overlay, without running it."""

from mneme.predict.authorship import written_by_hand
from mneme.predict.overlay import SCRATCH_NAME, Overlay
from mneme.predict.prediction import Prediction, predict
from mneme.predict.shell.interpreter import run_script
from mneme.predict.shell.state import Shell


def new_shell(overlay: Overlay, cwd: str | None, home: str) -> Shell:
    variables = {"HOME": home, "$": f"{SCRATCH_NAME}0"}
    return Shell(overlay, cwd, run_script, variables, exported={"HOME"})


def predict_command(command: str, cwd: str | None, home: str) -> Prediction:
    """What bash would do with a command line. With no `cwd`, a relative path is unknown."""

    def walk(overlay: Overlay) -> None:
        shell = new_shell(overlay, cwd, home)
        shell.in_child(lambda child: run_script(child, command))
        overlay.trace.proven_by_success = shell.status.if_success or frozenset()

    return predict(walk, written_by_hand)._replace(sent=command)
