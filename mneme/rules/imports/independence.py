"""REQUIRE_INDEPENDENCE: an import of one member by another."""

from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.imports import names
from mneme.rules.imports.exemptions import in_words
from mneme.rules.imports.graph import boundaries, parts
from mneme.rules.imports.graph.parts import Options, Part


class RequireIndependence(boundaries.Boundaries):
    def read(self, fields: Fields) -> tuple[str, Options]:
        members = names.read(fields, "value")
        return ", ".join(members), parts.read(fields, [parts.member(name) for name in members])

    def describe(self, rule: Rule) -> str:
        members = [f"each `{entry.name}`" if entry.is_split else f"`{entry.name}`" for entry in rule.options.entries]
        options = parts.describe_options(rule.options)
        return f"keep {in_words(members, 'and')} independent: do not let one import another{options}"

    def advise(self, rule: Rule, home: Part, other: Part) -> str:
        entrances = list(rule.options.exemptions.excepted)
        remedy = "move what both need to a place outside them, or join them in the code that uses both."
        if entrances:
            return f"{home.name} may reach {other.name} only through {in_words(entrances, 'or')}. Use that, or {remedy}"
        return f"{home.name} may not use {other.name}: {remedy}"

    def layers(self, rule: Rule) -> tuple[tuple[str, ...], ...]:
        return (tuple(entry.name for entry in rule.options.entries),)


KIND = RequireIndependence()
