"""An ADR's status, and what it supersedes, wherever teams write them."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from mneme.decisions.document import Block, Document, plain
from mneme.model import Status

_PARTLY = r"part(ly|ial(ly)?)|in part"
_WORDS = {
    Status.ACCEPTED: rf"({_PARTLY}) \w+|super[sc]eded,? \(?({_PARTLY})|accepted|approved|adopted|active|agreed|decided"
    r"|implemented|done|final|completed?|current|in (use|force|effect)|amended|amends|super[sc]edes|updated|extended",
    Status.PROPOSED: r"proposed|proposal|pending|draft|on[- ]hold|open|wip|(work )?in[- ]progress|(in|under) \w+"
    r"|review|discussion|deferred|postponed|rfc|tbd|inactive|not yet \w+",
    Status.SUPERSEDED: r"super[sc]eded|replaced|obsoleted by",
    Status.DEPRECATED: r"deprecated|reverted|obsolete|retired|archived|outdated|revoked|no longer \w+",
    Status.REJECTED: r"rejected|declined|withdrawn|abandoned|cancell?ed|not (accepted|approved|adopted)",
}
_LABELLED = re.compile(r"[\W_]*+(?:(?:adr|decision|current) )?status[*_ ]*+[:=\u2013\u2014-][*_ ]*+(.*)", re.I)
_METADATA_HEADINGS = re.compile(r"meta\w*|details|summary|overview|header|info\w*|date|status.*")
_RELATION = re.compile(
    rf"(?:^[\W_]*+|[.;,(] ?|\b(?:this (?:adr|decision|record|document)|and|accepted|status\W*) )((?:{_PARTLY}) )?"
    r"(super[sc]edes|replaces|(?:super[sc]eded|replaced)[-_ *]+by)[*_:\s]*+",
    re.I,
)
_REFERENCE = re.compile(
    r"(?:[,&\s*`]|and\b)*+(?:\[([^]]*+)\](?:\(<?([^)\s>]*+)[^)]*\))?"
    r"|([\w./-]+\.md|(?:[\w-]+/)?(?:adr[ #]|[a-z]+[-_]?|#)?\d+[\w-]*+))",
    re.I,
)


class Standing(NamedTuple):
    status: Status | None  # None if the word is not known.
    written: str
    line: int | None
    supersedes: tuple[str, ...]
    superseded_by: tuple[str, ...]


def status_of(text: str) -> Status | None:
    words = re.sub(r"^(:\w+:|\[x\]|[\W\d_])+", "", plain(re.sub(r"~~[^~]*~~|</?\w+[^<>]*>", "", text)).lower())
    return next((status for status, pattern in _WORDS.items() if re.match(rf"({pattern})(?![a-z])", words)), None)


def standing(document: Document) -> Standing:
    written, line = next(_statements(document), ("accepted", None))
    relations: dict[bool, list[str]] = {True: [], False: []}
    for forward, key in ((True, "supersedes"), (False, "superseded_by")):
        values = document.fields.get(key) or []
        for value in map(str, values if isinstance(values, list) else [values]):
            is_empty = value.lower() in ("null", "~", "none", "n/a", "-", "")
            relations[forward] += [] if is_empty else list(_references(value)) or [value]
    lines = [line for block in document.blocks if block.kind != "item" for line in block.text.split("\n")]
    for text in (written, *lines):
        for relation in _RELATION.finditer(text[:2000].replace("\t", " ")):
            rest = text[relation.end() :]
            outside_links = re.sub(r"\[[^]]*\]\([^)]*\)", "", rest).partition(". ")[0]
            if not relation[1] and not re.search(rf"\b({_PARTLY}|only|section|except)\b|^\S*'s", outside_links, re.I):
                relations[not relation[4].lower().endswith("by")] += _references(rest)
    unique = (tuple(dict.fromkeys(relations[forward])) for forward in (True, False))
    partly = re.match(rf"\W*super[sc]eded\b[^.]*\b({_PARTLY})\b", re.sub(r"\[[^]]*\]\([^)]*\)", "", written), re.I)
    return Standing(Status.ACCEPTED if partly else status_of(written), plain(written), line, *unique)


def _references(text: str) -> Iterator[str]:
    """The ids and file names at the start of a text."""
    position = 0
    while reference := _REFERENCE.match(text, position):
        position = reference.end()
        target = unquote(reference[2] or "").partition("#")[0]
        if target.lower().endswith(".md"):
            yield target
        else:
            yield from _references(reference[1]) if reference[1] else filter(None, [reference[3]])


def _statements(document: Document) -> Iterator[tuple[str, int | None]]:
    """Each place that states a status, the most authoritative first."""
    if stated := document.fields.get("status"):
        yield str(stated[-1] if isinstance(stated, list) else stated), document.fields.lines["status"]
    blocks = [block for block in document.blocks if block.kind != "item"]
    title = next((block.headings for block in blocks if block.kind == "heading"), ())
    section = [b for b in blocks if b.kind == "text" and b.headings[-1:] == ("status",) and len(b.headings) <= 2]
    lines = [(line, block.line) for block in section for line in block.text.split("\n")]
    lines = [
        (text, number) for text, number in lines if not re.fullmatch(r"\W*(~~[^~]*~~|\[ \].*|date\b.*)\W*", text, re.I)
    ]
    if lines:
        # In a history such as "2024-01-05 Proposed", "2024-02-01 Accepted", the last entry counts.
        dated = [
            entry for entry in lines if re.fullmatch(r"[\W\d]*[A-Za-z]+( on)?[\W\d]*", entry[0]) and status_of(entry[0])
        ]
        text, number = dated[-1] if dated and dated[0] == lines[0] else lines[0]
        yield (labelled[1] if (labelled := _LABELLED.match(text)) else text), number
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.headings in ((), title) or _METADATA_HEADINGS.fullmatch(block.headings[-1]):
            yield from ((text, block.line) for text in _labelled(block, following) if text.strip())


def _labelled(block: Block, following: Block | None) -> Iterator[str]:
    if block.kind != "row":
        lines = block.text.split("\n")
        for line, below in zip(lines, [*lines[1:], following.text if following else ""], strict=True):
            if labelled := _LABELLED.match(line) or re.match(r"(?i)\*\*status\*\*(.*)", line):
                yield labelled[1] or (below if status_of(below) else "")
            elif inline := re.search(r"(?i)(?:[|\u00b7]|\*\*) ?status[* ]*:[* ]*(.*)|^\|\W*status\W*\|([^|]*)", line):
                yield inline[1] or inline[2] or ""
        return
    cells = block.text.split("\t")
    under = following.text.split("\t") if following and following.kind == "row" else []
    for index, cell in enumerate(cells[:-1]):
        if plain(cell).strip(":_ ").lower() == "status":
            beside, below = cells[index + 1], "".join(under[index : index + 1])
            yield below if (index or status_of(below)) and not status_of(beside) else beside
