"""Whether a place in a file is inside a comment."""

import os
import re
from bisect import bisect_right

from mneme.errors import CannotTell
from mneme.languages.source import Source, ancestors
from mneme.languages.table import extension

_HASH, _SLASHES, _BLOCK = rb"(?<!\S)#[^\n]*", rb"(?<!:)//[^\n]*", rb"/\*.*?(?:\*/|\Z)"
_DASHES, _MARKUP = rb"--[^\n]*", rb"<!--.*?(?:-->|\Z)"
_STRING = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
# By extension or name. For these files no grammar is loaded just to find a comment.
_STYLES = {
    ".yaml .yml .rb .pl .r .ex .exs .zsh .cfg .conf .ini .env .txt .in .properties dockerfile makefile": (_HASH,),
    ".c .h .cc .cpp .hpp .cs .kt .kts .scala .swift .dart .groovy .gradle .proto .scss .less .mod": (_SLASHES, _BLOCK),
    ".tf .tfvars .hcl .php": (_HASH, _SLASHES, _BLOCK),
    ".css": (_BLOCK,),
    ".sql .lua .hs": (_DASHES, _BLOCK),
    ".html .htm .xml .svg .md .markdown": (_MARKUP,),
    ".vue .svelte .astro": (_MARKUP, _SLASHES, _BLOCK),
}


def in_comment(source: Source, offset: int) -> bool:
    if source.language and source.derive(_style) is None:
        node = source.tree.descendant_for_byte_range(offset, offset + 1)
        holders = [node, *ancestors(source.tree, node)] if node else []
        return any(holder.type.endswith("comment") for holder in holders)
    edges_before = bisect_right(source.derive(_comment_edges), offset)
    return edges_before % 2 == 1


def _style(source: Source) -> tuple[bytes, ...] | None:
    kind = extension(source.path) or os.path.basename(source.path).lower()
    return next((forms for kinds, forms in _STYLES.items() if kind in kinds.split()), None)


def _comment_edges(source: Source) -> list[int]:
    """Where each comment starts and ends."""
    style = source.derive(_style)
    if style is None:
        raise CannotTell("its comment syntax is not known")
    comment = b"(" + b"|".join(style) + b")"
    # In markup a quote starts no string.
    scanner = re.compile(comment if _MARKUP in style else comment + b"|" + _STRING, re.DOTALL)
    return [edge for match in scanner.finditer(source.data) if match[1] for edge in match.span()]
