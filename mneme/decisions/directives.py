"""The rules under an ADR's Constraints heading."""

import re
import textwrap
from difflib import get_close_matches
from typing import Any, NamedTuple

from mneme.decisions import plain_yaml
from mneme.decisions.document import Block, Document, plain
from mneme.decisions.plain_yaml import Fields
from mneme.errors import MnemeError, did_you_mean
from mneme.model import Problem, Rule, Verdict
from mneme.rules import DIRECTIVES, KINDS
from mneme.workspace import globs

_GUIDANCE_ONLY = "REQUIRE_PATH"
_COMMON_FIELDS = ("value", "include_paths", "exclude_paths", "severity", "instead", "examples")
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
    found.rules.append(rule := build_rule(kind, fields, block.line))
    if remedy := KINDS[kind].doubt(rule):
        found.problems.append(Problem(f"{kind} {rule.value} matches nothing", remedy, path, block.line, is_error=False))


def build_rule(kind: str, written: Fields, line: int | None) -> Rule:
    allowed = (*_COMMON_FIELDS, *KINDS[kind].fields)
    fields: dict[str, Any] = {}
    for name, value in written.items():
        try:
            if name.lower() not in allowed:
                raise MnemeError(f"{kind} has no field {name!r}", did_you_mean(name, allowed))
            fields |= _field(name.lower(), value)
        except MnemeError as error:
            error.line = written.lines.get(name)
            raise
    if not fields.get("value", "").strip():
        raise MnemeError(f"{kind} has no value", "Put one after the colon. In the long form, quote one that holds #.")
    rule = Rule(kind, line=line, **fields)
    KINDS[kind].validate(rule)
    return rule


def _field(name: str, value: Any) -> dict[str, Any]:
    """One field as written, as fields of `Rule`."""
    match name:
        case "include_paths" | "exclude_paths":
            if not (paths := _texts(name, value)) and name == "include_paths":
                raise MnemeError("include_paths is empty", "List a glob, or leave it out to cover every file.")
            for glob in paths:
                globs.validate(glob)
            return {name: paths}
        case "severity":
            return {name: Verdict(_choice(name, value, ("fail", "warn")).upper())}
        case "ignore_comments":
            return {name: _choice(name, value, ("true", "false", "yes", "no")) in ("true", "yes")}
        case "type_imports":
            return {"allow_type_imports": _choice(name, value, ("allow", "forbid")) == "allow"}
        case "examples":
            if not isinstance(value, dict):
                raise MnemeError("examples is not a mapping", "Write `examples: {bad: [...], good: [...]}`.")
            return {f"{_choice(name, k, ('bad', 'good'))}_examples": _texts(k, v) for k, v in value.items()}
    if not isinstance(value, str):
        raise MnemeError(f"{name} is not one piece of text", "Put it in quotes. Each rule takes one value.")
    return {name: value.lower() if name == "language" else plain(value) if name == "instead" else value.rstrip("\n")}


def _texts(name: str, value: Any) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value] if value else []
    if not all(isinstance(item, str) for item in values):
        raise MnemeError(f"{name} is not a list of texts", "Put quotes round each entry.")
    return tuple(values)


def _choice(name: str, value: Any, choices: tuple[str, ...]) -> str:
    if str(value).lower() not in choices:
        raise MnemeError(f"{name} cannot be {value!r}", did_you_mean(str(value), choices))
    return str(value).lower()
