"""FORBID_CYCLES: an import that closes a circle among files, or among a folder's children."""

from mneme.languages import table as languages
from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.imports import names
from mneme.rules.imports.exemptions import in_words
from mneme.rules.imports.graph import circles, lint, parts, strictness
from mneme.rules.imports.graph.change import judged
from mneme.rules.imports.graph.components import components
from mneme.rules.imports.graph.parts import Entry, Options, Part
from mneme.rules.kind import Kind
from mneme.workspace import globs
from mneme.workspace.tree import Tree


def _entry(name: str) -> Entry:
    is_file_glob = ("/" in name or "*" in name) and all(map(languages.is_source, globs.alternatives(name)))
    if "**" in name or is_file_glob:
        return Entry(name.removeprefix("./"), is_by_file=True)
    return parts.member(name)._replace(joins_namesakes=False)


def _read(fields: Fields) -> tuple[str, Options]:
    units = names.read(fields, "value")
    return ", ".join(units), parts.read(fields, [_entry(name) for name in units])


def _describe(rule: Rule) -> str:
    units = [f"the files `{entry.name}`" if entry.is_by_file else f"`{entry.name}`" for entry in rule.options.entries]
    return f"do not close a circle of imports among {in_words(units, 'and')}{parts.describe_options(rule.options)}"


def _catches(rule: Rule, example: str, tree: Tree) -> bool:
    graph: dict[Part, list[Part]] = {}
    for start, end in lint.example_routes(rule.options, example, tree):
        graph.setdefault(start, []).append(end)
        graph.setdefault(end, [])
    return len(set(components(graph).values())) < len(graph)


KIND = Kind(
    describe=_describe,
    fields=parts.FIELDS,
    read=_read,
    in_project=lambda rule, comparison: judged(circles.find, rule, rule.options, comparison),
    concerns=lambda _rule, path: languages.may_be_source(path),
    can_read=parts.can_read,
    is_as_strict=strictness.is_as_strict,
    doubts=lint.doubts,
    doubts_in=lint.doubts_in,
    catches=_catches,
)
