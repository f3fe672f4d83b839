"""The repositories that a line works in, as its git commands leave them."""

import os
from collections.abc import Sequence
from dataclasses import replace

from mneme.commands.git.checkout import Checkout
from mneme.errors import MnemeError
from mneme.model import UNKNOWN
from mneme.workspace.git.repository import Repository
from mneme.workspace.root import ancestors


class Checkouts:
    """Each is kept by its top folder. None stands for a repository of which nothing is known."""

    def __init__(self) -> None:
        self._on_disk: dict[str, Checkout | None] = {}  # All forks share it.
        self._changed: dict[str, Checkout | None] = {}

    def top_of(self, folder: str) -> str | None:
        return next((top for top in ancestors(folder) if top in self._changed or os.path.exists(top + "/.git")), None)

    def at(self, folder: str | None) -> Checkout | None:
        top = self.top_of(folder) if folder else None
        if top is None:
            return None
        if top in self._changed:
            return self._changed[top]
        if top not in self._on_disk:
            self._on_disk[top] = _opened(top)
        return self._on_disk[top]

    def put(self, top: str, checkout: Checkout | None) -> None:
        self._changed[top] = checkout

    def replace(self, folder: str, checkout: Checkout) -> None:
        """Change the checkout that holds a folder."""
        self.put(self.top_of(folder) or folder, checkout)

    def fork(self) -> "Checkouts":
        fork = Checkouts()
        fork._on_disk, fork._changed = self._on_disk, dict(self._changed)
        return fork

    def merge(self, forks: Sequence["Checkouts"]) -> None:
        """A change that only some forks make is taken as made, since a line is written to succeed."""
        changes: dict[str, list[Checkout | None]] = {}
        for fork in forks:
            for top, checkout in fork._changed.items():
                if top not in self._changed or checkout is not self._changed[top]:
                    changes.setdefault(top, []).append(checkout)
        for top, (first, *others) in changes.items():
            is_disputed = first and any(other is None or other.branch != first.branch for other in others)
            self._changed[top] = replace(first, branch=UNKNOWN) if first and is_disputed else first


def _opened(top: str) -> Checkout | None:
    try:
        return Checkout.of(Repository(top, top))
    except MnemeError:
        return None
