"""Wording that the renderers share."""

import re

from mneme.errors import place
from mneme.model import Finding, Rule

_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str, width: int = 400) -> str:
    """Text that cannot move a cursor or start a line of its own."""
    shown = _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text[:width])
    return shown + "..." if len(text) > width else shown


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rule_in_words(rule: Rule) -> str:
    from mneme.rules import kind_named  # `mneme --help` needs this module, but no rule.

    text = " ".join(kind_named(rule.kind).describe(rule).split("\n"))
    text += f" in {', '.join(rule.include_paths)}" if rule.include_paths else ""
    return one_line(text + (f" (except {', '.join(rule.exclude_paths)})" if rule.exclude_paths else ""), 600)


def where(finding: Finding) -> str:
    return one_line(place(finding.path, finding.line))


def message(finding: Finding) -> str:
    """A finding in a sentence or two, for annotations."""
    instead = f" Instead: {finding.rule.instead}" if finding.rule.instead else ""
    return f"{finding.decision.title}: {rule_in_words(finding.rule)}.{instead}"
