"""What a descriptor reads from or writes to."""

from collections.abc import Callable

from mneme.model import UNKNOWN, Opaque
from mneme.predict.overlay import Overlay


class Input:
    def __init__(self, read: Callable[[Overlay], str], path: str | None = None) -> None:
        self._read, self.path = read, path

    @classmethod
    def of(cls, text: str) -> "Input":
        return cls(lambda _: text)

    def take(self, overlay: Overlay) -> str:
        text = self._read(overlay)
        self._read = lambda _: text and UNKNOWN  # How much the first reader leaves is not followed.
        return text


class Output:
    def __init__(self, overlay: Overlay, path: str, appends: bool = True) -> None:
        self.path, self._appends, self._opened = path, appends, len(overlay.trace.removals)
        self._left: tuple[str | Opaque | None, ...] = ("",)

    def write(self, overlay: Overlay, text: str) -> None:
        if not text:
            return
        options = overlay.entry(self.path).options
        # A descriptor follows its file when that is moved, and keeps its own offset when that is rewritten.
        if (
            options == (None,)
            or self.path in overlay.trace.removals[self._opened :]
            or not (self._appends or options == self._left)
        ):
            overlay.forget(overlay.pending(), "a file changes while it is open")
        else:
            overlay.edit(self.path, lambda old: old + text)
            self._left = overlay.entries[self.path].options
