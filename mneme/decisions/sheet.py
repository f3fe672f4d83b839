"""A rule sheet: one Markdown file in which each `##` section is a decision."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mneme import limits
from mneme.decisions.adrs import excerpts
from mneme.decisions.loaded import Loaded
from mneme.decisions.syntax.constraints import read_constraints
from mneme.decisions.syntax.document import Block, Document, parse, plain, without_conflicts
from mneme.errors import MnemeError
from mneme.model import Decision, Problem, Status

_SOURCE = re.compile(r"(?i)[-*_ ]*source[*_ ]*:[*_]* *(\S.*)")
_STATUS = re.compile(r"(?i)[-*_ ]*status[*_ ]*:[*_ ]*(?!accepted)[a-z]")
_QUOTED_LINE = re.compile(r" {0,3}>+ ?(.*)")


class Section(NamedTuple):
    title: str
    line: int  # That of its heading.
    blocks: list[Block]
    lines: list[str]  # Those below its heading.

    @property
    def slug(self) -> str:
        return slug_of(self.title)

    @property
    def body(self) -> str:
        return "\n".join(self.lines).strip()


def slug_of(title: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub("['\u2019]", "", unicodedata.normalize("NFC", title).lower()))
    return "-".join(words)


@lru_cache(maxsize=256)
def read_sheet(path: str, text: str, namespace: str = "") -> Loaded:
    """A section with an error loses its own rules, and no other's."""
    text, problems = without_conflicts(text, path)
    try:
        document = parse(text)
    except MnemeError as error:
        return Loaded((), (Problem(error.message, error.remedy, path, error.line),))
    sections = list(sections_of(document, text))
    opening = [block for block in document.blocks if not sections or block.line < sections[0].line]
    problems += _stray_rules(opening, path)
    parts = [_read_section(section, path, namespace) for section in sections]
    return Loaded(
        tuple(decision for part in parts for decision in part.decisions),
        (*problems, *(problem for part in parts for problem in part.problems)),
        hints=tuple(hint for part in parts for hint in part.hints),
    )


def sections_of(document: Document, text: str) -> Iterator[Section]:
    lines = text.split("\n")
    headings = [block for block in document.blocks if block.level == 2]
    ends = [*(heading.line for heading in headings[1:]), len(lines) + 1]
    for heading, end in zip(headings, ends, strict=False):
        blocks = [block for block in document.blocks if heading.line < block.line < end]
        yield Section(plain(heading.text), heading.line, blocks, lines[heading.line : end - 1])


def _stray_rules(blocks: list[Block], path: str) -> list[Problem]:
    found = read_constraints(blocks, path, in_a_sheet=True)
    if not (found.fences or found.rules):
        return found.problems
    line = found.fences[0].line - 1 if found.fences else found.rules[0].line
    return [Problem("these rules are in no section, so they are not enforced", "Put a `## Heading` above.", path, line)]


def _read_section(section: Section, path: str, namespace: str) -> Loaded:
    if not section.slug:
        return Loaded((), (Problem("this heading has no word to make an id of", "Give it one.", path, section.line),))
    found = read_constraints(section.blocks, path, in_a_sheet=True)
    states = {fence.state for fence in found.fences}
    status, rules, proposed = Status.ACCEPTED, found.rules, found.proposed
    if states and not found.rules and Status.ACCEPTED not in states:
        status = Status.PROPOSED if Status.PROPOSED in states else Status.REJECTED
        rules, proposed = found.proposed if status is Status.PROPOSED else found.rejected, []
    if found.rules and any(_STATUS.match(line) for line in section.lines):
        message = "a section has no status, so its rules are enforced"
        remedy = "Mark its fence `mneme proposed`, or remove the section."
        found.problems.append(Problem(message, remedy, path, section.line, is_error=False))
    source, quotation = _source_in(section)
    prose = _prose_of(section) or quotation
    decision = Decision(
        id=f"{namespace}/{section.slug}" if namespace else section.slug,
        title=section.title,
        status=status,
        path=path,
        rules=() if any(problem.is_error for problem in found.problems) else tuple(rules),
        summary=excerpts.shortened(prose, limits.SUMMARY_CHARS),
        why=excerpts.shortened(prose, limits.WHY_CHARS),
        body=section.body,
        guidance=tuple(found.guidance),
        proposed_rules=tuple(proposed),
        rejected_rules=tuple(found.rejected),
        source=source,
        quotation=quotation,
    )
    return Loaded((decision,), tuple(found.problems), hints=tuple(found.hints))


def _line_at(section: Section, number: int) -> str:
    return section.lines[number - section.line - 1]


def _prose_of(section: Section) -> str:
    texts = [
        block.text
        for block in section.blocks
        if block.kind == "text" and not _QUOTED_LINE.match(_line_at(section, block.line))
    ]
    lines = [line for text in texts for line in text.split("\n") if not _SOURCE.match(line)]
    return plain(" ".join(lines)[: limits.LABEL_CHARS])


def _source_in(section: Section) -> tuple[str, str]:
    """What follows `Source:`, and the section's first quotation."""
    prose = [block for block in section.blocks if block.kind == "text"]
    named = (_SOURCE.match(line) for block in prose for line in block.text.split("\n"))
    source = next((match[1].strip() for match in named if match), "")
    quoted = [block.text for block in prose if _QUOTED_LINE.match(_line_at(section, block.line))]
    return source, plain(quoted[0]) if quoted else ""
