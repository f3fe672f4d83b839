"""The operators and .NET methods that scripts use to build a file's text."""

import re

from mneme.errors import CannotTell
from mneme.model import UNKNOWN
from mneme.predict.budget import bounded
from mneme.predict.powershell import files
from mneme.predict.powershell.values import NEWLINE, Value, as_lines, as_text, is_known, joined, texts_of
from mneme.predict.shell.state import Shell
from mneme.workspace.platforms import native

STARTED_IN = "folder of the process"  # A shell's variable. .NET stays there, wherever Set-Location goes.

_TRIMS = {"trim": str.strip, "trimend": str.rstrip, "trimstart": str.lstrip}
_HARMLESS_METHODS = re.compile(
    r"(?i)(to|get|is|read|trim|pad)\w*|\w*(with|indexof)|replace|split|substring|contains|equals|add|insert"
)
_HARMLESS_TYPES = re.compile(r"(?i)(system\.)?(string|math|regex|datetime|guid|convert|environment|io\.path|text\..*)")
_DIFFERS_BEYOND_ASCII = re.compile(r"\\[wWbBdDsS]")
_REFERENCE = re.compile(r"\$(\$|&|\d+|\{\w+\}|[`'+_])")


def binary(operator: str, left: Value, right: Value) -> Value:
    match operator.lower():
        case "+" if isinstance(left, list):
            return [*left, *right] if isinstance(right, list) else [*left, right]
        case "+" if isinstance(left, str) and left != UNKNOWN:
            return joined("", [left, as_text(right)])
        case "-join":
            return joined(as_text(right), left)
        case "-replace" | "-ireplace" | "-creplace" if is_known(right) and len(texts_of(right)) in (1, 2):
            pattern, replacement, *_ = [*texts_of(right), ""]
            pattern = pattern if operator.lower() == "-creplace" else f"(?i){pattern}"
            if isinstance(left, list):
                return [_replaced(as_text(item), pattern, replacement) for item in left]
            return _replaced(as_text(left), pattern, replacement)
    return UNKNOWN


def _replaced(text: str, pattern: str, replacement: str) -> str:
    """By RE2, wherever that agrees with .NET."""
    import re2

    ends_differently = "$" in pattern and "\n" in text
    differs_beyond_ascii = not text.isascii() and _DIFFERS_BEYOND_ASCII.search(pattern)
    if UNKNOWN in text or ends_differently or differs_beyond_ascii or "[:" in pattern:
        return UNKNOWN
    options = re2.Options()
    options.log_errors = False
    try:
        matches = list(re2.compile(pattern, options).finditer(text))
    except (re2.error, UnicodeError):
        return UNKNOWN
    bounded(len(text) + len(matches) * len(replacement))
    parts: list[Value] = []
    position = 0
    for match in matches:
        if match.start() == match.end():
            return UNKNOWN
        parts += [text[position : match.start()], _filled(replacement, [match[0], *match.groups("")])]
        position = match.end()
    return joined("", [*parts, text[position:]])


def _filled(replacement: str, groups: list[str]) -> str:
    meanings = {"$": "$", "&": groups[0]}
    for number, group in enumerate(groups):
        meanings |= {f"{number}": group, f"{{{number}}}": group}
    return _REFERENCE.sub(lambda reference: meanings.get(reference[1], UNKNOWN), replacement)


def method(target: Value, name: str, arguments: list[Value]) -> Value:
    if isinstance(target, list) and name.lower() in ("replace", *_TRIMS):
        return [method(item, name, arguments) for item in target]
    match target, name.lower(), arguments:
        case str(text), "replace", [str(old), str(new)] if old and is_known([text, old]):
            bounded(len(text) + text.count(old) * len(new))
            return text.replace(old, new)
        case str(text), trim, [] if trim in _TRIMS and is_known(text):
            return _TRIMS[trim](text)
    if not _HARMLESS_METHODS.fullmatch(name):
        raise CannotTell("it calls a .NET method that may write files")
    return UNKNOWN


def static_property(type_name: str, name: str) -> Value:
    return NEWLINE if f"{type_name}.{name}".lower().removeprefix("system.") == "environment.newline" else UNKNOWN


def static_method(shell: Shell, type_name: str, name: str, arguments: list[Value]) -> Value:
    if _HARMLESS_TYPES.fullmatch(type_name):
        return UNKNOWN
    if type_name.lower().removeprefix("system.") != "io.file" or not arguments:
        raise CannotTell("it calls a .NET method that may write files")
    path = native.join(shell.variable(STARTED_IN), as_text(arguments[0]))
    # An encoding is an object, so whether it puts a byte order mark first is not known. No rule goes by that.
    match name.lower(), arguments[1:]:
        case "readalltext", _:
            return files.text_of(shell, path, is_shown=False)
        case "writealltext" | "appendalltext", [text, *_]:
            files.save(shell, path, as_text(text), appends=name.lower() == "appendalltext")
        case "writealllines", [lines, *_]:
            files.save(shell, path, as_lines(lines))
        case _:
            raise CannotTell("it calls a .NET method that may write files")
    return None
