"""The files that a policy is read from: the disk's, or the disk's with some of them as they were or would be."""

import os
from collections.abc import Mapping

from mneme import limits
from mneme.errors import MnemeError
from mneme.model import Link, Opaque
from mneme.workspace import files


class PolicyFiles:
    def __init__(self, root: str, overrides: Mapping[str, str | None] | None = None) -> None:
        self.root = root
        self._overrides = {os.path.join(root, path): text for path, text in (overrides or {}).items()}
        self._stamps: dict[str, files.Stamp] = {}

    def is_current(self) -> bool:
        """Whether reading again would give the same."""
        return all(files.stamp(path, follow=True) == stamp for path, stamp in self._stamps.items())

    def _visit(self, path: str) -> str:
        full = os.path.join(self.root, path)
        self._stamps[full] = files.stamp(full, follow=True)
        return os.path.normpath(full) if os.path.normpath(full) in self._overrides else os.path.realpath(full)

    def read(self, path: str) -> str | None:
        full = self._visit(path)
        text = self._overrides[full] if full in self._overrides else files.read(full)
        if isinstance(text, Link):
            text = files.read(os.path.realpath(os.path.join(os.path.dirname(full), text.target)))
        if text is None:
            return None
        if isinstance(text, Opaque):
            raise MnemeError(f"the file is {text.reason}, not UTF-8 text", "Save it as a plain UTF-8 file.", path=path)
        if len(text) > limits.POLICY_FILE_BYTES:
            raise MnemeError(f"the file is over {limits.POLICY_FILE_BYTES // limits.MIB} MiB", "Split it.", path=path)
        try:
            return text.encode().decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeEncodeError as error:
            line = text.count("\n", 0, error.start) + 1
            raise MnemeError("the file is not UTF-8", "Save it as UTF-8.", path=path, line=line) from error

    def children(self, folder: str) -> dict[str, bool] | None:
        """Each name in a folder, and whether it is a folder too. None if there is no such folder."""
        full = self._visit(folder)
        found: dict[str, bool] | None
        try:
            found = {entry.name: os.path.isdir(entry) for entry in os.scandir(full)}
        except (FileNotFoundError, NotADirectoryError):
            found = None
        except OSError as error:
            raise MnemeError(f"the folder cannot be read ({error.strerror})", "Mend it.", path=folder) from error
        for path, text in self._overrides.items():
            if path.startswith(full + "/") and text is not None and not isinstance(text, Link):
                name, slash, _ = path[len(full) + 1 :].partition("/")
                found = {**(found or {}), name: bool(slash)}
            elif found and os.path.dirname(path) == full and text is None:
                found.pop(os.path.basename(path), None)
        return found
