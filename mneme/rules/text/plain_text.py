"""What the kinds that match plain text have in common."""

from collections.abc import Iterable
from typing import NamedTuple

from mneme.languages.comments import in_comment
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.kind import Hit, TextKind
from mneme.workspace import globs
from mneme.workspace.instructions import is_instruction_file


class AnyText(TextKind):
    """A kind that reads any text, in whatever language."""

    def concerns(self, rule: Rule, path: str) -> bool:
        """A file of instructions states the bans, so it is left alone unless a glob in the scope names such files."""
        if not is_instruction_file(path):
            return True
        choices = (choice for glob in rule.include_paths for choice in globs.alternatives(glob))
        return any(is_instruction_file(choice) and globs.matches(choice, path) for choice in choices)


FIELDS = ("ignore_comments",)


class Options(NamedTuple):
    ignore_comments: bool = False


def read(fields: Fields) -> tuple[str, Options]:
    return fields.text("value"), Options(fields.flag("ignore_comments"))


def counted_hits(rule: Rule, source: Source, hits: Iterable[Hit]) -> list[Hit]:
    options: Options = rule.options
    if not options.ignore_comments:
        return list(hits)
    return [hit for hit in hits if not in_comment(source, hit.start or 0)]


def is_as_strict(new: Rule, old: Rule) -> bool:
    return new.value == old.value and new.options in (Options(), old.options)
