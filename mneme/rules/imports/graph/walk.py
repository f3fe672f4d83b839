"""A tree's import graph as one rule sees it: with parts, and without the imports that the rule lets through."""

from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from mneme.index import deadline
from mneme.index.cache import Node, ResolvedImport
from mneme.index.graph import graph_of
from mneme.languages import table as languages
from mneme.languages.reader import Origin, Target
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.imports.graph.parts import Part, Partition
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
        self._routes: dict[str, dict[str, Route]] = {}
        self._nearest: dict[str, dict[Part, Route]] = {}  # From each loaded file, the shortest route to each part.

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

    @cached_property
    def reached(self) -> set[str]:
        """Those files, and all that their routes pass through."""
        return set(self.reach(path for paths in self.homes.values() for path in paths))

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
        if node.gap or node.is_complete:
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

    def reach(self, paths: Iterable[str], known: Container[str] = ()) -> list[str]:
        """Some files and all that their routes pass through, short of those that are known. They are read together."""
        reached = [path for path in dict.fromkeys(paths) if path not in known]
        seen = set(reached)
        frontier = list(reached)
        while frontier:
            self.graph.load(frontier)
            passed = {step.end for path in frontier for step in self._steps_through(path)}
            frontier = sorted(path for path in passed - seen if path not in known)
            seen.update(frontier)
            reached += frontier
        return reached

    def load(self, paths: Iterable[str]) -> None:
        """Get ready to give the routes of some files."""
        new = self.reach(paths, self._nearest)
        importers = self._importers(new)
        nearest: dict[str, dict[Part, Route]] = {path: {} for path in new}
        # Routes grow backwards from the parts, the shortest first. Each import is followed once for each part.
        by_length: defaultdict[int, list[tuple[Part, Route]]] = defaultdict(list)
        for path in new:
            for step in self.first_steps(path).values():
                for part, route in self._known_routes(step).items():
                    by_length[len(route)].append((part, route))
        while by_length:
            length = min(by_length)
            # Of routes that are equally short, the same one wins in whatever order the files were loaded.
            for part, route in sorted(by_length.pop(length), key=lambda found: found[1][0].end):
                start = route[0].importer
                if part not in nearest[start]:
                    nearest[start][part] = route
                    by_length[length + 1] += [(part, (step, *route)) for step in importers.get(start, ())]
        self._nearest |= nearest

    def nearest(self, step: Step) -> dict[Part, Route]:
        """The shortest route that starts with an import to each part."""
        if self.goes_on(step) and step.end not in self._nearest:
            self.load([step.end])
        return self._known_routes(step)

    def parts_after(self, step: Step) -> Iterable[Part]:
        """The parts that an import leads to. The file at its end must have been loaded."""
        if step.part:
            return (step.part,)
        return self._nearest[step.end] if self.partition.indirect else ()

    def goes_on(self, step: Step) -> bool:
        """Whether a route goes on after this import."""
        return self.partition.indirect and not step.part

    def routes(self, path: str) -> dict[str, Route]:
        """The shortest route from a file to each thing in a part, the shortest first."""
        if path not in self._routes:
            deadline.check()
            self.load([path])
            routes: dict[str, Route] = {path: ()}
            pending = deque([path])
            while pending:
                importer = pending.popleft()
                for end, step in self.first_steps(importer).items():
                    leads_on = self.goes_on(step) and self._nearest[end]
                    if end not in routes and (step.part or leads_on):
                        routes[end] = (*routes[importer], step)
                        if leads_on:
                            pending.append(end)
            self._routes[path] = {end: route for end, route in routes.items() if route and route[-1].part}
        return self._routes[path]

    def leading_to(self, passed: set[str], candidates: list[str]) -> list[str]:
        """Those of the candidates that have a route through one of some files that are in no part."""
        importers = self._importers(self.reach(candidates))
        leading: set[str] = set()
        pending = list(passed)
        while pending:
            found = {step.importer for step in importers.get(pending.pop(), ())} - leading
            leading |= found
            pending += found
        return [path for path in candidates if path in leading]

    def _steps_through(self, path: str) -> list[Step]:
        """A file's imports after which a route goes on."""
        return [step for step in self.first_steps(path).values() if not step.part] if self.partition.indirect else []

    def _importers(self, paths: Iterable[str]) -> dict[str, list[Step]]:
        """Those imports in some files, by what they import."""
        importers: dict[str, list[Step]] = {}
        for path in paths:
            for step in self._steps_through(path):
                importers.setdefault(step.end, []).append(step)
        return importers

    def _known_routes(self, step: Step) -> dict[Part, Route]:
        if step.part:
            return {step.part: (step,)}
        onward = self._nearest.get(step.end, {}) if self.partition.indirect else {}
        return {part: (step, *route) for part, route in onward.items()}
