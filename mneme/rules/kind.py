"""What a rule kind provides."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mneme.model import Command, FileChange, Rule
from mneme.syntax.source import Source

Committed = Callable[[str], str | None]  # A path's committed text, or None if it has none.


class Hit(NamedTuple):
    key: str  # Hits with one key are the same debt.
    start: int | None = None  # None for the file as a whole.
    end: int = 0
    weight: int = 1  # How many hits it would be if it were split, as an import of several names can be.


class Kind(NamedTuple):
    in_text: Callable[[Rule, Source], Iterable[Hit]] | None = None
    in_change: Callable[[FileChange, Committed], str | None] | None = None  # What was done to the path, if forbidden.
    in_command: Callable[[Rule, Command], Iterable[str]] | None = None
    reads: Callable[[Rule, str], bool] = lambda _rule, _path: True  # Narrows the scope to files that can match.
    fields: tuple[str, ...] = ()
    validate: Callable[[Rule], None] = lambda _rule: None
    doubt: Callable[[Rule], str] = lambda _rule: ""  # How to mend a rule that is valid but can hardly match.
