"""The text that Hermes's find-and-replace produces."""

import re
from bisect import bisect_left
from difflib import SequenceMatcher

from mneme.errors import CannotTell, WillNotApply
from mneme.hosts.hermes import matching
from mneme.predict.budget import bounded


def replace(text: str, old: str, new: str, everywhere: bool = False) -> str:
    if not old or old == new:
        raise WillNotApply("the edit changes nothing")
    matcher, spans = _first_to_match(text, old)
    if len(spans) > 1 and not everywhere:
        raise WillNotApply("the edit's old text does not match in exactly one place")
    bounded(len(new) * len(spans))
    matched = "".join(text[start:end] for start, end in spans)
    if matcher is not matching.exact and any(q in old and q in new and q not in matched for q in ("\\'", '\\"')):
        raise WillNotApply("the edit escapes quotes that the file does not")
    for escape, character in (("\\t", "\t"), ("\\r", "\r")):
        if character in matched:
            new = new.replace(escape, character)
    if matcher is matching.exact:
        return text.replace(old, new)
    if matcher is matching.plain_punctuation and matching.plain(matched) == matching.plain(old):
        new = _keeping_punctuation(matched, new)
    result = text
    for start, end in reversed(spans):  # Loose matches may overlap, and then the order shows.
        result = result[:start] + _reindented(new, _indent(old), _indent(text[start:end])) + result[end:]
    return result


def _first_to_match(text: str, old: str) -> tuple[matching.Matcher, list[matching.Span]]:
    for matcher in matching.MATCHERS:
        if spans := matcher(text, old):
            return matcher, spans
    raise WillNotApply("the edit's old text does not match in exactly one place")


def _indent(text: str) -> str | None:
    first = next((line for line in text.split("\n") if line.strip()), None)
    return first and re.split(r"[^ \t]", first, maxsplit=1)[0]


def _reindented(new: str, given: str | None, actual: str | None) -> str:
    if given is None or actual is None or given == actual:
        return new
    lines = []
    for line in new.split("\n"):
        if not line.strip():
            lines.append(line)
        elif line.startswith(given):
            lines.append(actual + line.removeprefix(given))
        else:
            lines.append(actual + line.lstrip(" \t"))
    return "\n".join(lines)


def _keeping_punctuation(matched: str, new: str) -> str:
    """`new`, with the file's typographic characters wherever the edit leaves the text as it was."""
    offsets, pieces = matching.plain_offsets(matched), []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, matching.plain(matched), new).get_opcodes():
        if tag != "equal":
            pieces.append(new[new_start:new_end])
        elif offsets[first := bisect_left(offsets, start)] == start:
            pieces.append(matched[first : bisect_left(offsets, end)])
        else:
            raise CannotTell("the edit splits a typographic character")
    return "".join(pieces)
