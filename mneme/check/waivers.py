"""Comments of the form `mneme: allow ADR-0007 [until=2027-03-01] reason`, and which hits they cover."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mneme.check.files import statements
from mneme.errors import CannotTell
from mneme.languages.comments import in_comment
from mneme.languages.source import Source, parents
from mneme.model import id_key
from mneme.rules.kind import Hit

if TYPE_CHECKING:
    from tree_sitter import Node

_WAIVER = re.compile(rb"(?i)mneme:[ \t]*allow[ \t]+([\w./-]*\w)(.*?)(?=mneme:|\n|\Z)")
_UNTIL = re.compile(r"(?i)[\[(]?\buntil(?: ?= ?|:? ?(?=\d))([^\s\]),]*)[\])]?")
_COMMENT_OPENERS = re.compile(r"#|//|/\*|--|;|%")
# What closes the comment, or starts one for another tool, is no part of the reason.
_END_OF_REASON = re.compile(r"\*/|-->|\s(?:#|//)(?!\d)")
_NEXT_TOKEN = re.compile(rb"[ \t]*\n?[ \t]*(\S)")


class Waiver(NamedTuple):
    decision_id: str
    until: str | None
    reason: str
    line: int
    stands_alone: bool  # There is no code before it on its line, so it is about what follows.
    offset: int = 0

    @property
    def flaw(self) -> str:
        """Why it waives nothing, if so."""
        if self.until is not None:
            from datetime import date

            try:
                if date.fromisoformat(self.until) < date.today():
                    return f"expired on {self.until}"
            except ValueError:
                return f"has the date {self.until!r}, which is not YYYY-MM-DD"
        has_reason = any(character.isalnum() for character in self.reason)
        return "" if has_reason else "gives no reason"

    @property
    def terms(self) -> tuple[str, str | None, str]:
        """What it says, wherever it stands."""
        return id_key(self.decision_id), self.until, self.reason

    def is_for(self, decision_id: str) -> bool:
        return id_key(self.decision_id) == id_key(decision_id)


def waivers_in(source: Source) -> list[Waiver]:
    if b"mneme:" not in source.data.lower():
        return []
    found = []
    for match in _WAIVER.finditer(source.data):
        line = source.line_of(match.start())
        lead = source.lines[line - 1].lower().partition(b"mneme:")[0].decode(errors="replace")
        if not _is_comment(source, match.start(), lead):
            continue
        rest = _END_OF_REASON.split(match[2].decode(errors="replace"))[0]
        dated = _UNTIL.search(rest)
        reason = " ".join(_UNTIL.sub("", rest, count=1).split()).strip(" :,-")
        stands_alone = not re.search(r"[\w)\]]|^\s*\}", lead)
        found.append(Waiver(match[1].decode(), dated[1] if dated else None, reason, line, stands_alone, match.start()))
    return found


def _is_comment(source: Source, offset: int, lead: str) -> bool:
    try:
        return in_comment(source, offset)
    except CannotTell:
        return _COMMENT_OPENERS.search(lead) is not None


def valid_waivers(source: Source) -> list[Waiver]:
    return [waiver for waiver in source.derive(waivers_in) if not waiver.flaw]


def waivers_of(
    source: Source, decision_id: str, hits: Sequence[Hit], earlier: Source | None = None
) -> dict[Hit, Waiver]:
    """The waiver that covers each hit that has one. Any waiver in a file covers a hit on the file as a whole."""
    waivers = [waiver for waiver in source.derive(valid_waivers) if waiver.is_for(decision_id)]
    if not waivers:
        return {}
    if earlier is not None:
        waivers = _with_their_earlier_meaning(source, waivers, earlier)
    by_line: dict[int, list[Hit]] = {}
    for hit in hits:
        if hit.start is not None:
            by_line.setdefault(source.line_of(hit.start), []).append(hit)
    covered = {hit: waivers[0] for hit in hits if hit.start is None}
    for waiver in waivers:
        own_lines = (waiver.line, waiver.line + 1) if waiver.stands_alone else (waiver.line,)
        covered |= {hit: waiver for line in own_lines for hit in by_line.get(line, ())}
    for waiver in waivers:
        for hit in _in_its_statement(source, waiver, by_line):
            covered.setdefault(hit, waiver)
    return covered


def added_waiver(source: Source, decision_id: str, earlier: Source | None) -> Waiver | None:
    """A waiver of the decision that the file's earlier version did not have."""
    had = [waiver.terms for waiver in earlier.derive(valid_waivers)] if earlier else []
    waivers = [waiver for waiver in source.derive(valid_waivers) if waiver.is_for(decision_id)]
    has = [waiver.terms for waiver in waivers]
    return next((waiver for waiver in waivers if has.count(waiver.terms) > had.count(waiver.terms)), None)


