"""REQUIRE_READ: a write in scope, or with `before` a command, by an agent that has not read a file."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.files import placeholders
from mneme.rules.imports.exemptions import in_words
from mneme.rules.kind import Doubt, GuideKind, OwnExamples
from mneme.rules.work import due
from mneme.rules.work.command_lines import commands_in
from mneme.workspace import globs
from mneme.workspace.tree import Tree


class Options(NamedTuple):
    guides: tuple[str, ...]


class RequireRead(GuideKind, OwnExamples):
    fields = ("before",)

    def read(self, fields: Fields) -> tuple[str, Options]:
        guides = tuple(guide.strip().removeprefix("./") for guide in fields.texts("value"))
        for guide in guides:
            placeholders.check_names(fields, "value", guide)
            if "*" in guide or guide.startswith(("/", "~", "../")) or "\\" in guide:
                remedy = "Name each file by its path from the root, as in [docs/ui.md, docs/style.md]."
                raise fields.error("value", f"{guide!r} is not one file of the project", remedy)
        return ", ".join(guides), Options(guides)

    def describe(self, rule: Rule) -> str:
        guides = in_words([f"`{guide}`" for guide in rule.options.guides], "and") + placeholders.explained(rule.value)
        if not rule.before:
            return f"read {guides} before you change a file"
        condition = " if you have changed a file" if rule.is_scoped else ""
        return f"{due.described(rule, '')}, read {guides}{condition}"

    def guides_for(self, rule: Rule, path: str, tree: Tree) -> list[str]:
        named = (posixpath.normpath(placeholders.filled(guide, path)) for guide in rule.options.guides)
        return [guide for guide in named if guide != path and tree.shared_text(guide) is not None]

    def guarded_names(self, rule: Rule, tree: Tree) -> list[str]:
        return [guide for guide in rule.options.guides if not placeholders.are_in(guide)]

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        return set(new.options.guides) >= set(old.options.guides)

    def doubts_in(self, rule: Rule, tree: Tree) -> Iterator[Doubt]:
        for guide in rule.options.guides:
            if not placeholders.are_in(guide) and tree.shared_text(guide) is None:
                remedy = "Name a text file that git does not ignore, from the root. For a skill, name its SKILL.md."
                yield Doubt(f"there is no file {guide} to read, so nothing is owed", remedy)

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        """An example is the path of a file that is written, or with `before` a command, with nothing read."""
        if rule.before:
            return any(due.is_due_at(rule, command) for command in commands_in(example))
        return globs.in_scope(rule, example) and example not in rule.options.guides


KIND = RequireRead()
