"""A tool call that is a Python script."""

from collections.abc import Collection

from mneme.model import UNKNOWN
from mneme.predict.authorship import written_by_hand
from mneme.predict.overlay import Overlay
from mneme.predict.prediction import Prediction, predict
from mneme.predict.python import Unfinished, run_python
from mneme.predict.shell import new_shell


def predict_python(code: str, cwd: str | None, harmless_modules: Collection[str] = ()) -> Prediction:
    """What the script would do. With no `cwd`, a relative path is unknown.

    `harmless_modules` are those, besides the standard library's, that write nothing when they are imported.
    """

    def walk(overlay: Overlay) -> None:
        try:
            run_python(overlay, code, cwd, [UNKNOWN], harmless_modules)
        except Unfinished as rest:
            overlay.forget(overlay.mentioned_in(rest.mentions), str(rest))
            overlay.distrust(str(rest))
            overlay.note_edits_by_hand(rest.written)
            new_shell(overlay, cwd, UNKNOWN).may_start(rest.command_lines)

    return predict(walk, written_by_hand)._replace(read_only=False)
