"""How Copilot CLI's `edit` tool finds and replaces text.

Failing an exact match, it takes one that differs in spacing, letter case or the style of its quotes. This follows
what it was seen to do, and may differ from it in the white space around such a match.
"""

import re

from mneme.hosts.hooks import matching

_QUOTES = ("'\u2018\u2019", '"\u201c\u201d')


def edited(text: str, old: str, new: str) -> str:
    old, new = matching.with_lf(old), matching.with_lf(new)
    if old in text or not old.strip():
        return matching.replace_exactly(text, old, new, everywhere=False)
    pattern = r"\s*".join(_either_style(character) for character in "".join(old.split()))
    matches = list(re.finditer(pattern, text, re.IGNORECASE))
    matching.require_count(len(matches), everywhere=False)
    start, end = matches[0].span()
    line_start = text.rfind("\n", 0, start) + 1
    if not new and not text[line_start:start].strip() and text.startswith("\n", end):
        return text[:line_start] + text[end + 1 :]
    return text[:start] + matching.indented(new, text[line_start:start]).strip() + text[end:]


def _either_style(character: str) -> str:
    return next((f"[{quotes}]" for quotes in _QUOTES if character in quotes), re.escape(character))
