"""A tree's import graph as one rule sees it: with parts, and without the imports that the rule lets through."""

from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mneme.index import pace
from mneme.index.graph import graph_of
from mneme.index.nodes import Node, ResolvedImport
from mneme.index.observations import Results
from mneme.languages import table as languages
from mneme.languages.imports import why_unresolved
from mneme.languages.reader import Origin, Target
from mneme.languages.source import Source
from mneme.model import Rule
from mneme.rules.imports.graph.parts import Part, Partition
from mneme.rules.kind import Hit
from mneme.workspace import globs
from mneme.workspace.tree import Tree, folders_of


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


def prepare(rule: Rule, partition: Partition, tree: Tree, paths: Sequence[str]) -> None:
    """Work out what a walk of any later tree of this project will find in memory."""
    walk = tree.derive(Walk, rule, partition)
    for path in paths:
        walk.first_steps(path)
    _ = walk.homes_lately


def files_along(route: Route) -> tuple[str, ...]:
    return (route[0].importer, *(step.end for step in route))


class _Imports(NamedTuple):
    """One file's imports under one rule."""

    node: Node
    steps: list[Step]
    first_steps: dict[str, Step]  # The first import of each thing.
    onward: list[Step]  # Those of them after which a route goes on.


Homes = dict[Part, list[str]]  # The files whose own imports a rule judges, by their part.


