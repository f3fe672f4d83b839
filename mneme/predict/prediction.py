"""What a call would do, as far as can be told."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from mneme.errors import CannotTell, OverLimit
from mneme.model import Command, FileChange, Read, ToolUse, Unevaluated, final_contents
from mneme.predict.changes import net_changes
from mneme.predict.overlay import Overlay


class Prediction(NamedTuple):
    """A call's changes, by absolute path. A file that may be left some other way is also listed as unevaluated."""

    changes: tuple[FileChange, ...] = ()  # A path has several where the branches of a condition differ.
    unevaluated: tuple[Unevaluated, ...] = ()
    commands: tuple[Command, ...] = ()  # In the order in which they would run.
    read_only: bool = False
    hand_written: frozenset[str] = frozenset()  # The changed files whose text the agent itself supplies.
    reads: tuple[Read, ...] = ()
    tool: ToolUse | None = None  # The host's tool that is called.
    skill: str = ""  # The name of the skill that the call loads.
    texts_read: Mapping[str, str] = {}  # The files on disk that it drew on, which the model may never have seen.
    removed: tuple[str, ...] = ()  # Files and folders. Outside a project, `changes` lacks what such a folder held.
    sent: str = ""  # For a command, its text.

    @classmethod
    def unknown(cls, reason: str, fault: bool = False) -> "Prediction":
        return cls(unevaluated=(Unevaluated(None, reason, fault),))


def _every_file(_overlay: Overlay, changes: Sequence[FileChange]) -> frozenset[str]:
    return frozenset(final_contents(changes))


def predict(
    act: Callable[[Overlay], object],
    hand_written: Callable[[Overlay, Sequence[FileChange]], frozenset[str]] = _every_file,
) -> Prediction:
    """Let `act` write to a fresh overlay, and collect the result. By default all of it is the agent's own text."""
    overlay = Overlay()
    try:
        act(overlay)
        changes, gaps = net_changes(overlay)
        by_hand = hand_written(overlay, changes)
    except RecursionError:
        return _given_up(overlay, "the call is nested too deeply", is_fault=True)
    except CannotTell as error:
        return _given_up(overlay, str(error), is_fault=isinstance(error, OverLimit))
    return _with_trace(Prediction(tuple(changes), tuple(gaps), (), overlay.untouched, by_hand), overlay)


def _given_up(overlay: Overlay, reason: str, is_fault: bool) -> Prediction:
    """No change is known, but the commands and reads that were met so far are still judged."""
    overlay.trace.writes.append(None)
    return _with_trace(Prediction.unknown(reason, is_fault), overlay)


def _with_trace(prediction: Prediction, overlay: Overlay) -> Prediction:
    trace = overlay.trace
    commands, reads = trace.commands(), tuple(trace.read_by_name)
    texts, removed = trace.texts_on_disk | trace.scripts, tuple(trace.removals)
    return prediction._replace(commands=commands, reads=reads, texts_read=texts, removed=removed)
