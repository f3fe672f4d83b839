"""REQUIRE_INDEPENDENCE: an import of one member by another."""

from mneme.languages import table as languages
from mneme.model import Rule
from mneme.rules import names
from mneme.rules.exemptions import in_words
from mneme.rules.fields import Fields
from mneme.rules.graph import boundaries, lint, parts, strictness
from mneme.rules.graph.parts import Options, Part
from mneme.rules.kind import Kind


def _read(fields: Fields) -> tuple[str, Options]:
    members = names.read(fields, "value")
    return ", ".join(members), parts.read(fields, [parts.member(name) for name in members])


def _describe(rule: Rule) -> str:
    members = [f"each `{entry.name}`" if entry.is_split else f"`{entry.name}`" for entry in rule.options.entries]
    options = parts.describe_options(rule.options)
    return f"keep {in_words(members, 'and')} independent: do not let one import another{options}"


def _advise(rule: Rule, home: Part, other: Part) -> str:
    entrances = list(rule.options.exemptions.excepted)
    remedy = "move what both need to a place outside them, or join them in the code that uses both."
    if entrances:
        return f"{home.name} may reach {other.name} only through {in_words(entrances, 'or')}. Use that, or {remedy}"
    return f"{home.name} may not use {other.name}: {remedy}"


KIND = Kind(
    describe=_describe,
    fields=parts.FIELDS,
    read=_read,
    in_text=lambda rule, source: boundaries.direct(rule, source, _advise),
    in_project=lambda rule, comparison: boundaries.indirect(rule, rule.options, comparison, _advise),
    clean_files=boundaries.clean_files,
    ignores_layout=True,
    concerns=lambda _rule, path: languages.may_be_source(path),
    can_read=parts.can_read,
    is_as_strict=strictness.is_as_strict,
    doubts=lint.doubts,
    doubts_in=lint.doubts_in,
    catches=boundaries.catches,
    layers=lambda rule: (tuple(entry.name for entry in rule.options.entries),),
)
