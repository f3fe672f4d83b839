"""FORBID_CYCLES: an import that closes a circle among files, or among a folder's children."""

from collections.abc import Iterable
from functools import partial

from mneme.languages import table as languages
from mneme.model import Rule, Unevaluated
from mneme.rules.fields import Fields
from mneme.rules.imports import names
from mneme.rules.imports.exemptions import in_words
from mneme.rules.imports.graph import circles, lint, parts, walk
from mneme.rules.imports.graph.change import judged
from mneme.rules.imports.graph.components import components
from mneme.rules.imports.graph.kind import GraphKind
from mneme.rules.imports.graph.parts import Entry, Options, Part
from mneme.rules.kind import Breach
from mneme.rules.working_ahead import Preparation
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree


def _entry(name: str) -> Entry:
    is_file_glob = ("/" in name or "*" in name) and all(map(languages.is_source, globs.alternatives(name)))
    if "**" in name or is_file_glob:
        return Entry(name.removeprefix("./"), is_by_file=True)
    return parts.member(name)._replace(joins_namesakes=False)


class ForbidCycles(GraphKind):
    def read(self, fields: Fields) -> tuple[str, Options]:
        units = names.read(fields, "value")
        return ", ".join(units), parts.read(fields, [_entry(name) for name in units])

    def describe(self, rule: Rule) -> str:
        units = [
            f"the files `{entry.name}`" if entry.is_by_file else f"`{entry.name}`" for entry in rule.options.entries
        ]
        return f"do not close a circle of imports among {in_words(units, 'and')}{parts.describe_options(rule.options)}"

    def in_project(self, rule: Rule, comparison: Comparison) -> Iterable[Breach | Unevaluated]:
        return judged(circles.find, rule, rule.options, comparison)

    def preparation(self, rule: Rule) -> Preparation:
        return partial(walk.prepare, rule, rule.options)

    def concerns(self, rule: Rule, path: str) -> bool:
        return languages.may_be_source(path)

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        graph: dict[Part, list[Part]] = {}
        for start, end in lint.example_routes(rule.options, example, tree):
            graph.setdefault(start, []).append(end)
            graph.setdefault(end, [])
        return len(set(components(graph).values())) < len(graph)


KIND = ForbidCycles()
