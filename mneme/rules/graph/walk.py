"""A tree's import graph as one rule sees it: with parts, and without the imports that the rule lets through."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from mneme.index.cache import Node, ResolvedImport
from mneme.index.graph import graph_of
from mneme.languages import table as languages
from mneme.languages.reader import Origin, Target
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.graph.parts import Part, Partition
from mneme.rules.kind import Hit
from mneme.workspace import globs
from mneme.workspace.tree import Tree


class Step(NamedTuple):
    """One import of one thing."""

    importer: str
    found: ResolvedImport
    target: Target
    end: str  # The file that is imported, or the name of what is no file.
    part: Part | None  # The part that the end is in.

    def hit(self, key: str, advice: str) -> Hit:
        found = self.found
        weight = len(found.local_names) or 1
        return Hit(key, found.start, found.end, weight, True, self.target.path, found.local_names, advice=advice)


Route = tuple[Step, ...]  # Imports that follow one another, through files that are in no part.


def files_along(route: Route) -> tuple[str, ...]:
    return (route[0].importer, *(step.end for step in route))


class Walk:
    """Get it with `tree.derive(Walk, rule, partition)`. It reads no more of the graph than it is asked about."""

    def __init__(self, tree: Tree, rule: Rule, partition: Partition) -> None:
        self.tree, self.rule, self.partition = tree, rule, partition
        self.graph = graph_of(tree)
        self._parts: dict[str, Part | None] = {}
        self._steps: dict[str, tuple[Node, list[Step]]] = {}
        self._first_steps: dict[str, dict[str, Step]] = {}
        self._onward: dict[str, dict[str, Route]] = {}
        self._nearest: dict[str, dict[Part, Route]] = {}

    def part_of(self, path: str) -> Part | None:
        if path not in self._parts:
            self._parts[path] = self.partition.of_file(self.tree, path)
        return self._parts[path]

    def home_of(self, path: str) -> Part | None:
        """The part of a file whose own imports the rule judges."""
        return self.part_of(path) if globs.in_scope(self.rule, path) else None

    @cached_property
    def homes(self) -> dict[Part, list[str]]:
        """Every such file, by its part."""
        homes: dict[Part, list[str]] = {}
        for path in sorted(filter(languages.may_be_source, self.tree.paths())):
            if home := self.home_of(path):
                homes.setdefault(home, []).append(path)
        return homes

    def steps(self, path: str, node: Node | None = None) -> list[Step]:
        """A file's imports, in order. Give the node for another text than the tree has."""
        node = node or self.graph.node(path)
        known = self._steps.get(path)
        if known is None or known[0] is not node:
            known = self._steps[path] = node, list(self._find_steps(path, node))
        return known[1]

    def _find_steps(self, path: str, node: Node) -> Iterator[Step]:
        for found, target in self._counted(path, node):
            if part := self.partition.of_target(target):
                yield Step(path, found, target, target.path or part.name, part)
                continue
            for file in target.files:
                if file != path:
                    yield Step(path, found, target, file, self.part_of(file))

    def _counted(self, path: str, node: Node) -> Iterator[tuple[ResolvedImport, Target]]:
        allowed = self.partition.exemptions
        names_any = allowed.excepted or allowed.ignored
        allows_a_form = allowed.allow_type_imports or allowed.allow_lazy_imports
        for found in node.imports:
            if allows_a_form and allowed.allow_form(found.form, path):
                continue
            for target in found.targets:
                if not (names_any and (allowed.allow_target(target) or allowed.ignore_edge(self.tree, path, target))):
                    yield found, target

    def gap_in(self, source: Source) -> str:
        """Why some of a file's imports cannot be followed, or ""."""
        node = self.graph.node_of(source)
        if node.gap or not any(target.origin is Origin.UNRESOLVED for each in node.imports for target in each.targets):
            return node.gap
        for found, target in self._counted(source.path, node):
            if target.origin is Origin.UNRESOLVED and not found.mention and not self.partition.of_target(target):
                return f"the import on line {source.line_of(found.start)} looks internal, but resolves to no file"
        return ""

    def first_steps(self, path: str) -> dict[str, Step]:
        """A file's first import of each thing."""
        if path not in self._first_steps:
            first: dict[str, Step] = {}
            for step in self.steps(path):
                first.setdefault(step.end, step)
            self._first_steps[path] = first
        return self._first_steps[path]

    def load(self, paths: Iterable[str]) -> set[str]:
        """Get some files ready together, and all that their routes pass through. It gives back both."""
        frontier = list(paths)
        seen = set(frontier)
        while frontier:
            self.graph.load(frontier)
            if not self.partition.indirect:
                break
            reached = {step.end for path in frontier for step in self.first_steps(path).values() if not step.part}
            frontier = sorted(reached - seen)
            seen |= reached
        return seen

    def onward(self, path: str) -> dict[str, Route]:
        """The shortest route from a file to each thing that it reaches, the shortest first. A part ends a route."""
        if path not in self._onward:
            routes: dict[str, Route] = {path: ()}
            frontier = [path]
            while frontier:
                self.graph.load(frontier)
                importers, frontier = frontier, []
                for importer in importers:
                    for end, step in self.first_steps(importer).items():
                        if end not in routes:
                            routes[end] = (*routes[importer], step)
                            if not step.part:
                                frontier.append(end)
            del routes[path]
            self._onward[path] = routes
        return self._onward[path]

    def routes(self, path: str) -> dict[str, Route]:
        """The shortest route that the rule counts from a file to each thing in a part."""
        if self.partition.indirect:
            return {end: route for end, route in self.onward(path).items() if route[-1].part}
        return {end: (step,) for end, step in self.first_steps(path).items() if step.part}

    def nearest(self, step: Step) -> dict[Part, Route]:
        """The shortest route that starts with an import to each part, the shortest first."""
        if step.part:
            return {step.part: (step,)}
        if not self.partition.indirect:
            return {}
        if step.end not in self._nearest:
            nearest: dict[Part, Route] = {}
            for route in self.onward(step.end).values():
                if part := route[-1].part:
                    nearest.setdefault(part, route)
            self._nearest[step.end] = nearest
        return {part: (step, *route) for part, route in self._nearest[step.end].items()}

    def leading_to(self, passed: set[str], candidates: list[str]) -> list[str]:
        """Those of the candidates that have a route through one of some files that are in no part."""
        self.load(candidates)
        firsts = {path: [end for end, step in self.first_steps(path).items() if not step.part] for path in candidates}
        starts = {end for ends in firsts.values() for end in ends}
        leading = {end for end in starts if end in passed or not passed.isdisjoint(self.onward(end))}
        return [path for path, ends in firsts.items() if not leading.isdisjoint(ends)]
