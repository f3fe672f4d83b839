"""The rules under an ADR's Constraints heading."""

import re
import textwrap
from difflib import get_close_matches
from typing import Any, NamedTuple

from mneme.decisions import plain_yaml
from mneme.decisions.document import Block, Document, plain
from mneme.decisions.plain_yaml import Fields
from mneme.errors import MnemeError, did_you_mean
from mneme.model import Problem, Rule
from mneme.rules import DIRECTIVES, kind_named
from mneme.rules import fields as rule_fields
from mneme.rules.building import build_rule

_GUIDANCE_ONLY = "REQUIRE_PATH"
_MARKER = re.compile(r"\A\s*(?:[-*+]|\d+[.)])\s+")
_DIRECTIVE = re.compile(
    r"(\*\*|`|)([A-Za-z]+(?:\\?[_-][A-Za-z]+)+|[A-Z]+(?: [A-Z]+(?=\W*:))?\b)(?:\1\s*(:)|(:)\1|)(.*)"
)


class Constraints(NamedTuple):
    rules: list[Rule]
    guidance: list[str]
    problems: list[Problem]


def read_constraints(document: Document, path: str) -> Constraints:
    found, covered_to = Constraints([], [], []), 0
    for block in document.blocks:
        if block.line <= covered_to or block.kind not in ("item", "text"):
            continue
        first, _, rest = _MARKER.sub("", block.text).partition("\n")
        directive = _DIRECTIVE.match(first)
        kind = re.sub(r"\\?[-_ ]", "_", directive[2]).upper() if directive else ""
        is_constraint = "constraints" in block.headings
        if directive and is_constraint and block.kind == "item" and _is_meant_as_rule(kind, directive):
            covered_to = block.line + block.text.rstrip().count("\n")
            try:
                _add(found, kind, directive, rest, block, path)
            except MnemeError as error:
                found.problems.append(Problem(error.message, error.remedy, path, error.line or block.line))
        elif directive and kind in DIRECTIVES and (directive[3] or directive[4]):
            covered_to = block.line
            remedy = "Make it a bullet under a `## Constraints` heading, or put an example in a code fence."
            found.problems.append(Problem(f"this {kind} is not enforced", remedy, path, block.line, is_error=False))
        elif is_constraint and block.kind == "text":
            found.guidance.append(plain(block.text))
    return found


def _is_meant_as_rule(kind: str, directive: re.Match[str]) -> bool:
    """Tell a rule, however misspelt, from prose such as `NOTE: ...` or `Read-only: ...`."""
    has_colon, shouted = bool(directive[3] or directive[4]), directive[2].isupper()
    if kind in (*DIRECTIVES, _GUIDANCE_ONLY):
        return has_colon or (shouted and not directive[1])
    looks_like = re.match(r"(FORBID|REQUIRE|FREEZE|BAN|DENY|DISALLOW)_|FORBID$", kind) and shouted
    return has_colon and bool(looks_like or get_close_matches(kind, DIRECTIVES, cutoff=0.8 - 0.15 * shouted))


def _add(found: Constraints, kind: str, directive: re.Match[str], below: str, block: Block, path: str) -> None:
    if kind not in (*DIRECTIVES, _GUIDANCE_ONLY):
        raise MnemeError(f"{directive[2]} is not a kind of rule", did_you_mean(kind, DIRECTIVES))
    if not (directive[3] or directive[4]):
        raise MnemeError(f"{kind} has no colon after it", f"Write `- {kind}: value`.")
    short = re.sub(r"(?<=\S)\s+<!--.*-->$", "", directive[5].strip())
    if kind == _GUIDANCE_ONLY:
        found.guidance.append(f"{kind} {short}")
        return
    fields: Any = Fields()
    if re.match(r"\{\s*value:", short):
        fields, short = plain_yaml.load(f"{short}\n{below}", block.line), ""
    elif not short or re.match(r"\s*[a-z_]+:", below):  # Other lines under a short rule are prose.
        # Markdown counts a line that follows with no gap as part of the bullet, though it is not indented.
        below = re.split(r"(?m)^(?![a-z_]+:|- |#)(?=\S)", below, maxsplit=1)[0]
        indented = re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(4), below)
        fields = plain_yaml.load(textwrap.dedent(re.sub(r"(?m)^\s*<!--.*-->$", "", indented)) + "\n", block.line + 1)
    if not isinstance(fields, Fields):
        raise MnemeError(f"the lines under {kind} are not fields", "Indent lines such as `value: text` under it.")
    if short and "value" in fields:
        raise MnemeError(f"{kind} has two values", "Keep the one after the colon, or the `value` field.")
    if short:
        quoted = re.fullmatch(r"`([^`]+)`|`` ?(.+?) ?``", short)
        fields["value"] = quoted[1] or quoted[2] if quoted else short
    rule = build_rule(kind, rule_fields.Fields(fields, fields.lines), block.line)
    found.rules.append(rule._replace(instead=plain(rule.instead)))
    for doubt in kind_named(kind).doubts(rule):
        found.problems.append(Problem(doubt.message, doubt.remedy, path, block.line, is_error=False))
