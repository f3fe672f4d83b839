"""Opening, reading and writing files, as a followed script does."""

import os
import re
from typing import Any

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.overlay import Overlay
from mneme.predict.python.values import NOT_FOLLOWED, OpenFile, ScriptEnds, computed
from mneme.workspace import files

_MODES = ("r", "rt", "r+", "w", "wt", "wb", "a", "at", "ab")
_ENCODINGS = ("none", "utf-8", "utf8")
_NEWLINES = (None, "", "\n")
_UNDECODABLE = re.compile("[\udc80-\udcff]")


class OpenFiles:
    def __init__(self, overlay: Overlay) -> None:
        self._overlay = overlay
        self.unflushed: list[OpenFile] = []  # What these hold on disk is not known until they are closed.

    def open(
        self, path: str, /, mode: Any = "r", buffering: Any = -1, encoding: Any = None, *rest: Any, **more: Any
    ) -> OpenFile:
        newline = more.pop("newline", None)
        is_usual = mode in _MODES and str(encoding).lower() in _ENCODINGS and newline in _NEWLINES
        if not is_usual or rest or more or any(file.path == path for file in self.unflushed):
            raise CannotTell(NOT_FOLLOWED)
        if self._cannot_open(path, mode):
            raise ScriptEnds
        if mode.startswith("w"):
            self._overlay.write(path, "")
        elif mode.startswith("a"):
            self._overlay.edit(path, str)
        return OpenFile(path, mode.rstrip("tb"), keeps_endings=newline is not None, is_binary="b" in mode)

    def _cannot_open(self, path: str, mode: str) -> bool:
        if self._overlay.kind(path) == "folder":
            return True
        if mode.startswith("r"):
            return self._overlay.kind(path) != "file" and self._overlay.knows(path)
        folder = os.path.dirname(path)
        return self._overlay.kind(folder) != "folder" and self._overlay.knows(folder)

    def method(self, file: OpenFile, name: str, args: list[Any]) -> Any:
        match name, args:
            case "read", []:
                return self.read(file)
            case "readlines", []:
                return computed(re.findall, r"[^\n]*\n|[^\n]+", self.read(file))
            case "write", [str(text)] if not file.is_binary:
                return self.write(file, text)
            case "write", [bytes(data)] if file.is_binary:
                return self.write(file, files.decode_text(data))
            case "writelines", [list(lines)] if all(isinstance(line, str) for line in lines):
                return self.write(file, "".join(lines))
            case "seek", [0] if file.mode == "r+" and file.overwritten is None:
                file.overwritten = ""
                return 0
            case "truncate", [] if file.overwritten is not None:
                return self._truncate(file, file.overwritten)
            case "truncate", [0] if file.overwritten == "":
                return self._truncate(file, "")
            case "close", []:
                return self.close(file)
        raise CannotTell(NOT_FOLLOWED)

    def close(self, file: OpenFile) -> None:
        file.mode = ""
        self.unflushed = [other for other in self.unflushed if other is not file]

    def read(self, file: OpenFile) -> str:
        text = self._overlay.read(file.path) or ""
        if file.mode not in ("r", "r+") or file.was_read or _UNDECODABLE.search(text):
            raise CannotTell(NOT_FOLLOWED)
        file.was_read = True
        return text if file.keeps_endings else re.sub(r"\r\n?", "\n", text)

    def write(self, file: OpenFile, text: str) -> str:
        """Return the count of characters, which is not worked out."""
        if file.overwritten is not None:
            file.overwritten += text
            self._overwrite_start(file.path, file.overwritten)
        elif file.mode in ("w", "a"):
            self._overlay.edit(file.path, lambda old: old + text)
        else:
            raise CannotTell(NOT_FOLLOWED)
        if UNKNOWN in text:  # Such as the result of `re.sub`, which is no less the agent's edit.
            self._overlay.mark_by_hand(file.path)
        return UNKNOWN

    def _overwrite_start(self, path: str, start: str) -> None:
        old = self._overlay.read(path) or ""
        if UNKNOWN in start or UNKNOWN in old:
            raise CannotTell(NOT_FOLLOWED)
        rest = files.encode(old)[len(files.encode(start)) :]
        self._overlay.write(path, start + files.decode_text(rest))

    def _truncate(self, file: OpenFile, kept: str) -> int:
        self._overlay.write(file.path, kept)
        file.mode, file.overwritten = "w", None
        return 0
