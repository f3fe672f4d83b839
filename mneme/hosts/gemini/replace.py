"""How Gemini CLI's `replace` tool finds and replaces text.

It tries the exact text, then lines with any indentation, then the same tokens with any spacing, and then lines that
are nearly the same. After that it asks a model to repair the call, which cannot be predicted.
"""

import re

from mneme.errors import CannotTell
from mneme.hosts.hooks import matching

_DELIMITERS = r"():\[\]{}<>="
_SHORTEST_FUZZY, _COSTLIEST_FUZZY = 10, 4e8
_FUZZY_SHARE, _SPACE_WEIGHT = 0.1, 0.1


def edited(text: str, old: str, new: str, everywhere: bool) -> str:
    old, new = matching.with_lf(old), matching.with_lf(new)
    for strategy in (_exact, _any_indentation, _any_spacing, _nearly):
        result, count = strategy(text, old, new)
        if count == 1 or (count and everywhere):
            return _with_ending_of(text, result)
        if count:
            break
    raise CannotTell("the text to replace is not in the file exactly once, so a model may repair the edit")


def _with_ending_of(text: str, result: str) -> str:
    if not text.endswith("\n"):
        return result.removesuffix("\n")
    return result if result.endswith("\n") else result + "\n"


def _exact(text: str, old: str, new: str) -> tuple[str, int]:
    return text.replace(old, new), text.count(old)


def _any_indentation(text: str, old: str, new: str) -> tuple[str, int]:
    lines, wanted = _lines(text), old.split("\n")
    starts = _apart(list(matching.trimmed_matches(lines, wanted)), len(wanted))
    for start in reversed(starts):
        block = matching.indented(new, lines[start])
        if new and lines[start + len(wanted) - 1].endswith("\n") and not block.endswith("\n"):
            block += "\n"
        lines[start : start + len(wanted)] = [block]
    return "".join(lines), len(starts)


def _any_spacing(text: str, old: str, new: str) -> tuple[str, int]:
    tokens = re.findall(rf"[{_DELIMITERS}]|[^\s{_DELIMITERS}]+", old)
    if not tokens:
        return text, 0
    pattern = r"(?m)^[ \t]*" + r"\s*".join(map(re.escape, tokens))
    return re.subn(pattern, lambda match: matching.indented(new, match[0]), text)


def _nearly(text: str, old: str, new: str) -> tuple[str, int]:
    lines, size = _lines(text), len(_lines(old))
    if len(old) < _SHORTEST_FUZZY or len(lines) * len(old) ** 2 > _COSTLIEST_FUZZY or not old.strip():
        return text, 0
    wanted = _block(_lines(old))
    scores = {start: _distance(_block(lines[start : start + size]), wanted) for start in range(len(lines) - size + 1)}
    close = [start for start, score in scores.items() if score / len(wanted) <= _FUZZY_SHARE]
    starts = _apart(sorted(close, key=scores.__getitem__), size)
    for start in sorted(starts, reverse=True):
        ending = "\n" if lines[start + size - 1].endswith("\n") else ""
        lines[start : start + size] = [matching.indented(new, lines[start]) + ending]
    return "".join(lines), len(starts)


def _distance(found: str, wanted: str) -> float:
    """The edit distance, in which a difference of spacing counts for little."""
    from rapidfuzz.distance import Levenshtein

    unspaced = Levenshtein.distance("".join(found.split()), "".join(wanted.split()))
    return unspaced + (Levenshtein.distance(found, wanted) - unspaced) * _SPACE_WEIGHT


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _block(lines: list[str]) -> str:
    return "\n".join(line.rstrip() for line in lines)


def _apart(starts: list[int], size: int) -> list[int]:
    """The matches that overlap none before them in the list."""
    kept: list[int] = []
    for start in starts:
        if all(abs(start - other) >= size for other in kept):
            kept.append(start)
    return kept
