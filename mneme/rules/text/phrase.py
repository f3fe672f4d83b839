"""The peer's `anti_patterns` and `no X` constraints: a word or a phrase, in any case."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mneme.languages.source import Source
from mneme.rules.kind import Hit

# The peer does not count these as terms, so "use pickle" forbids the one word "pickle".
_FILLER = "add and could for from get have into keep make not run set should that the this use will with would"


def is_prohibition(constraint: str) -> bool:
    """Whether it has the form `no X`, which is a rule and not guidance."""
    return re.match(r"(?i)\s*no\s", constraint) is not None


def prohibited_by(constraint: str) -> str:
    """The X of `no X`."""
    return constraint.strip()[len("no ") :]


def words_of(phrase: str) -> list[str]:
    """The words that must follow each other for a match."""
    words = re.findall(r"[a-z0-9]+", phrase.lower())
    terms = [word for word in words if len(word) >= 3 and word not in _FILLER.split()]
    return words if len(terms) > 1 else terms


@lru_cache(maxsize=4096)
def _pattern(phrase: str) -> re.Pattern[bytes] | None:
    words = words_of(phrase)
    if not words:
        return None
    # Each pattern opens with its literal text, which `re` finds fastest, and looks behind from there.
    if len(words) == 1:
        return re.compile(rf"{words[0]}(?<!\w{words[0]})\b".encode())
    rest = "".join(f"[^a-z0-9]++{word}" for word in words[1:])
    return re.compile(f"{words[0]}(?<![a-z0-9]{words[0]}){rest}(?![a-z0-9])".encode())


def _lowered(source: Source) -> bytes:
    return source.data.lower()


def find(key: str, phrase: str, source: Source) -> Iterator[Hit]:
    pattern = _pattern(phrase)
    if pattern is None:
        return
    for match in pattern.finditer(source.derive(_lowered)):
        # Unknown text right beside it could make it part of a longer word.
        if source.is_known(max(0, match.start() - 1), match.end() + 1):
            yield Hit(key, *match.span())
