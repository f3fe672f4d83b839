"""The user's install that comes with a project's, in a host that skips a project's when it starts in a subfolder.

It goes with the last project that it came with. One that the user has asked for has no such record, and stays.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mneme.workspace import files
from mneme.workspace.saving import replace_atomically


class Companion(NamedTuple):
    folder: str  # The host's own, in the user's home.

    @property
    def _record(self) -> str:
        return f"{self.folder}/mneme-projects-1.txt"

    def exists(self) -> bool:
        return os.path.exists(self._record)

    def add(self, root: str) -> None:
        self._save({*self._projects(), root})

    def release(self, root: str) -> bool:
        """Forget a project, and say whether the user's install should now go."""
        others = self._projects() - {root}
        if others:
            self._save(others)
        return self.exists() and not others

    def forget(self) -> None:
        with suppress(FileNotFoundError):
            Path(self._record).unlink()

    def _projects(self) -> set[str]:
        return set(filter(os.path.isdir, files.read_text(self._record).splitlines()))

    def _save(self, projects: set[str]) -> None:
        replace_atomically(self._record, "".join(f"{root}\n" for root in sorted(projects)))
