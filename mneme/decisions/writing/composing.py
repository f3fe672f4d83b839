"""Rules as they are written into a file."""

import re
import textwrap
from collections.abc import Sequence

from mneme.decisions.markup.blocks import RULES_LANGUAGE
from mneme.model import Status


def as_bullet(rule: str) -> str:
    """A rule's text with one marker, and its fields indented under it."""
    first, _, below = rule.strip().removeprefix("- ").partition("\n")
    return f"- {first}\n{textwrap.indent(textwrap.dedent(below), '    ')}".rstrip()


def fence(rules: Sequence[str], status: Status = Status.ACCEPTED) -> str:
    bullets = "\n".join(map(as_bullet, rules))
    marks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", bullets))])
    language = RULES_LANGUAGE if status is Status.ACCEPTED else f"{RULES_LANGUAGE} {status}"
    return f"{marks}{language}\n{bullets}\n{marks}"


def as_loaded(text: str) -> str:
    """A file's text as the readers are given it."""
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
