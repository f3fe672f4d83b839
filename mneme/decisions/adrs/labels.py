"""Finding a labelled value, such as a status, in each place where teams write one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mneme import limits
from mneme.decisions.adrs.vocabulary import RECORD_COLUMN, STATUS_LABEL
from mneme.decisions.syntax.document import Block, Document, plain

_METADATA = re.compile(
    rf"meta\w*|details|summary|overview|header|info\w*|date|(\w+ )?status.*|{STATUS_LABEL}( ?[^\w ].*)?"
)
_ABOUT_OTHER_THINGS = re.compile(r"option|alternative|pros and cons")
_RECORD_COLUMNS = re.compile(rf"(?i)\b({RECORD_COLUMN}|status\W*$)\b")
# A label starts its line, or follows a separator, a date or a bold mark. A colon, a dash or a bold mark ends it.
_BEFORE_LABEL = r"(?:^[\W_]*+|[|\u00b7,;] ?\W{0,2}|\d |\*\*)"
_AFTER_LABEL = r"(?:[*_\s]*+[:\uff1a=|\u2013\u2014]|\*\*| -)[*_\s]*+"
_FOOTER_BLOCKS = 3
_BLOCKS_IN_REACH = 20
_NOTHING = "(?!)"


class Labelled(NamedTuple):
    lines: list[str]
    line: int
    is_certain: bool  # The place leaves no doubt that it speaks of this decision.


def prose(document: Document) -> list[tuple[Block, bool]]:
    """The blocks that may speak of this decision, each with whether it is among the metadata."""
    blocks = [block for block in document.blocks if block.kind in ("heading", "text", "row", "short code")]
    title = next((block.headings for block in blocks if block.kind == "heading"), ())
    return [
        (block, block.headings in ((), title) or _METADATA.fullmatch(block.headings[-1]) is not None)
        for block in blocks
        if not any(_ABOUT_OTHER_THINGS.search(name) for name in block.headings if name not in title)
    ]


def labelled(document: Document, label: str, exact: str = _NOTHING) -> Iterator[Labelled]:
    """Sections first, then lines and tables. Both are patterns: `exact` has the spellings that mean nothing else."""
    blocks = prose(document)
    yield from _in_sections([block for block, _ in blocks], label, exact)
    for index, (block, is_metadata) in enumerate(blocks):
        is_footer = index >= len(blocks) - _FOOTER_BLOCKS
        if block.kind == "short code" or not (is_metadata or is_footer):
            continue
        following = [later for later, _ in blocks[index + 1 : index + _BLOCKS_IN_REACH]]
        if block.kind != "row":
            yield from _in_lines(block, following, label, exact if is_metadata else _NOTHING)
        elif is_metadata:
            yield from _in_table(block, following, label, exact)


def _in_sections(blocks: list[Block], label: str, exact: str) -> Iterator[Labelled]:
    sections: dict[tuple[str, ...], list[Block]] = {}
    for block in blocks:
        above = block.headings[:-1] if block.kind == "heading" else block.headings
        if above and re.fullmatch(label, above[-1]):
            sections.setdefault(above, []).append(block)
    for headings, members in sections.items():
        texts = [block for block in members if block.kind in ("text", "row")]
        if not texts:  # The value may be set as a heading, or as code.
            yield Labelled([members[0].text], members[0].line, is_certain=False)
            continue
        lines = [line for block in texts for line in block.text.split("\n")]
        is_certain = len(headings) <= 2 and re.fullmatch(exact, headings[-1]) is not None
        yield Labelled(lines, texts[0].line, is_certain)


def _in_lines(block: Block, following: list[Block], label: str, exact: str) -> Iterator[Labelled]:
    pattern = re.compile(rf"{_BEFORE_LABEL}(?P<label>{label}){_AFTER_LABEL}(?P<value>.*)", re.IGNORECASE)
    is_prose = block.headings[-1:] in (("summary",), ("overview",))
    lines = block.text.split("\n")
    for number, line in enumerate(lines):
        found = pattern.search(line[: limits.LABEL_CHARS])
        if found and found["value"]:
            is_certain = not is_prose and re.fullmatch(exact, found["label"].lower()) is not None
            yield Labelled([found["value"]], block.line, is_certain)
        elif found or re.fullmatch(label, line.strip().lower()):  # The second is a term in a list of definitions.
            below = lines[number + 1 :] or [later.text for later in following if later.kind == "text"]
            yield Labelled(below, block.line, is_certain=False)


def _in_table(row: Block, following: list[Block], label: str, exact: str) -> Iterator[Labelled]:
    cells = _cells(row)
    for index, cell in enumerate(cells):
        name = plain(cell).strip(":_* ").lower()
        if not re.fullmatch(label, name):
            continue
        is_exact = re.fullmatch(exact, name) is not None
        if _heads_a_record(cells, index):
            column = ["".join(below[index : index + 1]) for below in _rows_under(row, following)]
            yield Labelled(column, row.line, is_exact)
        elif index == 0 and len(cells) > 1:
            yield Labelled([cells[1]], row.line, is_exact and len(cells) == 2)


def _heads_a_record(cells: list[str], index: int) -> bool:
    """Whether the row's other cells are a record's columns. A table of services may have a Status column too."""
    others = " ".join(cells[:index] + cells[index + 1 :])
    if len(cells) > 2:
        return _RECORD_COLUMNS.search(others) is not None
    return _RECORD_COLUMNS.fullmatch(plain(others)) is not None


def _cells(row: Block) -> list[str]:
    return row.text.split("\t")[:-1]


def _rows_under(header: Block, following: list[Block]) -> list[list[str]]:
    first_line = header.line + 2  # A rule of dashes comes between.
    return [_cells(row) for n, row in enumerate(following) if row.kind == "row" and row.line <= first_line + n]
