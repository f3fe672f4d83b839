"""Syntax that a language has and its grammar lacks, restated at the same offsets in a form that the grammar reads."""

import re
from collections.abc import Callable

from mneme.languages.containers.contents import blanked

# What `new` is given is surely a value if it is a literal, a call or an operation. Go has allowed that since 1.26.
_GO_NEW = re.compile(rb"""(?<![\w.])new(?=\(\s*(?:[\d"'`&!-]|(?!func\b|struct\b|interface\b)[\w.]+ ?[({+/-]))""")
_KOTLIN_CONTEXT = re.compile(rb"(?m)^[ \t]*context\(\s*\w+\s*:(?:[^()]|\([^()]*\))*\)")
# A branch of `when` with a guard. As one more condition of that branch, the guard is still read.
_KOTLIN_GUARD = re.compile(rb"(?m)^([ \t]*(?:!?is [\w.<>*?, ]+?|[\w.]+)) if (?=.*->)")


def _in_go(code: bytes) -> bytes:
    return _GO_NEW.sub(b"   ", code) if b"new(" in code else code


def _in_kotlin(code: bytes) -> bytes:
    code = _KOTLIN_CONTEXT.sub(lambda context: blanked(context[0]), code)
    return _KOTLIN_GUARD.sub(_guard_as_a_condition, code)


def _guard_as_a_condition(branch: re.Match[bytes]) -> bytes:
    condition = branch[1]
    if condition.strip() in (b"else", b"return", b"throw"):  # These also come before an ordinary `if`.
        return branch[0]
    return condition + b",   "


_BY_LANGUAGE: dict[str, Callable[[bytes], bytes]] = {"go": _in_go, "kotlin": _in_kotlin}


def restated(language: str, code: bytes) -> bytes:
    return _BY_LANGUAGE[language](code) if language in _BY_LANGUAGE else code
