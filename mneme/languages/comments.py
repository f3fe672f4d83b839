"""Whether a place in a file is inside a comment."""

import re
from bisect import bisect_right

from mneme.errors import CannotTell
from mneme.languages.source import Source, ancestors

_COMMENTS = {
    "#": rb"(?<!\S)#[^\n]*",
    "//": rb"(?<!:)//[^\n]*",
    "/*": rb"/\*.*?(?:\*/|\Z)",
    "--": rb"--[^\n]*",
    "<!--": rb"<!--.*?(?:-->|\Z)",
    "<%#": rb"<%#.*?(?:%>|\Z)",
    "{{--": rb"\{\{--.*?(?:--\}\}|\Z)",
}
_STRING = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""


def in_comment(source: Source, offset: int) -> bool:
    if source.language and source.language.grammar and not source.language.comments:
        node = source.tree.descendant_for_byte_range(offset, offset + 1)
        holders = [node, *ancestors(source.tree, node)] if node else []
        return any(holder.type.endswith("comment") for holder in holders)
    edges_before = bisect_right(source.derive(_comment_edges), offset)
    return edges_before % 2 == 1


def _comment_edges(source: Source) -> list[int]:
    """Where each comment starts and ends."""
    if source.language is None or not source.language.comments:
        raise CannotTell("its comment syntax is not known")
    openers = source.language.comments
    comment = b"(" + b"|".join(_COMMENTS[opener] for opener in openers) + b")"
    # In markup a quote starts no string.
    scanner = re.compile(comment if "<!--" in openers else comment + b"|" + _STRING, re.DOTALL)
    return [edge for match in scanner.finditer(source.data) if match[1] for edge in match.span()]
