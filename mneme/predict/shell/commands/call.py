"""One run of a program, as its handler sees it."""

import getopt
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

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
class Call:
    shell: Shell
    name: str
    args: list[str]
    run: Callable[[Shell, list[str]], Outcome]  # For programs that start another.

    def parse(self, short: str, long: str = "", in_order: bool = False) -> tuple[list[tuple[str, str]], list[str]]:
        """Options, without their dashes, and operands. An option that is not listed cannot be evaluated."""
        if any(UNKNOWN in argument for argument in self.args) and not in_order:
            raise CannotTell(f"an argument of {self.label} is known only when it runs")
        try:
            options, operands = (getopt.getopt if in_order else getopt.gnu_getopt)(self.args, short, long.split())
        except getopt.GetoptError as error:
            raise CannotTell(f"{self.label} has an option that is not followed") from error
        return [(name.lstrip("-"), value) for name, value in options], operands

    def flags(self, short: str, long: str = "") -> tuple[dict[str, str], list[str]]:
        options, operands = self.parse(short, long)
        return dict(options), operands

    @property
    def label(self) -> str:
        return f"`{self.name}`" if re.fullmatch(r"[\w.+\[ -]{1,30}", self.name) else "a program"

    def read(self, name: str) -> str:
        if name in ("-", "/dev/stdin"):
            return self.shell.take_input()
        if (path := self.shell.path(name)) in self.shell.open_files:
            raise CannotTell(f"{self.label} reads the file that it writes")
        if (text := self.shell.overlay.read(path)) is None:
            raise CannotTell(f"{self.label} reads a file that does not exist")
        return text

    def fail(self) -> Outcome:
        self.shell.emit(UNKNOWN, 2)
        return False

    def unknown(self, reach: Reach, reason: str = "", mentions: str = "") -> Outcome:
        """Give up on this call. `mentions` is code that it runs, which may name files."""
        overlay, given = self.shell.overlay, self.shell.take_input()
        if reach is not Reach.READS:
            reason = reason or f"{self.label} may write files"
            if reach in (Reach.CHECKS, Reach.RUNS):
                doubted = []
            elif reach is Reach.ANYWHERE or any(UNKNOWN in argument for argument in self.args):
                doubted = overlay.pending()
            else:
                doubted = self._named(self.args) + overlay.mentioned_in(" ".join([*self.args, given, mentions]))
            overlay.forget(sorted(set(doubted) - self.shell.open_files), reason)
            overlay.distrust(reason, is_meant_to_write=reach is not Reach.CHECKS)
        self.shell.emit(UNKNOWN)
        self.shell.emit(UNKNOWN, 2)
        return None

    def _named(self, names: Iterable[str]) -> list[str]:
        pending = self.shell.overlay.pending()
        if self.shell.cwd is None or not pending:
            return pending
        given = [self.shell.path(name) for name in names if name and len(name) < 4096 and "\0" not in name]
        return [path for path in pending if any(is_within(folder, path) for folder in given)]


Handler = Callable[[Call], Outcome]


def has_option(args: Sequence[str], pattern: str) -> bool:
    return any(re.fullmatch(pattern, argument) for argument in args)
