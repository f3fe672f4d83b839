"""Walking a command line over an overlay, without running it."""

from mneme.predict.overlay import SCRATCH_NAME, Overlay
from mneme.predict.prediction import Prediction, predict
from mneme.predict.shell.interpreter import run_script
from mneme.predict.shell.state import Shell


def predict_command(command: str, cwd: str | None, home: str) -> Prediction:
    def walk(overlay: Overlay) -> None:
        shell = Shell(overlay, cwd, run_script, variables={"HOME": home, "$": f"{SCRATCH_NAME}0"}, exported={"HOME"})
        shell.in_child(lambda child: run_script(child, command))
        overlay.trace.proven_by_success = shell.status.if_success or frozenset()

    return predict(walk)
