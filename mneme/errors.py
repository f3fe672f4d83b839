"""Failures that carry a place and a remedy."""

from collections.abc import Iterable


class MnemeError(Exception):
    """Something that a person can mend: what is wrong, what to do about it, and where."""

    def __init__(self, message: str, remedy: str = "", *, path: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message, self.remedy, self.path, self.line = message, remedy, path, line

    def __str__(self) -> str:
        return describe(self.message, self.remedy, self.path, self.line)


class CannotTell(Exception):
    """A step or a file that cannot be evaluated. The reason is journalled, so it never quotes content."""


class OverLimit(CannotTell):
    """Input past a stated limit."""


class WillNotApply(CannotTell):
    """An edit that its tool would refuse."""


class NoReader(CannotTell):
    """A file in a language or format that mneme cannot read."""


def place(path: str, line: int | None) -> str:
    return f"{path}:{line}" if line else path


def describe(message: str, remedy: str, path: str | None, line: int | None) -> str:
    where = f"{place(path, line)}: " if path else ""
    sentence = message if message.endswith("?") else f"{message.rstrip('.')}."
    return f"{where}{sentence} {remedy}".rstrip()


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    from difflib import get_close_matches  # Only a mistake needs it.

    by_fold = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_fold, n=1)
    return f"Did you mean {by_fold[close[0]]}?" if close else f"Use one of: {', '.join(by_fold.values())}."
