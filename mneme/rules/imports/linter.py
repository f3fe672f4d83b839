"""FOLLOW_LINTER: a linter's bans, as its settings give them in the tree that is judged."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mneme.errors import MnemeError, did_you_mean, place
from mneme.languages.source import Source
from mneme.linters import LINTERS
from mneme.model import Rule, Severity
from mneme.rules import kind_named
from mneme.rules.building import build_rule
from mneme.rules.fields import Fields
from mneme.rules.kind import Doubt, Hit, TextKind
from mneme.workspace.tree import Tree

if TYPE_CHECKING:
    from mneme.linters.bans import Ban, Restriction, Scope, Unfollowed

_OTHER_NAMES = {
    "importlinter": "import-linter",
    "lint-imports": "import-linter",
    "depcruise": "dependency-cruiser",
    "golangci-lint": "golangci",
    "biomejs": "biome",
}


class Restricted(NamedTuple):
    """The options of a rule that holds one ban which goes by spelling."""

    restriction: "Restriction"
    scope: "Scope"


class Broken(NamedTuple):
    """The options of the rule in a finding, which say which ban that is about."""

    demand: str
    place: str


class Followed(NamedTuple):
    """One of a linter's bans, and the rule that holds it."""

    ban: "Ban"
    rule: Rule

    @property
    def demand(self) -> str:
        return kind_named(self.rule.kind).describe(self.rule)

    def as_shown(self, following: Rule) -> Rule:
        broken = Broken(self.demand, place(self.ban.path, self.ban.line))
        return following._replace(options=broken, severity=self.rule.severity, instead=self.rule.instead)


def followed(rule: Rule, tree: Tree, near: list[str] | None = None) -> tuple[list[Followed], list["Unfollowed"]]:
    """What a FOLLOW_LINTER rule stands for in a tree, or with `near` in those files of it."""
    from mneme.linters import reading
    from mneme.linters.bans import Unfollowed

    bans, unfollowed = reading.read(rule.value, tree, near)
    found = []
    for ban in bans:
        try:
            found.append(Followed(ban, _holding(ban, rule)))
        except MnemeError as error:
            unfollowed.append(Unfollowed(ban.path, ban.line, error.message))
    return [each for each in found if each.ban.scope.include], unfollowed


def _holding(ban: "Ban", following: Rule) -> Rule:
    from mneme.linters.bans import Written

    if isinstance(ban.what, Written):
        rule = build_rule(ban.what.kind, Fields({name: value for name, value in ban.what.fields.items() if value}))
    else:
        rule = Rule(following.kind, following.value, Restricted(ban.what, ban.scope))
    rule = rule._replace(
        include_paths=ban.scope.include,
        exclude_paths=ban.scope.exclude,
        severity=Severity.NOTE if ban.is_warning else following.severity,
        instead=" ".join(ban.message.split()) or following.instead,
        line=following.line,
    )
    for doubt in kind_named(rule.kind).doubts(rule):
        raise MnemeError(doubt.message)
    return rule


def _scopes(tree: Tree, rule: Rule) -> set["Scope"]:
    return {each.ban.scope for each in followed(rule, tree)[0]}


class FollowLinter(TextKind):
    """As it is written, it finds nothing: the checker first puts the rules of `followed` in its place."""

    def read(self, fields: Fields) -> tuple[str, None]:
        written = fields.text("value").strip().lower().replace("_", "-")
        name = _OTHER_NAMES.get(written, written)
        if name not in LINTERS:
            raise fields.error("value", f"mneme cannot follow the linter {written!r}", did_you_mean(name, LINTERS))
        return name, None

    def describe(self, rule: Rule) -> str:
        if isinstance(rule.options, Restricted):
            return rule.options.restriction.describe()
        if isinstance(rule.options, Broken):
            return f"{rule.options.demand}, as {rule.options.place} says"
        return f"do not add what the settings of {LINTERS[rule.value].title} ban"

    def concerns(self, rule: Rule, path: str) -> bool:
        is_in_scope = not isinstance(rule.options, Restricted) or rule.options.scope.has(path)
        return path.endswith(LINTERS[rule.value].suffixes) and is_in_scope

    def bears_on(self, rule: Rule, tree: Tree, path: str) -> bool:
        return any(scope.has(path) for scope in tree.derive(_scopes, rule))

    def in_text(self, rule: Rule, source: Source) -> Iterator[Hit]:
        if isinstance(rule.options, Restricted):
            for use in rule.options.restriction.uses_in(source):
                yield Hit(use.name, use.start, use.end, is_import=use.is_import)

    def is_as_strict(self, new: Rule, old: Rule) -> bool:
        if isinstance(new.options, Restricted) and isinstance(old.options, Restricted):
            return new.options.restriction.covers(old.options.restriction)
        return super().is_as_strict(new, old)

    def doubts_in(self, rule: Rule, tree: Tree) -> Iterator[Doubt]:
        title = LINTERS[rule.value].title
        found, unfollowed = followed(rule, tree)
        for entry in unfollowed:
            yield Doubt(f"not followed: {entry}", f"Only {title} itself checks that.")
        if not found:
            remedy = "Write the bans as plain values there, or as rules here." if unfollowed else "Remove the rule."
            yield Doubt(f"no ban was found in the settings of {title}, so nothing is enforced", remedy)


KIND = FollowLinter()
