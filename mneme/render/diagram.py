"""A rule's layers as a Mermaid flowchart, with the imports that break it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from mneme.model import Finding, Rule
from mneme.render.phrases import counted
from mneme.rules import kind_named
from mneme.rules.imports import names
from mneme.rules.imports.graph.boundaries import Boundaries
from mneme.workspace.tree import Tree

Layers = Sequence[Sequence[str]]


def mermaid(rule: Rule, findings: Sequence[Finding], tree: Tree) -> str:
    """The diagram, or "" for a rule that has no layers. `findings` are the rule's own."""
    kind = kind_named(rule.kind)
    if not isinstance(kind, Boundaries):
        return ""
    layers = kind.layers(rule)
    offending = Counter((_importer(layers, finding, tree), finding.key) for finding in findings)
    named = [name for layer in layers for name in layer]
    if offending and len(layers) == 1:  # The members that meet stand in for their wildcard.
        named = [name for name in named if not _has_wildcard(name)]
    nodes = dict.fromkeys([*named, *(end for edge in offending for end in edge)])
    ids = {name: f"n{number}" for number, name in enumerate(nodes)}
    allowed = [edge for upper, lower in pairwise(layers) for edge in product(upper, lower)]
    lines = [f'{ids[name]}["{_label(name)}"]' for name in nodes]
    lines += [f"{ids[upper]} --> {ids[lower]}" for upper, lower in allowed]
    lines += _offending_edges(offending, ids, first_number=len(allowed))
    return "\n  ".join(["flowchart TD", *lines])


def _offending_edges(offending: Counter[tuple[str, str]], ids: dict[str, str], first_number: int) -> Iterator[str]:
    for (importer, imported), number in offending.items():
        yield f'{ids[importer]} -.->|"{counted(number, "offending import")}"| {ids[imported]}'
    if offending:
        numbers = ",".join(str(first_number + offset) for offset in range(len(offending)))
        yield f"linkStyle {numbers} stroke:red,stroke-width:2px"


def _importer(layers: Layers, finding: Finding, tree: Tree) -> str:
    """The layer that a finding starts in. Where a wildcard stands for siblings, it is the sibling."""
    path = finding.chain[0] if finding.chain else finding.path
    candidates = {}
    for layer in layers:
        are_siblings = len(layer) > 1 or len(layers) == 1
        for name in layer:
            matched = names.match_file(name, tree, path)
            if matched and are_siblings and _has_wildcard(name):
                # A sibling that is a file goes by its name with no suffix.
                candidates[matched] = re.sub(r"(?<=[^/])\.[^/]*$", "", path) if matched == path else matched
            elif matched:
                candidates[matched] = name
    return candidates[max(candidates, key=len)] if candidates else path


def _has_wildcard(name: str) -> bool:
    return re.search(r"[*{]", names.plain(name)) is not None


def _label(name: str) -> str:
    """Mermaid reads Markdown and HTML in a label, so other characters go as entity codes."""
    return re.sub(r"[^\w ./@,-]|(?<![^\W_])_", lambda character: f"#{ord(character[0])};", name)
