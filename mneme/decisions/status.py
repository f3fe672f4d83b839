"""An ADR's status, in the words that teams use."""

import re
from typing import NamedTuple

from mneme.decisions.document import Document, plain
from mneme.decisions.labels import Labelled, labelled
from mneme.decisions.relations import PARTLY, is_partial
from mneme.model import Status

_WORDS = {
    Status.ACCEPTED: rf"({PARTLY}) \w+|accepted|approved|adopted|active|agreed|ratified|decided|implemented|done"
    r"|final|live|completed?|current|in (use|force|effect|production)"
    r"|amended|amends|super[sc]edes|updated|extended",
    Status.PROPOSED: r"proposed|proposal|pending|draft|on[- ]hold|open|wip|(work )?in[- ]progress|under \w+"
    r"|(in )?(review|discussion)|deferred|postponed|rfc|tbd|inactive|not yet \w+",
    Status.SUPERSEDED: r"super[sc]eded|replaced|obsoleted by",
    Status.DEPRECATED: r"deprecated|reverted|obsolete|retired|archived|outdated|revoked|no longer \w+",
    Status.REJECTED: r"rejected|declined|withdrawn|abandoned|cancell?ed|not (accepted|approved|adopted)",
}
_LEAD = re.compile(
    r"^(:\w+:|\[x\]|status\b|[\W\d_]|(this|the) (adr|decision|record) (is|was|has been)|(conditionally|now) "
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?=\W+\d))+"
)
# One step of a history: a status alone, with a date, or with what superseded it.
_STEP = re.compile(
    r"(?!amend|updated|extended|super[sc]edes)[a-z]+(\W*$|\W+(on |in |since )?(\w+ )?\d)|super[sc]eded by"
)


class Stated(NamedTuple):
    status: Status | None  # None if the word is not known.
    written: str = ""
    line: int | None = None


def _words(text: str) -> str:
    return _LEAD.sub("", plain(re.sub(r"~~[^~]*~~", "", text)).lower())


def status_of(text: str) -> Status | None:
    words = _words(text)
    status = next((status for status, pattern in _WORDS.items() if re.match(rf"({pattern})(?![a-z])", words)), None)
    return Status.ACCEPTED if status is Status.SUPERSEDED and is_partial(text) else status


def stated_status(document: Document) -> Stated:
    places = list(labelled(document, r"(?:(?:adr|decision|current) )?status|state", exact="status"))
    if written := document.fields.get("status"):
        lines = list(map(str, written)) if isinstance(written, list) else [str(written)]
        places.insert(0, Labelled(lines, document.fields.lines.get("status", 1), is_certain=True))
    for place in places:
        if (text := _latest(place.lines)) and (place.is_certain or status_of(text)):
            return Stated(status_of(text), plain(text), place.line)
    return Stated(Status.ACCEPTED)


def _latest(lines: list[str]) -> str:
    """The status that stands, where several are listed as a history."""
    entries = [
        entry for line in lines for entry in re.split(r"->|=>|\u2192|(?<=\d), (?=[A-Za-z]+ \d)", line) if _words(entry)
    ]
    entries = [entry for entry in entries if not re.match(r"\W*\[ \]|(?i:\W*(date\b|(last )?updated\W+\d))", entry)]
    # A callout's marker or a list of deciders may come first.
    entries = entries[next((n for n, entry in enumerate(entries[:3]) if status_of(entry)), 0) :]
    steps = [entry for entry in entries if status_of(entry) and _STEP.match(_words(entry))]
    if not steps or steps[0] != entries[0]:
        return "".join(entries[:1])
    dates = [re.findall(r"\d{4}-\d\d-\d\d", step)[:1] for step in steps]
    return max(zip(dates, range(len(steps)), steps, strict=True))[2] if all(dates) else steps[-1]
