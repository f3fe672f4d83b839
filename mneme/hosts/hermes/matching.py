"""Where Hermes would find an edit's old text. It tries ever looser matches, and takes the first that finds any."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from itertools import accumulate

Span = tuple[int, int]
Matcher = Callable[[str, str], list[Span]]

_PLAIN_PUNCTUATION = str.maketrans(
    {
        "\u201c": '"',
        "\u201d": '"',
        "\u2018": "'",
        "\u2019": "'",
        "\u2014": "--",
        "\u2013": "-",
        "\u2026": "...",
        "\xa0": " ",
    }
)


def plain(text: str) -> str:
    return text.translate(_PLAIN_PUNCTUATION)


def plain_offsets(text: str) -> list[int]:
    """Where each character, and the end, falls in `plain(text)`."""
    return [0, *accumulate(len(_PLAIN_PUNCTUATION.get(ord(character), " ")) for character in text)]


def exact(text: str, old: str) -> list[Span]:
    spans, start = [], text.find(old)
    while start >= 0:
        spans.append((start, start + len(old)))
        start = text.find(old, start + len(old))
    return spans


def _stripped_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n")]


def _line_spans(text: str, firsts: Iterable[int], count: int) -> list[Span]:
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    return [(starts[first], starts[first + count] - 1) for first in firsts]


def _trimmed_lines(text: str, old: str) -> list[Span]:
    lines, wanted = _stripped_lines(text), _stripped_lines(old)
    firsts = [n for n, line in enumerate(lines) if line == wanted[0] and lines[n : n + len(wanted)] == wanted]
    return _line_spans(text, firsts, len(wanted))


def _collapsed_blanks(text: str, old: str) -> list[Span]:
    collapsed = re.sub(r"[ \t]+", " ", text)
    if not (found := exact(collapsed, re.sub(r"[ \t]+", " ", old))):
        return []
    # Hermes ends a run of blanks at its first space, and counts the rest with the character after them.
    tokens = re.finditer(r"(\t* |\t+)([ \t]*[^ \t])?|([^ \t])", text)
    edges = [0, *(token.end(group) for token in tokens for group in (1, 2, 3) if token[group])]
    spans = []
    for start, end in found:
        stop = edges[end]
        while collapsed[end - 1] == " " and end < len(collapsed) and text[stop] in " \t":
            stop += 1
        spans.append((edges[start], stop))
    return spans


def _unescaped(text: str, old: str) -> list[Span]:
    return exact(text, old.replace("\\n", "\n").replace("\\t", "\t").replace("\\r", "\r"))


def plain_punctuation(text: str, old: str) -> list[Span]:
    found = exact(plain(text), plain(old)) or _trimmed_lines(plain(text), plain(old))
    offsets = plain_offsets(text) if found else []
    spans = [(bisect_left(offsets, start), bisect_left(offsets, end), start) for start, end in found]
    return [(first, last) for first, last, start in spans if first < len(text) and offsets[first] == start]


def _same_ends(text: str, old: str) -> list[Span]:
    lines, wanted = plain(text).split("\n"), plain(old).split("\n")
    last, ends = len(wanted) - 1, (wanted[0].strip(), wanted[-1].strip())
    firsts = [n for n in range(len(lines) - last) if last and (lines[n].strip(), lines[n + last].strip()) == ends]
    needed, middle = 0.5 if len(firsts) == 1 else 0.7, "\n".join(wanted[1:-1])
    alike = [n for n in firsts if SequenceMatcher(None, "\n".join(lines[n + 1 : n + last]), middle).ratio() >= needed]
    return _line_spans(text, alike, len(wanted))


def _half_alike(text: str, old: str) -> list[Span]:
    from rapidfuzz import fuzz, process

    lines, wanted = _stripped_lines(text), _stripped_lines(old)
    votes: Counter[int] = Counter()
    for offset, line in enumerate(wanted):
        # rapidfuzz's ratio is never below difflib's, so it is a safe and much faster first sieve.
        for candidate, _, number in process.extract(line, lines, scorer=fuzz.ratio, score_cutoff=79.9, limit=None):
            if candidate == line or SequenceMatcher(None, line, candidate).ratio() >= 0.8:
                votes[number - offset] += 1
    firsts = [n for n in sorted(votes) if 0 <= n <= len(lines) - len(wanted) and votes[n] * 2 >= len(wanted)]
    return _line_spans(text, firsts, len(wanted))


# Hermes has two more, but whatever they find, `_trimmed_lines` has found first.
MATCHERS: tuple[Matcher, ...] = (
    exact,
    _trimmed_lines,
    _collapsed_blanks,
    _unescaped,
    plain_punctuation,
    _same_ends,
    _half_alike,
)
