"""REQUIRE_LAYERS: an import of a higher layer, or of a sibling in the same one."""

from itertools import groupby

from mneme.model import Rule
from mneme.rules.fields import Fields
from mneme.rules.imports.exemptions import in_words
from mneme.rules.imports.graph import boundaries, parts
from mneme.rules.imports.graph.parts import Entry, Options, Part

_HOW = "List the layers, highest first, with siblings in an inner list: `value: [app.web, [app.a, app.b], app.db]`."


class RequireLayers(boundaries.Boundaries):
    def read(self, fields: Fields) -> tuple[str, Options]:
        written = fields.raw("value")
        if not isinstance(written, list):
            raise fields.error("value", "REQUIRE_LAYERS takes a list, with each [ closed by a ]", _HOW)
        entries: list[Entry] = []
        shown = []
        for rank, layer in enumerate(written):
            siblings = layer if isinstance(layer, list) else [layer]
            if not siblings or not all(isinstance(name, str) and name.strip() for name in siblings):
                raise fields.error("value", f"layer {rank + 1} is not a name or a list of names", _HOW)
            if isinstance(layer, list):
                entries += [parts.member(name.strip(), rank) for name in siblings]
            else:
                entries.append(Entry(layer.strip(), rank))
            shown.append(" | ".join(name.strip() for name in siblings))
        return " > ".join(shown), parts.read(fields, entries)

    def layers(self, rule: Rule) -> tuple[tuple[str, ...], ...]:
        layers = groupby(rule.options.entries, key=lambda entry: entry.rank)
        return tuple(tuple(entry.name for entry in entries) for _, entries in layers)

    def describe(self, rule: Rule) -> str:
        layers = self.layers(rule)
        order = ", then ".join(" beside ".join(f"`{name}`" for name in layer) for layer in layers)
        has_siblings = len(layers) < len(rule.options.entries) or any(entry.is_split for entry in rule.options.entries)
        forbidden = "above or beside it" if has_siblings else "above it"
        options = parts.describe_options(rule.options)
        return f"the layers, highest first, are {order}; do not let a layer import one {forbidden}{options}"

    def advise(self, rule: Rule, home: Part, other: Part) -> str:
        lower = [entry.name for entry in rule.options.entries if entry.rank > home.rank]
        place = "beside" if other.rank == home.rank else "above"
        if not lower:
            remedy = f"Move what is needed into {home.name}, or have the caller pass it in."
            return f"{other.name} is {place} {home.name}, which may import no other layer. {remedy}"
        remedy = "Move what is needed down there, or have the caller pass it in."
        return f"{other.name} is {place} {home.name}, which may import {in_words(lower, 'and')}. {remedy}"


KIND = RequireLayers()
