"""Wording that the renderers share."""

import re

from mneme.errors import place
from mneme.model import Finding, Rule

_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MEANINGS = {
    "FORBID_LITERAL": "do not write `{}`",
    "FORBID_PATTERN": "do not write text matching `{}`",
    "REQUIRE_PATTERN": "each file must match `{}`",
    "FORBID_DEPENDENCY": "do not import, declare or install `{}`",
    "FORBID_CALL": "do not call `{}`",
    "FORBID_SYNTAX": "do not write syntax matching `{}`",
    "FORBID_PATH": "do not create or edit files in `{}`",
    "FREEZE_PATH": "do not edit, move or delete committed files in `{}`",
    "FORBID_COMMAND": "do not run `{}`",
    "anti_pattern": "avoid `{}`",
    "constraint": "{}",
}


def one_line(text: str, width: int = 400) -> str:
    """Text that cannot move a cursor or start a line of its own."""
    shown = _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text[:width])
    return shown + "..." * (len(text) > width)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rule_in_words(rule: Rule) -> str:
    text = _MEANINGS.get(rule.kind, rule.kind + " `{}`").format(one_line(" ".join(rule.value.split("\n")), 200))
    text += f" if it matches `{one_line(rule.when)}`" if rule.when else ""
    text += f" in {', '.join(rule.include_paths)}" if rule.include_paths else ""
    return one_line(text + (f" (except {', '.join(rule.exclude_paths)})" if rule.exclude_paths else ""), 600)


def where(finding: Finding) -> str:
    return one_line(place(finding.path, finding.line))


def message(finding: Finding) -> str:
    """A finding in a sentence or two, for annotations."""
    instead = f" Instead: {finding.rule.instead}" if finding.rule.instead else ""
    return f"{finding.decision.title}: {rule_in_words(finding.rule)}.{instead}"
