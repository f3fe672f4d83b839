"""The ways to start a host so that it skips the gate: by a flag, a variable, or either of them in a shell's profile."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from mneme.hosts.host import Result
from mneme.model import Command

_PROFILES = (
    ".profile",
    ".bashrc",
    ".bash_profile",
    ".zshrc",
    ".zshenv",
    ".zprofile",
    ".config/fish/config.fish",
    "Documents/PowerShell/Microsoft.PowerShell_profile.ps1",
)
_TRUE = "1|true|yes|on"
# A line that only sets the variable, in sh, fish, PowerShell or a .env file.
_ASSIGNMENT = (
    rf"""(?im)^\ufeff?[ \t]*(export +|set +-\w*x\w* +|\$env:)?{{}}( *= *| +)["']?({_TRUE})["']?[ \t\r]*(;|#|$)"""
)


def profiles_in(home: str) -> list[str]:
    return [f"{home}/{name}" for name in _PROFILES]


def is_true(value: object) -> bool:
    return re.fullmatch(_TRUE, str(value).strip().lower()) is not None


class Launch(NamedTuple):
    program: str
    variables: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # Patterns. A flag that takes a value is spelt `--flag=value`.

    def is_ungated(self, command: Command) -> bool:
        """Whether the command starts the host without the gate."""
        if command.words[0] != self.program:
            return False
        settings = (setting.partition("=") for setting in command.environment)
        has_variable = any(name in self.variables and is_true(value) for name, _, value in settings)
        return has_variable or self._has_flag(command.words[1:])

    def _has_flag(self, words: tuple[str, ...]) -> bool:
        spellings = [*words, *map("=".join, pairwise(words))]
        return any(re.fullmatch(flag, spelling, re.DOTALL) for flag in self.flags for spelling in spellings)

    def switches_in_profile(self, text: str) -> dict[str, bool]:
        """Each way in which a profile could switch the gate off, and whether this one does."""
        switches = {f"{name} set": bool(re.search(_ASSIGNMENT.format(name), text)) for name in self.variables}
        aliases = re.findall(rf"""(?m)^\s*alias {self.program}[= ]["']?([^"'\n]*)""", text)
        is_aliased = any(self._has_flag(tuple(alias.split())) for alias in aliases)
        return switches | {f"an alias that starts {self.program} without its hooks": is_aliased}

    def diagnose(self, environment: Mapping[str, str]) -> Iterator[Result]:
        for name in self.variables:
            if is_true(environment.get(name)):
                yield Result(f"{name} is set, so nothing is blocked", "Unset it.")
