"""What a call would do, as far as can be told."""

from collections.abc import Callable
from typing import NamedTuple

from mneme.errors import CannotTell, OverLimit
from mneme.model import Command, FileChange, Unevaluated
from mneme.predict.net import net_changes
from mneme.predict.overlay import Overlay


class Prediction(NamedTuple):
    """Paths are absolute. A path has several changes where the branches of a condition differ."""

    changes: tuple[FileChange, ...] = ()
    unevaluated: tuple[Unevaluated, ...] = ()
    commands: tuple[Command, ...] = ()
    conditional: frozenset[str] = frozenset()  # Changes that may not happen, or not last. They are judged too.
    read_only: bool = False
    hand_written: frozenset[str] = frozenset()  # The changed files whose text the agent itself supplies.

    @classmethod
    def unknown(cls, reason: str, fault: bool = False) -> "Prediction":
        return cls(unevaluated=(Unevaluated(None, reason, fault),))


def predict(act: Callable[[Overlay], object]) -> Prediction:
    """Let `act` write to a fresh overlay, and collect the result."""
    overlay = Overlay()
    try:
        act(overlay)
        changes, gaps = net_changes(overlay)
    except (CannotTell, RecursionError) as error:
        reason = "the call is nested too deeply" if isinstance(error, RecursionError) else str(error)
        unknown = Prediction.unknown(reason, fault=isinstance(error, OverLimit | RecursionError))
        overlay.trace.writes.append(None)
        return unknown._replace(commands=overlay.trace.commands())
    conditional = frozenset(change.path for change in changes if not overlay.is_sure(change.path))
    return Prediction(tuple(changes), tuple(gaps), overlay.trace.commands(), conditional, overlay.untouched)
