"""One run of a program within a command line."""

from typing import NamedTuple

from mneme.model.call import Message

# Within a command's word, this stands for text that is known only once it runs. No decoded text holds it.
UNKNOWN = "\ud800"


class Command(NamedTuple):
    """A program that a command line would run. A wrapper such as `sudo` is listed, and then what it runs."""

    words: tuple[str, ...]
    cwd: str | None
    written_before: frozenset[str] = frozenset()  # For git: the files that the line has written by then.
    written_after: frozenset[str] = frozenset()  # The files that later steps of the line write or remove.
    unknown_writes_after: bool = False  # A later step may change other files too. Checkers and commits do not count.
    is_certain: bool = True  # It runs however the line's unknown conditions turn out.
    decides_status: bool = True  # If the line exits with 0, this command ran to its end and succeeded.
    position: int = 0  # Its place among the line's commands.
    guarded_by: frozenset[int] = frozenset()  # The positions of the commands that must succeed for it to run.
    started_by: tuple[tuple[str, ...], ...] = ()  # The words of the wrappers around it, outermost first.
    spellings: tuple[tuple[str, ...], ...] = ()  # Other words for this run: as typed, or as git would complete them.
    environment: tuple[str, ...] = ()  # `NAME=value` for each variable that the line sets for it.
    branch: str = ""  # The branch that is checked out at that point of the line, if that is known.
    is_remote: bool = False  # It runs in a container or on another machine, and `cwd` is where that was started.
    writes_unknown: bool = False  # It may itself change files that are not predicted.
    messages: tuple[Message, ...] = ()  # The commit message, branch name or pull request that it would write.
