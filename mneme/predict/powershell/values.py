"""PowerShell's values, as far as they are followed, and its variables. Any other object is the text UNKNOWN."""

import json
import os
import re
from collections.abc import Iterator
from typing import TypeAlias

from mneme.model import UNKNOWN
from mneme.predict.budget import bounded
from mneme.predict.shell.state import Shell

Value: TypeAlias = "str | int | bool | list[Value] | None"

NEWLINE = os.linesep
_CONSTANTS: dict[str, Value] = {"null": None, "true": True, "false": False}


def as_text(value: Value) -> str:
    if isinstance(value, list):
        return joined(" ", value)
    return "" if value is None else str(value)


def joined(separator: str, value: Value) -> str:
    texts = [as_text(item) for item in flattened(value)]
    bounded(sum(map(len, texts)) + len(separator) * len(texts))
    return separator.join(texts)


def flattened(value: Value) -> Iterator[Value]:
    if isinstance(value, list):
        for item in value:
            yield from flattened(item)
    elif value is not None:
        yield value


def texts_of(value: Value) -> list[str]:
    return [as_text(item) for item in flattened(value)]


def collected(output: list[Value]) -> Value:
    """What a pipeline's output is as a value: nothing, its one item, or a list."""
    if len(output) > 1:
        return output
    return output[0] if output else None


def is_known(value: Value) -> bool:
    return all(UNKNOWN not in text for text in texts_of(value))


def truth(value: Value) -> bool | None:
    if not is_known(value):
        return None
    return bool(value[0] if isinstance(value, list) and len(value) == 1 else value)


def lines_of(text: str) -> list[Value]:
    """A file's or a program's text as PowerShell hands it on."""
    lines = re.split(r"\r\n|\r|\n", text)
    return list(lines if lines[-1] else lines[:-1])


def as_lines(value: Value) -> str:
    text = joined(NEWLINE, value)
    return text + NEWLINE if texts_of(value) else ""


def _name_of(variable: str) -> str:
    name = variable.removeprefix("$").strip("{}")
    return re.sub(r"(?i)^(script|global|local|private):", "", name)


def _key(name: str) -> str:
    """They are kept with the shell's variables, under names that none of those can have, and so fork with them."""
    return f"powershell {name.lower()}"


def recall(shell: Shell, variable: str) -> Value:
    name = _name_of(variable)
    if name.lower().startswith("env:"):
        return shell.variables.get(name[len("env:") :], UNKNOWN)
    if name.lower() in _CONSTANTS:
        return _CONSTANTS[name.lower()]
    if name.lower() in ("home", "pwd"):
        place = shell.variable("HOME") if name.lower() == "home" else shell.cwd or UNKNOWN
        return place.replace("/", os.sep)
    if name == "?":
        return UNKNOWN if shell.status.outcome is None else shell.status.outcome
    stored: Value = json.loads(shell.variables.get(_key(name), json.dumps(UNKNOWN)))
    return stored


def assign(shell: Shell, variable: str, value: Value) -> None:
    name = _name_of(variable)
    if name.lower().startswith("env:"):
        shell.variables[name[len("env:") :]] = as_text(value)
        shell.exported.add(name[len("env:") :])
    else:
        stored = json.dumps(value)
        bounded(len(stored))
        shell.variables[_key(name)] = stored
