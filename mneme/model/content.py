"""What a file holds, and a change to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class PartialText:
    """Text that a command would write. Between each two parts is a stretch that is known only once it runs."""

    parts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Binary:
    fingerprint: str = ""

    @property
    def reason(self) -> str:
        return "binary"


@dataclass(frozen=True, slots=True)
class Link:
    target: str

    @property
    def reason(self) -> str:
        return "a symbolic link"


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Content that may well be text, but could not be had. That is a fault, of which a person is told."""

    reason: str
    fingerprint: str = ""


Opaque: TypeAlias = Binary | Link | Unreadable
Content: TypeAlias = str | PartialText | Opaque


@dataclass(frozen=True, slots=True)
class FileChange:
    """One file's content before and after; None where it does not exist. For a move, `before` is the old file's."""

    path: str
    before: Content | None = None
    after: Content | None = None
    moved_from: str | None = None

    @property
    def old_path(self) -> str:
        return self.moved_from or self.path


def final_contents(changes: Sequence[FileChange]) -> dict[str, Content | None]:
    """What each path holds after the changes, a path that was moved away from included."""
    vacated = {change.moved_from: None for change in changes if change.moved_from}
    return vacated | {change.path: change.after for change in changes}
