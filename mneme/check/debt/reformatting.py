"""A short cut for a formatter's run over many files, which tells without a parse that a file has only old debt."""

import re
from collections.abc import Hashable
from threading import Lock

from cachetools import LRUCache, cached

from mneme import limits
from mneme.check import hits
from mneme.check.changed_files import ChangedFile
from mneme.check.debt.sites import FORMATTING
from mneme.check.scope import RuleIndex
from mneme.languages.source import Source
from mneme.rules.kind import TextKind

_LONG_STRINGS = (rb'"""(?s:.*?)"""', rb"'''(?s:.*?)'''")
_SHORT_STRINGS = (rb'"(?:[^"\\\n]|\\.)*+"', rb"'(?:[^'\\\n]|\\.)*+'")
_COMMENTS = (rb"#.*", rb"//.*", rb"/\*(?s:.*?)\*/")
_STRING_OR_COMMENT = re.compile(b"|".join([*_LONG_STRINGS, *_SHORT_STRINGS, *_COMMENTS]))
_KEYWORDS = b"and as assert await del elif else except for if import in is not of or raise return while with yield"
_NO_KEYWORD = b"".join(rb"(?<!\b%b \()" % keyword for keyword in _KEYWORDS.split())
# A bracket after a word opens a call, unless the word is a keyword.
_CALL_BRACKET = re.compile(rb"\((?:(?<=\w\()|(?<=\w \()%b)" % _NO_KEYWORD)
_IMPORT_INDENT = re.compile(rb"\n([ \t]*)(?:import|from) ")
_NOT_IN_A_WORD = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) != "_")
_WORDS_ONLY = bytes.maketrans(_NOT_IN_A_WORD, b" " * len(_NOT_IN_A_WORD))


def old_debt_if_only_reformatted(index: RuleIndex, file: ChangedFile) -> int | None:
    """How many hits the file has, not counting imports and calls, if its layout changed and nothing else did.

    None means that it must be judged in full. The answer is kept for the next look at the same two texts.
    """
    before, after = file.change.before, file.change.after
    if not isinstance(before, str) or not isinstance(after, str) or file.change.moved_from or file.earlier_gap():
        return None
    return _old_debt(index, file)


def _cache_key(index: RuleIndex, file: ChangedFile) -> Hashable:
    return index.identity, file.path, hash(file.change.before), hash(file.change.after)


@cached(LRUCache(limits.CACHED_READINGS), key=_cache_key, lock=Lock())
def _old_debt(index: RuleIndex, file: ChangedFile) -> int | None:
    old, new = file.earlier, file.source
    if old is None or new is None or not _differ_only_in_layout(old.data, new.data):
        return None
    return _unchanged_hits(index, old, new)


def _differ_only_in_layout(old: bytes, new: bytes) -> bool:
    return (
        b"mneme:" not in new.lower()  # A waiver may have come to cover something else.
        and old.translate(None, FORMATTING) == new.translate(None, FORMATTING)
        and old.translate(_WORDS_ONLY).split() == new.translate(_WORDS_ONLY).split()
        and _IMPORT_INDENT.findall(old) == _IMPORT_INDENT.findall(new)
        and _skeleton(old) == _skeleton(new)
    )


def _skeleton(data: bytes) -> bytes:
    """The code outside strings and comments, with its calls marked. Quotes, brackets and line ends decide those."""
    code = b" ".join(_STRING_OR_COMMENT.sub(b" ", data).split())
    return _CALL_BRACKET.sub(b"\0", code).translate(None, FORMATTING)


def _unchanged_hits(index: RuleIndex, old: Source, new: Source) -> int | None:
    total = 0
    for _, _, rule, kind in index.text_rules(new):
        if isinstance(kind, TextKind) and kind.ignores_layout and kind.can_read(rule, new.path):
            continue
        now = hits.read(rule, new)
        if now.stop or (now.hits and len(now.hits) > len(hits.read(rule, old).hits)):
            return None
        total += len(now.hits)
    return total
