"""An ADR's Constraints section: its rules, its guidance, and whatever only looks like a rule."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from mneme.decisions import markup
from mneme.decisions.syntax import directives
from mneme.decisions.syntax.directives import GUIDANCE_ONLY, Directive
from mneme.decisions.syntax.document import Block, plain
from mneme.errors import MnemeError
from mneme.model import Problem, Rule, Status
from mneme.rules import DIRECTIVES, kind_named

_ANY_KIND = "|".join(name.replace("_", r"(?:\\?_|[- ])?") for name in DIRECTIVES)
_KINDS_BY_LETTERS = {name.replace("_", ""): name for name in DIRECTIVES}
_STARTS_WITH_A_KIND = re.compile(rf"(?im)^(?:[\W_]|\[x\]|rule\b)*+({_ANY_KIND})[*_` ]*[:\uff1a=\t]")
_NAMES_A_KIND = re.compile(rf"(?<![A-Z])({_ANY_KIND})(?![A-Z])")
_INVENTED_KIND = re.compile(
    r"\W*((?:ALLOW|ALWAYS|AVOID|BLOCK|DO_NOT|DONT|ENFORCE|ENSURE|LOCK|MUST|NEVER|NO|ONLY|PREFER|PROHIBIT|PROTECT"
    r"|RESTRICT|USE|FORBID|REQUIRE|FREEZE|BAN|DENY|DISALLOW)\\?_[A-Z_]+)\b(?:[*`]*:| (?![a-z]+ [a-z]))"
)
_INVENTED_IN_LOWER_CASE = re.compile(r"(?i)\W*((?:forbid|require|freeze|disallow)_\w+)[*`]*:")
_RULE_AS_A_BULLET = re.compile(rf"(?m)^\s*[-*] +`?({'|'.join(DIRECTIVES)}):")
_CODE_AND_PROSE = re.compile(r"`[^`]+`(\.$|,? )")
# Prettier and mdformat escape or respell these outside a code span, and flatten indentation.
_FORMATTERS_REWRITE = re.compile(r"[*\\<]|(?<![^\W_])_|_(?![^\W_])|\S  +\S")
_WHERE_RULES_GO = "Put it in a ```mneme fence{}, as `- KIND: value`."


class Constraints(NamedTuple):
    rules: list[Rule]
    proposed: list[Rule]
    rejected: list[Rule]
    fences: list[Block]
    guidance: list[str]
    problems: list[Problem]
    hints: list[Problem]  # Warnings that only `lint` gives.


def read_constraints(blocks: Sequence[Block], path: str, in_a_sheet: bool = False) -> Constraints:
    """In a section of a rule sheet, rules need no heading of their own."""
    reader = _Reader(path, in_a_sheet)
    for block in blocks:
        reader.read(block)
    if not reader.found.rules:
        reader.read_strays(blocks)
    return reader.found


class _Reader:
    def __init__(self, path: str, in_a_sheet: bool) -> None:
        self.found = Constraints([], [], [], [], [], [], [])
        self._path, self._in_a_sheet = path, in_a_sheet
        self._where_rules_go = _WHERE_RULES_GO.format("" if in_a_sheet else " under `## Constraints`")
        self._read_up_to = 0  # The last line of the latest rule. The blocks within it are its fields.

    def read(self, block: Block) -> None:
        if block.line <= self._read_up_to:
            return
        is_constraint = "constraints" in block.headings
        may_be_a_rule = is_constraint or self._in_a_sheet
        if block.kind == "rules" and may_be_a_rule:
            self._read_fence(block)
        elif block.kind == "rules":
            remedy = "Move it under a `## Constraints` heading. Give an example another language, such as markdown."
            self._warn("this mneme fence is not enforced", remedy, block.line - 1)
        elif block.kind == "misnamed rules":
            meant = "mneme proposed" if " " in block.text else "mneme"
            self._warn(f"a fence marked {block.text} is not enforced", f"Did you mean {meant}?", block.line)
        elif block.kind == "item" and may_be_a_rule:
            self._read_bullet(block)
        elif block.kind in ("heading", "text", "row"):
            self._read_prose(block, is_constraint)

    def read_strays(self, blocks: Sequence[Block]) -> None:
        """Beside real rules, one in a block of code is an example. With none, it was most likely meant."""
        for block in blocks:
            if block.kind == "stray" and (found := _RULE_AS_A_BULLET.search(block.text)):
                message = f"the {found[1]} in this block of code, HTML or unclosed comment is not enforced"
                self._hint(message, f"{self._where_rules_go} Mark an example's fence as markdown.", block.line)

    def _read_fence(self, fence: Block) -> None:
        self.found.fences.append(fence)
        if fence.state is Status.ACCEPTED:
            for line, text in _rules_in_fence(fence):
                self._add(partial(directives.read_rule, text, line), line)
            return
        rules = self.found.proposed if fence.state is Status.PROPOSED else self.found.rejected
        for line, text in _rules_in_fence(fence):
            try:
                rules.append(directives.read_rule(text, line))
            except MnemeError as error:  # It is not in force, so it takes nothing from the rules that are.
                if fence.state is Status.PROPOSED:
                    self._warn(f"a proposed rule does not load: {error.message}", error.remedy, error.line or line)

    def _read_bullet(self, block: Block) -> None:
        directive = Directive.of(block.text)
        if directive is None or not directive.is_meant_as_rule:
            return  # Its text comes next, as a block of its own.
        self._read_up_to = block.line + block.text.rstrip().count("\n")
        if directive.kind == GUIDANCE_ONLY and directive.has_colon:
            self.found.guidance.append(f"{GUIDANCE_ONLY} {directive.value}")
            self._hint(f"{GUIDANCE_ONLY} is only guidance", "Nothing enforces it. Reword it as prose.", block.line)
            return
        self._add(partial(directives.build, directive, block.line, may_have_prose=True), block.line)
        if _CODE_AND_PROSE.match(directive.value):
            message = f"the value of this {directive.kind} is all of {directive.value[:60]!r}"
            self._hint(message, "Leave only the value after the colon, and put prose on a line below.", block.line)
        if markup.is_markdown(self._path) and _is_fragile(block.text, directive):
            message = f"a Markdown formatter would rewrite this {directive.kind}"
            self._hint(message, "Put it in a ```mneme fence, which formatters leave alone.", block.line)

    def _read_prose(self, block: Block, is_constraint: bool) -> None:
        named = _STARTS_WITH_A_KIND.search(block.text)
        if named and not is_constraint and " " in named[1] and not named[1].isupper():
            named = None  # "Require change: ..." is English.
        if is_constraint:
            named = named or _NAMES_A_KIND.search(block.text)
        invented = _INVENTED_KIND.match(block.text) or _INVENTED_IN_LOWER_CASE.match(block.text)
        if named:
            kind = _KINDS_BY_LETTERS[re.sub(r"[\W_]", "", named[1]).upper()]
            remedy = f"{self._where_rules_go} An example goes in any other fence."
            self._warn(f"this {kind} is not enforced", remedy, block.line)
        elif invented and is_constraint:
            message = f"{invented[1]} is not a kind of rule, so this is only guidance"
            self._warn(message, directives.suggestion(invented[1]), block.line)
        if is_constraint and block.kind == "text":
            self.found.guidance.append(plain(block.text))

    def _add(self, build: Callable[[], Rule], line: int) -> None:
        try:
            rule = build()
        except MnemeError as error:
            self.found.problems.append(Problem(error.message, error.remedy, self._path, error.line or line))
            return
        self.found.rules.append(rule)
        for doubt in kind_named(rule.kind).doubts(rule):
            self._warn(doubt.message, doubt.remedy, line)

    def _warn(self, message: str, remedy: str, line: int) -> None:
        self.found.problems.append(Problem(message, remedy, self._path, line, is_error=False))

    def _hint(self, message: str, remedy: str, line: int) -> None:
        self.found.hints.append(Problem(message, remedy, self._path, line, is_error=False))


def _rules_in_fence(block: Block) -> Iterator[tuple[int, str]]:
    """Each rule's first line and its text. A rule starts at the margin, and its fields are indented."""
    uncommented = re.sub(r"(?m)^#.*", "", block.text)
    lines = textwrap.dedent(uncommented).split("\n")
    starts = [number for number, line in enumerate(lines) if line[:1].strip() and not line.startswith("#")]
    first_filled = next((number for number, line in enumerate(lines) if line.strip()[:1] not in ("", "#")), None)
    if first_filled is not None and first_filled not in starts:
        starts.insert(0, first_filled)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield block.line + start, "\n".join(lines[start:end])


def _is_fragile(bullet: str, directive: Directive) -> bool:
    has_fields = re.match(r"\s*[a-z_]+:", directive.below) is not None
    fields = [line.expandtabs(4) for line in directive.below.split("\n") if has_fields and line.strip()]
    indents = {len(line) - len(line.lstrip()) for line in fields}
    if len(indents) > 1 or any(line.lstrip().startswith("- ") for line in fields):
        return True
    is_whole_in_code = re.match(r"\W*`[^`]+:[^`]+`", bullet) is not None
    texts = fields if is_whole_in_code else [directive.value, *fields]
    return any(_FORMATTERS_REWRITE.search(re.sub(r"(`+).+?\1", "x", text)) for text in texts)
