"""Binding a cmdlet's arguments to its parameters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.powershell.values import Value, texts_of, truth
from mneme.predict.shell.handlers.process import Process

_PARAMETER = re.compile(r"-([A-Za-z]\w*):?")
_ODD_NUMBER = re.compile(r"(?i)(?!(0|[1-9]\d*)$)[-+]?(0x[\da-f]+|\d*\.?\d+(e\d+)?)[dl]?([kmgtp]b)?")
_COMMON = "ErrorAction|ea= WarningAction|wa= InformationAction= ProgressAction= Verbose Confirm WhatIf"


class Given(NamedTuple):
    """One argument, evaluated."""

    value: Value
    label: str = ""  # As in `-Path:a.py`.
    is_bare: bool = False  # Only a bare `-Force` names a parameter.


@dataclass
class Call:
    """One run of a cmdlet, as its handler sees it."""

    process: Process
    given: dict[str, Value]  # By the parameter's full name.
    piped: list[Value] | None
    is_shown: bool  # Whether its output goes to the agent.

    def has(self, switch: str) -> bool:
        return bool(truth(self.given.get(switch)))

    def value_or_input(self, name: str) -> Value:
        if name in self.given and self.piped is not None:
            raise CannotTell(f"{self.process.label} is given its input twice")
        return self.given.get(name, self.piped)

    def only(self, name: str) -> str:
        texts = texts_of(self.given.get(name))
        if len(texts) != 1:
            raise CannotTell(f"{self.process.label} is not given one {name}")
        return texts[0]


def bind(declared: str, arguments: Sequence[Given]) -> dict[str, Value]:
    """`declared` lists the parameters: `Switch`, `Named=`, `Positional#`, and `Rest*`, with any alias after a bar."""
    parameters = {entry.rstrip("=#*"): entry[-1] for entry in f"{declared} {_COMMON}".split()}
    bound: dict[str, Value] = {}
    unnamed: list[Value] = []
    remaining = [_as_parsed(argument) for argument in reversed(arguments)]
    while remaining:
        argument = remaining.pop()
        typed = _PARAMETER.fullmatch(argument.label or (str(argument.value) if argument.is_bare else ""))
        if typed is None:
            unnamed.append(argument.value)
            continue
        names = _parameter_for(typed[1], list(parameters))
        name = names.partition("|")[0]
        if argument.label:
            bound[name] = argument.value
        elif parameters[names] not in "=#*":
            bound[name] = True
        elif remaining:
            bound[name] = remaining.pop().value
    for names, mark in parameters.items():
        name = names.partition("|")[0]
        is_given = name in bound or (name in ("Path", "FilePath") and "LiteralPath" in bound)
        if mark == "#" and unnamed and not is_given:
            bound[name] = unnamed.pop(0)
        elif mark == "*" and unnamed:
            bound[name], unnamed = unnamed, []
    if unnamed:
        raise CannotTell("a cmdlet has more arguments than it takes")
    return bound


def _as_parsed(argument: Given) -> Given:
    """A bare `007` or `1kb` is a number, which a cmdlet may spell otherwise."""
    is_odd_number = argument.is_bare and _ODD_NUMBER.fullmatch(str(argument.value))
    return argument._replace(value=UNKNOWN) if is_odd_number else argument


def _parameter_for(typed: str, parameters: list[str]) -> str:
    """Any start of a name will do, if it is the start of only one."""
    typed = typed.lower()
    exact = [names for names in parameters if typed in names.lower().split("|")]
    begun = [names for names in parameters if names.lower().startswith(typed)]
    own = [names for names in begun if names not in _COMMON]
    candidates = exact or own or begun
    if len(candidates) != 1:
        raise CannotTell("a cmdlet has a parameter that is not followed")
    return candidates[0]
