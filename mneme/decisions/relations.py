"""What an ADR says that it supersedes, or is superseded by."""

import re
from collections.abc import Iterator
from itertools import takewhile
from urllib.parse import unquote

from mneme.decisions.document import Document
from mneme.decisions.labels import labelled, prose

PARTLY = r"part(?:ly|ial(?:ly)?)|in part"
_FORWARD, _BACKWARD = r"super[sc]ed(?:es|ing)|replaces", r"(?:super[sc]eded|replaced)[-_ *]+by"
# In running text, only a sentence that is plainly about this decision counts.
_ABOUT_ITSELF = (
    r"(?:^[\W_]*+(?:(?:note|update|status)\W++)?"
    r"|\bthis\s+(?:(?:adr|decision|record|document)\s+)?(?:(?:is|was|has\s+been)\s+(?:now\s+)?)?)"
)
_IN_METADATA = rf"(?:{_ABOUT_ITSELF}|[.;,(\u2013\u2014-]\s*|\b(?:and|accepted|it|later|now)\s+)"
_REFERENCE = re.compile(
    r"(?:[,&\s*`]|and\b)*+(?:\[\[?([^]]*+)\]\]?(?:\(<?([^)\s>]*+)[^)]*\))?"
    r"|([\w./-]+\.md|(?:[\w-]+/)?(?:adr[ #]|[a-z]+[-_]?|#)?\d+[\w-]*+))",
    re.I,
)


def is_partial(text: str) -> bool:
    sentence = re.split(r"\. |\n", re.sub(r"\[[^]]*\]\([^)]*\)", "", text[:2000]))[0]
    return re.search(rf"\b({PARTLY}|parts?|only|sections?|except)\b|^\S*'s", sentence, re.I) is not None


def supersedes(document: Document) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_related(document, "supersedes", _FORWARD)))


def superseded_by(document: Document) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_related(document, "superseded_by", _BACKWARD)))


def _related(document: Document, field: str, verb: str) -> Iterator[str]:
    values = document.fields.get(field) or []
    for value in map(str, values if isinstance(values, list) else [values]):
        if value.lower() not in ("null", "~", "none", "n/a", "-", "") and not is_partial(value.partition(" ")[2]):
            yield from _references(value) or [value]
    if not re.search(r"(?i)super[sc]ed|replace", f"{document.body} {document.fields.get('status')}"):
        return
    for place in labelled(document, verb):
        for line in takewhile(_references, place.lines):
            yield from () if is_partial(line) else _references(line)
    texts = [(block.text, is_metadata) for block, is_metadata in prose(document)]
    for text, is_metadata in [(str(document.fields.get("status", "")), True), *texts]:
        lead = _IN_METADATA if is_metadata else _ABOUT_ITSELF
        for found in re.finditer(rf"(?im){lead}(?:{verb})[*_:\s]*+", text[:5000]):
            rest = text[found.end() :]
            # "replaces 1 server" is prose, so a bare number must be padded, or end the sentence in the metadata.
            alone = is_metadata and re.match(r"\S+\s*($|\n|[.,;(]|and\b)", rest)
            if not is_partial(rest):
                yield from (
                    r for r in _references(rest) if alone or rest[0] == "[" or re.match(r"(?i)(.*/)?adr|0|.*\.md", r)
                )


def _references(text: str) -> list[str]:
    """The ids and file names at the start of a text."""
    found: list[str] = []
    position = 0
    while reference := _REFERENCE.match(text, position):
        position = reference.end()
        target = unquote(reference[2] or "").partition("#")[0]
        if target.lower().endswith(".md"):
            found.append(target)
        else:
            found += _references(reference[1]) if reference[1] else filter(None, [reference[3]])
    return found
