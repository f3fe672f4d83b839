"""`{dir}`, `{name}` and `{stem}` in a rule's value, which stand for parts of the path of a file in scope."""

import posixpath
import re
from collections.abc import Callable

from mneme.errors import did_you_mean
from mneme.rules.fields import Fields

_NAMES = ("{dir}", "{name}", "{stem}")
_PLACEHOLDER = re.compile(r"(?<!\$)\{\w+\}")


def check_names(fields: Fields, name: str, text: str) -> None:
    for written in _PLACEHOLDER.findall(text):
        if written not in _NAMES:
            raise fields.error(name, f"{written} stands for nothing", did_you_mean(written, _NAMES))


def are_in(value: str) -> bool:
    return any(name in value for name in _NAMES)


def filled(value: str, path: str, quote: Callable[[str], str] = str) -> str:
    """The value for one file. The folder of a file at the root is `.`."""
    folder, name = posixpath.split(path)
    parts = {"{dir}": folder or ".", "{name}": name, "{stem}": posixpath.splitext(name)[0]}
    return _PLACEHOLDER.sub(lambda match: quote(parts[match[0]]) if match[0] in parts else match[0], value)


def explained(value: str) -> str:
    """A note for the model on the placeholders that a value has, or nothing."""
    meanings = {"{dir}": "folder", "{name}": "name", "{stem}": "name less its suffix"}
    used = [f"{name} is the file's {meaning}" for name, meaning in meanings.items() if name in value]
    return f" ({', '.join(used)})" if used else ""
