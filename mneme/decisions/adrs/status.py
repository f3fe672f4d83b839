"""An ADR's status, wherever and however it is stated."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mneme.decisions.adrs.labels import Labelled, labelled, prose
from mneme.decisions.adrs.relations import is_partial
from mneme.decisions.adrs.vocabulary import (
    AFTER_STATUS_LABEL,
    BEFORE_STATUS_LABEL,
    STATUS_LABEL,
    STATUS_WORDS,
    SUPERSEDED_BY,
    SUPERSEDES,
)
from mneme.decisions.syntax.document import Document, plain
from mneme.decisions.syntax.plain_yaml import Fields
from mneme.model import Status

# A label may be in two languages, as in "Estado (Status)".
_EXACT_LABEL = rf"{STATUS_LABEL}(?: ?[/(\uff08] ?{STATUS_LABEL}[)\uff09]?)?"
_ANY_LABEL = rf"{BEFORE_STATUS_LABEL}?(?:{_EXACT_LABEL}{AFTER_STATUS_LABEL}?|state)"
# What may come before the word itself: an emoji's name, a ticked box, a callout, a date, or the start of a sentence.
_LEAD = re.compile(
    rf"^(:[\w-]+:|\[x\]|(note|important|warning):|{STATUS_LABEL}\b|[\W\d_]"
    r"|(this|the) (adr|decision|record) (is|was|has been)|(conditionally|now) "
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?=\W+\d))+"
)
_BETWEEN_STEPS = re.compile(r"->|=>|\u2192|(?<=\d), (?=[A-Za-z]+ \d)|[,;] (?:then|later) ")
_NOT_A_STATUS = re.compile(r"\W*\[ \]|(?i:\W*(date\b|(last )?updated\W+\d))")
_UNFILLED = re.compile(rf"{SUPERSEDED_BY}\W*(none|n/?a|nothing|null|tbd)?\W*$")
_CHOSEN_AMONG_OPTIONS = re.compile(r"(?:[\w ]+ [|/] )+\*\*(\w+)\*\*(?: [|/] [\w ]+)*")
_BADGE = re.compile(r"(?i)!\[[^]]*\]\(\S*/badge/status-([a-z]+)[^)]*\)")
_TAG_IN_A_TITLE = re.compile(r"(?i)[\[(](deprecated|obsolete|rejected|super[sc]eded|withdrawn)[\])]")
_ALONE_OR_DATED = re.compile(r"[^\W\d]+(\W*$|\W+(on |in |since )?(\w+ )?\d)")
_ONLY_A_REMARK = re.compile(rf"amend|updated|extended|{SUPERSEDES} |{SUPERSEDED_BY} this\b")


class Stated(NamedTuple):
    status: Status | None  # None if the word is not known.
    written: str = ""  # Empty if the record states no status.
    line: int | None = None


@lru_cache(maxsize=256)
def status_of(text: str) -> Status | None:
    words = _words(text)
    for status, pattern in STATUS_WORDS.items():
        if re.match(rf"{pattern}(?![a-z])", words):
            return Status.ACCEPTED if status is Status.SUPERSEDED and is_partial(text) else status
    return None


def stated_status(document: Document) -> Stated:
    # A "State" section may be about the system, so it comes after any place that can mean only one thing.
    for place in sorted(_places(document), key=lambda place: not place.is_certain):
        text = _latest(place.lines)
        if text and (place.is_certain or status_of(text)):
            return Stated(status_of(text), plain(text), place.line)
    return Stated(Status.ACCEPTED)


def _places(document: Document) -> Iterator[Labelled]:
    yield from _in_fields(document.fields, is_certain=True)
    yield from labelled(document, _ANY_LABEL, _EXACT_LABEL)
    for nested in document.fields.values():
        if isinstance(nested, Fields):
            yield from _in_fields(nested, is_certain=False)
    for block, is_metadata in prose(document):
        sign = _TAG_IN_A_TITLE if block.kind == "heading" else _BADGE
        if is_metadata and (found := sign.search(block.text)):
            yield Labelled([found[1]], block.line, is_certain=False)


def _in_fields(fields: Fields, is_certain: bool) -> Iterator[Labelled]:
    keys = [key for key in fields if re.fullmatch(_ANY_LABEL, key.replace("_", " "))]
    for key in sorted(keys, key=lambda key: key != "status"):
        written = fields[key]
        lines = [str(entry) for entry in written] if isinstance(written, list) else [str(written)]
        yield Labelled(lines, fields.lines.get(key, 1), is_certain)


@lru_cache(maxsize=256)
def _words(text: str) -> str:
    if chosen := _CHOSEN_AMONG_OPTIONS.fullmatch(text):
        text = chosen[1]
    without_struck_out = re.sub(r"~~[^~]*~~", "", text)
    return _LEAD.sub("", plain(without_struck_out).lower())


def _latest(lines: list[str]) -> str:
    """The status that stands, where several are listed as a history."""
    entries = [entry for line in lines for entry in _BETWEEN_STEPS.split(line)]
    entries = [entry for entry in entries if _words(entry) and not _NOT_A_STATUS.match(entry)]
    if not entries:
        return ""
    # A callout's marker or a list of deciders may come first.
    start = next((number for number, entry in enumerate(entries[:3]) if status_of(entry)), 0)
    if not _is_step(entries[start]):
        return entries[start]
    steps = [entry for entry in entries[start:] if _is_step(entry)]
    if all(map(_date, steps)):
        steps.sort(key=_date)
    return steps[-1]


def _is_step(entry: str) -> bool:
    """Whether it is one step of a history: a status alone, with a date, or with what superseded it."""
    words = _words(entry)
    if status_of(entry) is None or _ONLY_A_REMARK.match(words):
        return False
    if _UNFILLED.match(words):  # A template's "Superseded by:", left as it was.
        return False
    return bool(_ALONE_OR_DATED.match(words) or re.match(SUPERSEDED_BY, words))


def _date(step: str) -> str:
    found = re.search(r"\d{4}-\d\d-\d\d", step)
    return found[0] if found else ""
