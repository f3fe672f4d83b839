"""The values that a followed script holds: plain ones, text with UNKNOWN in it, and the two kinds below."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.budget import bounded

NOT_FOLLOWED = "the Python does something that is not followed"


class ScriptEnds(Exception):
    """The script exits or raises."""

    def __init__(self, succeeds: bool = False) -> None:
        self.succeeds = succeeds


@dataclass(frozen=True)
class DottedName:
    """A module, or something in one, by its name."""

    name: str


@dataclass(eq=False)
class OpenFile:
    """What `open` returns."""

    path: str
    mode: str  # Empty once it is closed.
    keeps_endings: bool
    is_binary: bool = False
    was_read: bool = False
    overwritten: str | None = None  # In `r+` mode, what has been written since `seek(0)`.


_PLAIN_TYPES = (str, int, list, tuple, dict, slice, PurePosixPath, DottedName, type(None))


def is_unknown(value: object) -> bool:
    if isinstance(value, str | PurePosixPath):
        return UNKNOWN in str(value)
    if isinstance(value, list | tuple):
        return any(map(is_unknown, value))
    if isinstance(value, dict):
        return any(map(is_unknown, value.items()))
    return isinstance(value, DottedName)


def computed(function: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
    """The result of one of our own functions on plain values. It is unknown if any of them is."""
    values = [*args, *keywords.values()]
    require_plain(values)
    if is_unknown(values):
        return UNKNOWN
    try:
        result = function(*args, **keywords)
    except (TypeError, ValueError, LookupError) as error:
        raise ScriptEnds from error
    bounded(_size_of(result))
    return result


def require_plain(values: list[Any]) -> None:
    """An open file or one of the script's functions could do anything in the hands of code that is not followed."""
    if not all(isinstance(value, _PLAIN_TYPES) for value in values):
        raise CannotTell(NOT_FOLLOWED)


def as_text(value: Any) -> Any:
    """`str(value)`, keeping the known parts of a text."""
    return value if isinstance(value, str) else computed(str, value)


def _size_of(value: object) -> int:
    if isinstance(value, str):
        return len(value)
    if isinstance(value, list | tuple):
        return len(value) + sum(map(_size_of, value))
    return 1
