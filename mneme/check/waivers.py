"""Comments of the form `mneme: allow ADR-0007 [until=2027-03-01] reason`."""

import re
from datetime import date
from typing import NamedTuple

from mneme.errors import CannotTell
from mneme.languages.comments import in_comment
from mneme.languages.source import Source
from mneme.model import id_key

_WAIVER = re.compile(rb"(?i)mneme:[ \t]*allow[ \t]+([\w./-]*\w)(.*?)(?=mneme:|\n|\Z)")
_UNTIL = re.compile(r"(?i)[\[(]?\buntil(?: ?= ?|:? ?(?=\d))([^\s\]),]*)[\])]?")
_COMMENT_OPENERS = re.compile(r"#|//|/\*|--|;|%")


class Waiver(NamedTuple):
    decision_id: str
    until: str | None
    reason: str
    line: int
    stands_alone: bool

    @property
    def flaw(self) -> str:
        """Why it waives nothing, if so."""
        try:
            expired = self.until is not None and date.fromisoformat(self.until) < date.today()
        except ValueError:
            return f"has the date {self.until!r}, which is not YYYY-MM-DD"
        return f"expired on {self.until}" if expired else "" if re.search(r"[^\W_]", self.reason) else "gives no reason"

    def covers(self, decision_id: str, line: int | None) -> bool:
        near = line is None or line == self.line or (line == self.line + 1 and self.stands_alone)
        return near and id_key(self.decision_id) == id_key(decision_id)


def waivers_in(source: Source) -> list[Waiver]:
    found = []
    for match in _WAIVER.finditer(source.data) if b"mneme:" in source.data.lower() else ():
        line = source.line_of(match.start())
        lead = source.lines[line - 1].lower().partition(b"mneme:")[0].decode(errors="replace")
        try:
            is_comment = in_comment(source, match.start())
        except CannotTell:
            is_comment = _COMMENT_OPENERS.search(lead) is not None
        if is_comment:
            # What closes the comment, or starts one for another tool, is no reason.
            rest = re.split(r"\*/|-->|\s(?:#|//)(?!\d)", match[2].decode(errors="replace"))[0]
            until = dated[1] if (dated := _UNTIL.search(rest)) else None
            reason = " ".join(_UNTIL.sub("", rest, count=1).split()).strip(" :,-")
            found.append(Waiver(match[1].decode(), until, reason, line, not re.search(r"[\w)\]]", lead)))
    return found


def valid_waivers(source: Source) -> list[Waiver]:
    return [waiver for waiver in source.derive(waivers_in) if not waiver.flaw]
