"""The hit for a piece of syntax that a rule has matched."""

import re

from mneme import limits
from mneme.languages.source import Source
from mneme.rules.kind import Hit


def hit_at(source: Source, start: int, end: int) -> Hit:
    """A block's head alone is its key, so neither an edit inside an old block nor a formatter makes it new."""
    text = source.text(start, min(end, start + limits.BLOCK_HEAD_BYTES))
    head = re.split(r"\{|:[ \t]*(?:#.*)?\n", text, maxsplit=1)[0]
    return Hit(re.sub(r"[\s,;]", "", head).replace("'", '"'), start, end)
