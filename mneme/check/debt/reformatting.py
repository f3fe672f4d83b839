"""A short cut for a formatter's run over many files, which tells without a parse that a file has only old debt."""

import re
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import chain
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from mneme import limits
from mneme.check.debt.sites import FORMATTING
from mneme.check.files import hits
from mneme.check.files.changed_files import ChangedFile, plain_text
from mneme.check.scope import RuleIndex, index_of
from mneme.decisions.corpus import Corpus
from mneme.languages.source import Source
from mneme.rules.kind import TextKind
from mneme.workspace import helpers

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


class _Edit(NamedTuple):
    path: str
    before: str
    after: str


_ANSWERS: LRUCache[Hashable, int | None] = LRUCache(limits.CACHED_READINGS)
_LOCK = Lock()
_BATCH_FILES = 20


def only_reformatted(corpus: Corpus, files: Sequence[ChangedFile]) -> dict[ChangedFile, int]:
    """The files whose layout changed and nothing else did, each with its hits other than imports and calls.

    The others must be judged in full. The answers are kept for the next look at the same texts.
    """
    identity = index_of(corpus).identity
    edits = {file: edit for file in files if (edit := _edit_of(file))}
    keys = {file: (identity, edit.path, hash(edit.before), hash(edit.after)) for file, edit in edits.items()}
    with _LOCK:
        answers = {file: _ANSWERS[key] for file, key in keys.items() if key in _ANSWERS}
    new = [file for file in edits if file not in answers]
    batches = helpers.batches([edits[file] for file in new], _BATCH_FILES)
    others = helpers.cores_for(len(new), limits.REFORMATTED_FILES_FOR_A_CORE) - 1
    with helpers.shared_out(partial(_old_debts, corpus), batches, others) as job:
        answers |= zip(new, chain.from_iterable(job.results()), strict=True)
    with _LOCK:
        _ANSWERS.update((keys[file], answers[file]) for file in new)
    return {file: old_debt for file, old_debt in answers.items() if old_debt is not None}


def _edit_of(file: ChangedFile) -> _Edit | None:
    """None unless both versions are plain text at one path."""
    before, after = plain_text(file.change.before), plain_text(file.change.after)
    if not isinstance(before, str) or not isinstance(after, str) or file.change.moved_from or file.earlier_gap():
        return None
    is_redirected = file.change.before == file.change.after  # Only what its imports lead to has changed.
    return None if is_redirected else _Edit(file.path, before, after)


def _old_debts(corpus: Corpus, edits: Sequence[_Edit]) -> list[int | None]:
    """The rules that need a file's project ignore layout, so none is given."""
    debts = []
    for edit in edits:
        old, new = Source(edit.path, edit.before), Source(edit.path, edit.after)
        is_reformatted = _differ_only_in_layout(old.data, new.data)
        debts.append(_unchanged_hits(index_of(corpus), old, new) if is_reformatted else None)
    return debts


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
