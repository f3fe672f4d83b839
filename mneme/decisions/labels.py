"""Finding a labelled value, such as a status, in each place where teams write one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mneme.decisions.document import Block, Document, plain

_METADATA = re.compile(r"meta\w*|details|summary|overview|header|info\w*|date|(\w+ )?status.*")
_ABOUT_OTHER_THINGS = re.compile(r"option|alternative|pros and cons")
_RECORD_COLUMNS = re.compile(r"(?i)\b(date|authors?|deciders?|id|adr|status\W*$)\b")
_FOOTER_BLOCKS = 3


class Labelled(NamedTuple):
    lines: list[str]
    line: int
    is_certain: bool  # The place leaves no doubt that it speaks of this decision.


def prose(document: Document) -> list[tuple[Block, bool]]:
    """The blocks that may speak of this decision, each with whether it is among the metadata."""
    blocks = [block for block in document.blocks if block.kind != "item"]
    title = next((block.headings for block in blocks if block.kind == "heading"), ())
    return [
        (block, block.headings in ((), title) or _METADATA.fullmatch(block.headings[-1]) is not None)
        for block in blocks
        if not any(_ABOUT_OTHER_THINGS.search(name) for name in block.headings if name not in title)
    ]


def labelled(document: Document, label: str, exact: str = "") -> Iterator[Labelled]:
    """Sections first, then lines and tables. `exact` is the spelling that can mean nothing else."""
    blocks = prose(document)
    sections: dict[tuple[str, ...], list[Block]] = {}
    for block, _ in blocks:
        if block.kind != "heading" and block.headings and re.fullmatch(label, block.headings[-1]):
            sections.setdefault(block.headings, []).append(block)
    for headings, members in sections.items():
        lines = [line for block in members for line in block.text.split("\n")]
        yield Labelled(lines, members[0].line, headings[-1] == exact and len(headings) <= 2)
    inline = re.compile(
        rf"(?:^[\W_]*+|[|\u00b7,;] ?\W{{0,2}}|\d |\*\*)({label})(?:[*_ ]*+[:=|\u2013\u2014]|\*\*| -)[*_ ]*+(.*)", re.I
    )
    for index, (block, is_metadata) in enumerate(blocks):
        if not is_metadata and index < len(blocks) - _FOOTER_BLOCKS:
            continue
        following = [later for later, _ in blocks[index + 1 : index + 20]]
        if block.kind == "row" and is_metadata:
            yield from _in_table(block, following, label, exact)
        lines = block.text.split("\n") if block.kind != "row" else []
        for number, line in enumerate(lines):
            if found := inline.search(line[:2000]):
                below = lines[number + 1 :] or [later.text for later in following if later.kind == "text"]
                is_prose = block.headings[-1:] in (("summary",), ("overview",))
                is_certain = is_metadata and not is_prose and bool(found[2]) and found[1].lower() == exact
                yield Labelled([found[2]] if found[2] else below, block.line, is_certain)


def _in_table(row: Block, following: list[Block], label: str, exact: str) -> Iterator[Labelled]:
    cells = row.text.split("\t")[:-1]
    under = [
        later.text.split("\t")
        for n, later in enumerate(following)
        if later.kind == "row" and later.line <= row.line + n + 2
    ]
    for index, cell in enumerate(cells):
        if re.fullmatch(label, name := plain(cell).strip(":_ ").lower()):
            others = " ".join(cells[:index] + cells[index + 1 :])
            # A table of services may have a Status column too.
            if _RECORD_COLUMNS.fullmatch(plain(others).strip()) or (len(cells) > 2 and _RECORD_COLUMNS.search(others)):
                yield Labelled(["".join(below[index : index + 1]) for below in under], row.line, name == exact)
            elif index == 0 and cells[1:]:
                yield Labelled([cells[1]], row.line, name == exact and len(cells) == 2)