def _with_their_earlier_meaning(source: Source, waivers: list[Waiver], earlier: Source) -> list[Waiver]:
    """A waiver that Prettier has just moved from behind a brace is still about what is before the brace."""
    trailed = {waiver.terms for waiver in earlier.derive(valid_waivers) if not waiver.stands_alone}
    stood_alone = {waiver.terms for waiver in earlier.derive(valid_waivers) if waiver.stands_alone}

    def was_moved(waiver: Waiver) -> bool:
        follows_a_brace = waiver.line > 1 and source.lines[waiver.line - 2].rstrip().endswith(b"{")
        return follows_a_brace and waiver.terms in trailed and waiver.terms not in stood_alone

    return [waiver._replace(stands_alone=False) if was_moved(waiver) else waiver for waiver in waivers]


def _in_its_statement(source: Source, waiver: Waiver, by_line: dict[int, list[Hit]]) -> list[Hit]:
    if not statements.has_statements(source):
        return [hit for line in _wrapped_lines(source, waiver) for hit in by_line.get(line, ())]
    for statement in _statements_meant(source, waiver):
        first, last = source.line_of(statement.start_byte), source.line_of(statement.end_byte)
        nearby = (hit for line in range(first, last + 1) for hit in by_line.get(line, ()))
        follows_it = waiver.offset >= statement.end_byte
        if hits := [hit for hit in nearby if _is_part_of(source, hit, statement, follows_it)]:
            return hits
    return []


def _wrapped_lines(source: Source, waiver: Waiver) -> range:
    if waiver.stands_alone:
        return range(waiver.line + 1, statements.last_wrapped_line(source, waiver.line + 1) + 1)
    first = statements.first_wrapped_line(source, waiver.line)
    return range(first, statements.last_wrapped_line(source, waiver.line) + 1)


def _statements_meant(source: Source, waiver: Waiver) -> Iterator["Node"]:
    """The statements that a waiver may be about, the likeliest first."""
    comment = _comment_at(source, waiver.offset)
    if comment is None:
        return
    last_code = len(source.data[: comment.start_byte].rstrip()) - 1
    if waiver.stands_alone:
        token = _token_after(source, comment)
        if token is not None:
            yield statements.statement_of(token)
    # Prettier moves a comment from behind an opening brace to the next line.
    if last_code >= 0 and (not waiver.stands_alone or source.data[last_code] == ord("{")):
        yield statements.statement_of(statements.node_at(source, last_code))


def _comment_at(source: Source, offset: int) -> "Node | None":
    node = statements.node_at(source, offset)
    comments = [outer for outer in (node, *parents(node)) if outer.type.endswith("comment")]
    return comments[-1] if comments else None


def _token_after(source: Source, comment: "Node") -> "Node | None":
    """The first code after a comment and those that follow it. A blank line ends the search."""
    end = comment.end_byte
    while found := _NEXT_TOKEN.match(source.data, end):
        further = _comment_at(source, found.start(1))
        if further is None:
            return statements.node_at(source, found.start(1))
        end = further.end_byte
    return None


def _is_part_of(source: Source, hit: Hit, statement: "Node", waiver_follows_it: bool) -> bool:
    """A body is no part of its statement, unless it is one statement that may once have stood on the same line."""
    inner = statements.statement_of(statements.node_at(source, hit.start or 0))
    while inner != statement:
        block = inner.parent
        if block is None or block.named_child_count > 1:
            return False
        holder = next((outer for outer in parents(block) if not statements.is_block(outer)), None)
        if holder is None:
            return False
        inner = statements.statement_of(holder)
        is_callback = holder != inner and holder.child_by_field_name("name") is None
        if not is_callback and not waiver_follows_it:
            return False
    return True
