"""What a descriptor reads from or writes to."""

from mneme.model import UNKNOWN, Opaque
from mneme.predict.overlay import Overlay


class Input:
    """A text, or a file that is read when the text is asked for."""

    def __init__(self, text: str = "", path: str | None = None) -> None:
        self.path = path
        self._text = None if path else text

    def peek(self, overlay: Overlay) -> str:
        if self._text is not None:
            return self._text
        assert self.path
        return overlay.read(self.path) or ""

    def take(self, overlay: Overlay) -> str:
        text = self.peek(overlay)
        self._text = UNKNOWN if text else ""  # How much the first reader leaves is not followed.
        return text


class Output:
    """A file or pipe that is open for writing."""

    def __init__(self, overlay: Overlay, path: str, appends: bool = True) -> None:
        self.path = path
        self._appends = appends
        self._removals_at_opening = len(overlay.trace.removals)
        self._as_left: tuple[str | Opaque | None, ...] = ("",)

    def write(self, overlay: Overlay, text: str) -> None:
        if not text:
            return
        if self._was_disturbed(overlay):
            overlay.forget(overlay.pending(), "a file changes while it is open")
        else:
            overlay.edit(self.path, lambda old: old + text)
            self._as_left = overlay.entries[self.path].options

    def _was_disturbed(self, overlay: Overlay) -> bool:
        """A descriptor follows its file when that is moved, and keeps its own offset when that is rewritten."""
        options = overlay.entry(self.path).options
        is_gone = options == (None,) or self.path in overlay.trace.removals[self._removals_at_opening :]
        return is_gone or (not self._appends and options != self._as_left)
