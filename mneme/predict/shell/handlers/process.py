"""One run of a program or builtin, as its handler sees it."""

import getopt
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum

from mneme import limits
from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.shell.state import Shell
from mneme.predict.shell.status import Outcome
from mneme.workspace.root import is_within


class Reach(Enum):
    """What a program may do to files when its effect is not predicted."""

    READS = "writes nothing but its output"
    CHECKS = "runs code that is not meant to change the project"
    RUNS = "runs code, but leaves the files that it is given as they are"
    NAMED = "may rewrite the files and folders that it is given"
    ANYWHERE = "may rewrite any file"


@dataclass
class Process:
    """A program's name and arguments, and the shell that starts it."""

    shell: Shell
    name: str
    args: list[str]
    start: Callable[[Shell, list[str]], Outcome]  # For a program that starts another.

    @property
    def label(self) -> str:
        """Its name in a reason. Reasons are journalled, so an odd name, which may be content, is left out."""
        return f"`{self.name}`" if re.fullmatch(r"[\w.+\[ -]{1,30}", self.name) else "a program"

    @property
    def has_unknown_argument(self) -> bool:
        return any(UNKNOWN in argument for argument in self.args)

    def parse(self, short: str, long: str = "", in_order: bool = False) -> tuple[list[tuple[str, str]], list[str]]:
        """Options, without their dashes, and operands. An option that is not listed cannot be evaluated.

        With `in_order`, the options end at the first operand.
        """
        if self.has_unknown_argument and not in_order:
            raise CannotTell(f"an argument of {self.label} is known only when it runs")
        read = getopt.getopt if in_order else getopt.gnu_getopt
        try:
            options, operands = read(self.args, short, long.split())
        except getopt.GetoptError as error:
            raise CannotTell(f"{self.label} has an option that is not followed") from error
        return [(name.lstrip("-"), value) for name, value in options], operands

    def flags(self, short: str, long: str = "") -> tuple[dict[str, str], list[str]]:
        """As `parse`, where only the last use of an option counts."""
        options, operands = self.parse(short, long)
        return dict(options), operands

    def read(self, name: str) -> str:
        if name in ("-", "/dev/stdin"):
            return self.shell.take_input()
        path = self.shell.path(name)
        if path in self.shell.open_files:
            raise CannotTell(f"{self.label} reads the file that it writes")
        text = self.shell.overlay.read(path)
        if text is None:
            raise CannotTell(f"{self.label} reads a file that does not exist")
        return text

    def fail(self) -> Outcome:
        self.shell.emit(UNKNOWN, 2)
        return False

    def give_up(self, reach: Reach, reason: str = "", mentions: str = "") -> Outcome:
        """Stop following the program: its output and status are unknown. `mentions` is code that it runs."""
        overlay = self.shell.overlay
        given = self.shell.take_input()
        if reach is not Reach.READS:
            reason = reason or f"{self.label} may write files"
            at_risk = self._within_reach(reach, f"{given} {mentions}")
            overlay.forget(sorted(at_risk - self.shell.open_files), reason)
            overlay.distrust(reason, is_meant_to_write=reach is not Reach.CHECKS)
        self.shell.emit(UNKNOWN)
        self.shell.emit(UNKNOWN, 2)
        return None

    def give_up_on_edit(self, names: list[str], reach: Reach, reason: str = "") -> Outcome:
        """The same, for a program that edits these files by the agent's script, with a result that is not known."""
        overlay = self.shell.overlay
        paths = [self.shell.path(name) for name in names]
        existing = [path for path in paths if overlay.kind(path) == "file"]
        outcome = self.give_up(reach, reason)
        overlay.note_edits_by_hand(existing)
        return outcome

    def _within_reach(self, reach: Reach, code: str) -> set[str]:
        """The pending files that the program may rewrite."""
        if reach in (Reach.CHECKS, Reach.RUNS):
            return set()
        overlay = self.shell.overlay
        pending = overlay.pending()
        if not pending or reach is Reach.ANYWHERE or self.has_unknown_argument or self.shell.cwd is None:
            return set(pending)
        longest = limits.PATTERN_BYTES - len(self.shell.cwd)
        given = [self.shell.path(name) for name in self.args if 0 < len(name) < longest and "\0" not in name]
        below_given = {path for path in pending if any(is_within(folder, path) for folder in given)}
        return below_given.union(overlay.mentioned_in(" ".join([*self.args, code])))


Handler = Callable[[Process], Outcome]


def has_option(args: Sequence[str], pattern: str) -> bool:
    return any(re.fullmatch(pattern, argument) for argument in args)


def has_any(options: dict[str, str], *names: str) -> bool:
    return any(name in options for name in names)
