"""How OpenCode's `edit` tool finds the text to replace.

Version 1 tries ever looser ways to match, and takes the first match that stands in the file only once. Those below
are the first of them, in its order. What only a later one would match is left to the look after the call.
"""

import re
from collections.abc import Iterator

from mneme.errors import CannotTell, WillNotApply
from mneme.hosts.hooks import matching

_FEWEST_ANCHORED_LINES = 3
_LEAST_SIMILARITY = 0.65
_STYLES = {
    "'": "\u2018\u2019\u201a\u201b",
    '"': "\u201c\u201d\u201e\u201f",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212",
    " ": "\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000",
}
_PLAIN = {ord(styled): plain for plain, styles in _STYLES.items() for styled in styles}


def edited(text: str, old: str, new: str, everywhere: bool) -> str:
    old, new = matching.with_lf(old), matching.with_lf(new)
    for strategy in (_exact, _trimmed_lines, _same_first_and_last_line, _any_spacing):
        for found in strategy(text, old):
            if found.count("\n") + 1 >= max(old.count("\n") + 4, 2 * old.count("\n") + 2):
                raise WillNotApply("the match is much longer than the text to replace")
            if found and (everywhere or text.find(found) == text.rfind(found)):
                return text.replace(found, new)
    raise CannotTell("the text to replace is not in the file exactly once")


def edited_by_version_2(text: str, old: str, new: str, everywhere: bool) -> str:
    """Failing an exact match, it ignores the style of quotes, dashes and spaces, and then trailing space."""
    old, new = matching.with_lf(old), matching.with_lf(new)
    if not old:
        raise WillNotApply("the text to replace is empty")
    plain_text, plain_old = text.translate(_PLAIN), old.translate(_PLAIN)
    whole_lines = r"[^\S\n]*\n".join(re.escape(line.rstrip()) for line in plain_old.split("\n"))
    line_end = "" if old.endswith("\n") else r"[^\S\n]*$"
    matches = (
        list(re.finditer(re.escape(old), text))
        or list(re.finditer(re.escape(plain_old), plain_text))
        or list(re.finditer(f"(?m)^{whole_lines}{line_end}", plain_text))
    )
    matching.require_count(len(matches), everywhere)
    for match in reversed(matches):
        text = text[: match.start()] + new + text[match.end() :]
    return text


def _exact(text: str, old: str) -> Iterator[str]:
    if old in text:
        yield old


def _trimmed_lines(text: str, old: str) -> Iterator[str]:
    lines, wanted = text.split("\n"), old.removesuffix("\n").split("\n")
    for start in matching.trimmed_matches(lines, wanted):
        yield "\n".join(lines[start : start + len(wanted)])


def _same_first_and_last_line(text: str, old: str) -> Iterator[str]:
    if old.count("\n") + 1 < _FEWEST_ANCHORED_LINES:
        return
    lines = text.split("\n")
    trimmed = [line.strip() for line in lines]
    wanted = [line.strip() for line in old.removesuffix("\n").split("\n")]
    slack = max(1, len(wanted) // 4)
    scores: dict[tuple[int, int], float] = {}
    for start, line in enumerate(trimmed):
        reach = trimmed[start + 2 : start + len(wanted) + slack] if line == wanted[0] else []
        if wanted[-1] in reach:
            end = start + 3 + reach.index(wanted[-1])
            if end - start >= len(wanted) - slack:
                scores[start, end] = _similarity(trimmed[start + 1 : end - 1], wanted[1:-1])
    if scores and max(scores.values()) >= _LEAST_SIMILARITY:
        start, end = max(scores, key=scores.__getitem__)
        yield "\n".join(lines[start:end])


def _similarity(found: list[str], wanted: list[str]) -> float:
    from rapidfuzz.distance import Levenshtein

    pairs = list(zip(found, wanted, strict=False))
    if not pairs:
        return 1.0
    return sum(Levenshtein.normalized_similarity(*pair) for pair in pairs if any(pair)) / len(pairs)


def _any_spacing(text: str, old: str) -> Iterator[str]:
    words, lines, size = old.split(), text.split("\n"), old.count("\n") + 1
    pattern = re.compile(r"\s+".join(map(re.escape, words)))
    for line in lines:
        if line.split() == words:
            yield line
        elif match := pattern.search(line):
            yield match[0]
    for start in range(len(lines) - size + 1 if size > 1 else 0):
        block = "\n".join(lines[start : start + size])
        if block.split() == words:
            yield block
