"""One run of a program within a command line."""

from typing import NamedTuple

# Within a command's word, this stands for text that is known only once it runs. No decoded text holds it.
UNKNOWN = "\ud800"


class Command(NamedTuple):
    """A program that a command line would run, with wrappers such as `sudo` taken off."""

    words: tuple[str, ...]
    cwd: str | None
    written_before: frozenset[str] = frozenset()  # The files that the line is predicted to have written by then.