class Walk:
    """Get it with `tree.derive(Walk, rule, partition)`. It reads no more of the graph than it is asked about."""

    def __init__(self, tree: Tree, rule: Rule, partition: Partition) -> None:
        self.tree, self.rule, self.partition = tree, rule, partition
        self.graph = graph_of(tree)
        self._kept_parts: Results[Part | None] = self.graph.memory.results(("parts", partition))
        self._kept_imports: Results[_Imports] = self.graph.memory.results(("imports", partition))
        self._parts: dict[str, Part | None] = {}
        self._imports: dict[str, _Imports] = {}
        self._routes: dict[str, dict[str, Route]] = {}
        self._nearest: dict[str, dict[Part, Route]] = {}  # From each loaded file, the shortest route to each part.

    def part_of(self, path: str) -> Part | None:
        if path not in self._parts:
            self._parts[path] = self._recall_part(path)
        return self._parts[path]

    def _recall_part(self, path: str) -> Part | None:
        """Whatever is worked out from a part must get it here, so that it depends on what the part does."""
        return self.graph.recall(self._kept_parts, path, lambda tree: self.partition.of_file(tree, path))

    def home_of(self, path: str) -> Part | None:
        """The part of a file whose own imports the rule judges."""
        return self.part_of(path) if globs.in_scope(self.rule, path) else None

    @cached_property
    def homes(self) -> Homes:
        return self._homes_among(self._in_scope())

    @cached_property
    def homes_lately(self) -> Homes:
        """The same, but the project is listed again only once a folder that has such files has gained or lost one."""

        def find(tree: Tree) -> Homes:
            paths = self._in_scope()
            for folder in folders_of(paths):
                len(tree.children(folder) or {})  # The result now depends on every name there.
            return self._homes_among(paths)

        return self.graph.recall(self.graph.memory.results("homes"), (self.rule, self.partition), find)

    def _in_scope(self) -> list[str]:
        sources = filter(languages.may_be_source, self.tree.paths())
        return sorted(path for path in sources if globs.in_scope(self.rule, path))

    def _homes_among(self, paths: Iterable[str]) -> Homes:
        homes: Homes = {}
        for path in paths:
            if home := self._recall_part(path):
                homes.setdefault(home, []).append(path)
        return homes

    @cached_property
    def reached(self) -> set[str]:
        """The files whose imports the rule judges, and all that their routes pass through."""
        return set(self.reach(path for paths in self.homes.values() for path in paths))

    def steps(self, path: str, node: Node | None = None) -> list[Step]:
        """A file's imports, in order. Give the node for another text than the tree has."""
        return (self._recall_imports(path, node) if node else self._imports_of(path)).steps

    def first_steps(self, path: str) -> dict[str, Step]:
        """A file's first import of each thing."""
        return self._imports_of(path).first_steps

    def _imports_of(self, path: str) -> _Imports:
        if path not in self._imports:
            self._imports[path] = self._recall_imports(path, self.graph.node(path))
        return self._imports[path]

    def _recall_imports(self, path: str, node: Node) -> _Imports:
        def find(tree: Tree) -> _Imports:
            steps = list(self._find_steps(tree, path, node))
            first: dict[str, Step] = {}
            for step in steps:
                first.setdefault(step.end, step)
            return _Imports(node, steps, first, list(filter(self.goes_on, first.values())))

        imports = self.graph.recall(self._kept_imports, path, find)
        while imports.node is not node:  # They are those of another version.
            self._kept_imports.pop(path, None)
            imports = self.graph.recall(self._kept_imports, path, find)
        return imports

    def _find_steps(self, tree: Tree, path: str, node: Node) -> Iterator[Step]:
        for found, target in self._counted(tree, path, node):
            if part := self.partition.of_target(target):
                yield Step(path, found, target, target.path or part.name, part)
                continue
            for file in target.files:
                if file != path:
                    yield Step(path, found, target, file, self._recall_part(file))

    def _counted(self, tree: Tree, path: str, node: Node) -> Iterator[tuple[ResolvedImport, Target]]:
        allowed = self.partition.exemptions
        names_any = allowed.excepted or allowed.ignored
        allows_a_form = allowed.allow_type_imports or allowed.allow_lazy_imports
        for found in node.imports:
            if allows_a_form and allowed.allow_form(found.form, path):
                continue
            for target in found.targets:
                if not (names_any and (allowed.allow_target(target) or allowed.ignore_edge(tree, path, target))):
                    yield found, target

    def gap_in(self, source: Source) -> str:
        """Why some of a file's imports cannot be followed, or ""."""
        node = self.graph.node_of(source)
        if node.gap or node.is_complete:
            return node.gap
        for found, target in self._unresolved(source.path, node):
            return f"the import on line {source.line_of(found.start)} {why_unresolved(target)}"
        return ""

    def is_cut_off(self, path: str) -> bool:
        """Whether a route that passes through a file may go on where it cannot be followed."""
        node = self.graph.node(path)
        return not node.is_complete and (bool(node.gap) or any(self._unresolved(path, node)))

    def _unresolved(self, path: str, node: Node) -> Iterator[tuple[ResolvedImport, Target]]:
        for found, target in self._counted(self.tree, path, node):
            if target.origin is Origin.UNRESOLVED and not found.mention and not self.partition.of_target(target):
                yield found, target

    def reach(self, paths: Iterable[str], known: Container[str] = ()) -> list[str]:
        """Some files and all that their routes pass through, short of those that are known. They are read together."""
        reached = [path for path in dict.fromkeys(paths) if path not in known]
        seen = set(reached)
        frontier = list(reached)
        while frontier:
            self.graph.load(frontier)
            passed = {step.end for path in frontier for step in self._imports_of(path).onward}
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
                if step.part or step.end in self._nearest:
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
            self.load([path])
            with pace.spending():
                self._routes[path] = self._find_routes(path)
        return self._routes[path]

    def _find_routes(self, path: str) -> dict[str, Route]:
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
        return {end: route for end, route in routes.items() if route and route[-1].part}

    def leading_to(self, passed: set[str], candidates: list[str]) -> list[str]:
        """The candidates that have a route through one of some files that are in no part, the nearest first."""
        importers = self._importers(self.reach(candidates))
        distances: dict[str, int] = {}
        frontier, distance = passed, 0
        while frontier:
            distance += 1
            frontier = {step.importer for path in frontier for step in importers.get(path, ())} - distances.keys()
            distances |= dict.fromkeys(frontier, distance)
        return sorted((path for path in candidates if path in distances), key=lambda path: (distances[path], path))

    def ends_reached(self, paths: Sequence[str], ends: Sequence[str]) -> dict[str, int]:
        """To which of these things in parts each file has a route, as one bit for each. It is one pass for all."""
        bits = {end: 1 << number for number, end in enumerate(ends)}
        files = self.reach(paths)
        importers = self._importers(files)
        reached = {}
        for path in files:
            reached[path] = sum(bits.get(end, 0) for end, step in self.first_steps(path).items() if step.part)
        grown = {path for path in files if reached[path]}
        while grown:
            path = grown.pop()
            for step in importers.get(path, ()):
                if reached[path] & ~reached[step.importer]:
                    reached[step.importer] |= reached[path]
                    grown.add(step.importer)
        return reached

    def _importers(self, paths: Iterable[str]) -> dict[str, list[Step]]:
        """The imports of some files after which a route goes on, by what they import."""
        importers: dict[str, list[Step]] = {}
        for path in paths:
            for step in self._imports_of(path).onward:
                importers.setdefault(step.end, []).append(step)
        return importers

    def _known_routes(self, step: Step) -> dict[Part, Route]:
        if step.part:
            return {step.part: (step,)}
        onward = self._nearest.get(step.end, {}) if self.partition.indirect else {}
        return {part: (step, *route) for part, route in onward.items()}
