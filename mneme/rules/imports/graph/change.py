"""One change to a project, as one rule about the graph sees it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from mneme import limits
from mneme.errors import NoReader
from mneme.index import background, pace
from mneme.index.graph import graph_of
from mneme.languages import table as languages
from mneme.languages.imports import reader_of
from mneme.languages.source import Source
from mneme.model import Opaque, Rule, Unevaluated, Unreadable
from mneme.rules.imports.graph.parts import Part, Partition
from mneme.rules.imports.graph.walk import Homes, Route, Step, Walk
from mneme.rules.kind import Breach
from mneme.workspace.ancestry import Ancestry
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import Tree

_SHORTEST_LINE = 5
_LARGE_BATCH = 40  # An audit with so many files in one batch is taken to be of the whole project.
_SHARE_WHILE_BUILDING = 0.25  # Of the time limit. To parse here what the background is parsing only slows both.


class GraphChange:
    def __init__(self, rule: Rule, partition: Partition, comparison: Comparison) -> None:
        self.comparison = comparison
        self.now = comparison.after.derive(Walk, rule, partition)
        self.earlier = [tree.derive(Walk, rule, partition) for tree in (comparison.before, *comparison.inherited)]
        self.is_audit = comparison.occasion is Occasion.AUDIT

    @cached_property
    def written(self) -> list[str]:
        """The changed files that a route can start at or pass through."""
        changed = dict.fromkeys(change.path for change in self.comparison.changes if change.after is not None)
        sources = filter(languages.may_be_source, changed)
        return [path for path in sources if self.now.home_of(path) or self._is_passed_through(path)]

    def _is_passed_through(self, path: str) -> bool:
        return self.now.partition.indirect and not self.now.part_of(path)

    @cached_property
    def homes(self) -> Homes:
        """A call does not wait for a listing. What that lets slip, the look after it finds."""
        return self.now.homes_lately if self.comparison.occasion is Occasion.CALL else self.now.homes

    @cached_property
    def ancestry(self) -> Ancestry:
        sources = [change for change in self.comparison.changes if languages.may_be_source(change.path)]
        return Ancestry(self.comparison, sources, _code_lines)

    @cached_property
    def added(self) -> dict[tuple[str, str], Step]:
        """The imports that the change adds, by their two ends."""
        for walk in (self.now, *self.earlier):
            walk.graph.load(self.written)
        steps = [step for path in self.written for step in self.now.first_steps(path).values()]
        return {
            (step.importer, step.end): step
            for step in steps
            if not any(step.end in walk.first_steps(step.importer) for walk in self.earlier)
        }

    def last_added(self, route: Route) -> Step | None:
        """The added import that completes a route."""
        return next((step for step in reversed(route) if (step.importer, step.end) in self.added), None)

    def sources(self, matters: Callable[[Part, Part], bool]) -> list[str]:
        """The files with a route to another part, of a sort that matters, that may hold an added import.

        Those nearest to such an import come first.
        """
        own: set[str] = set()
        passed: set[str] = set()
        reached: set[Part] = set()
        self.now.load(step.end for step in self.added.values() if self.now.goes_on(step))
        for step in self.added.values():
            home, parts = self.now.home_of(step.importer), self.now.nearest(step)
            if home and any(matters(home, part) for part in parts):
                own.add(step.importer)
            elif parts and not home:
                passed.add(step.importer)
                reached.update(parts)
        if not passed:
            return sorted(own)
        homes = [paths for home, paths in self.homes.items() if any(matters(home, part) for part in reached)]
        others = [path for paths in homes for path in paths if path not in own]
        return [*sorted(own), *self.now.leading_to(passed, others)]

    def gaps(self, paths: Iterable[str]) -> Iterator[Unevaluated]:
        """Those of the changed files whose imports cannot all be followed, if a route may reach them."""
        wanted = set(paths)
        if self.is_audit and len(self.comparison.changes) >= _LARGE_BATCH:
            wanted = set(filter(self._is_reached, wanted))  # That is known already, and spares reading the others.
        for change in self.comparison.changes:
            if change.path not in wanted or change.after is None:
                continue
            if isinstance(change.after, Unreadable):
                gap = Unevaluated(change.path, change.after.reason, fault=True)
            elif isinstance(change.after, Opaque):
                continue
            else:
                gap = self._gap_in(Source(change.path, change.after, self.now.tree))
            if gap.reason and (self.now.part_of(change.path) or self._is_reached(change.path)):
                yield gap

    def cut_chains(self) -> Iterator[Unevaluated]:
        """The changed files with an added import that leads to a file whose own imports cannot all be followed."""
        if self.is_audit:  # That file is reported itself.
            return
        told = set()
        for step in self.added.values():
            if step.importer in told or not self.now.goes_on(step) or not self.now.home_of(step.importer):
                continue
            if cut := next(filter(self.now.is_cut_off, self.now.reach([step.end])), None):
                told.add(step.importer)
                yield Unevaluated(step.importer, f"it leads to {cut}, whose imports cannot all be followed")

    def _gap_in(self, source: Source) -> Unevaluated:
        try:
            reader_of(source)
        except NoReader as error:
            return Unevaluated(source.path, str(error), lacks_reader=True)
        return Unevaluated(source.path, self.now.gap_in(source))

    def _is_reached(self, path: str) -> bool:
        return path in self.now.reached


def _code_lines(tree: Tree, path: str) -> frozenset[bytes]:
    """A file's lines, less its imports and what is too short to recognise."""
    text = tree.read(path)
    if not isinstance(text, str):
        return frozenset()
    source = Source(path, text, tree)
    lines = dict(enumerate(map(bytes.strip, source.lines), 1))
    for found in graph_of(tree).node_of(source).imports:
        for number in () if found.mention else range(source.line_of(found.start), source.line_of(found.end) + 1):
            lines.pop(number, None)
    return frozenset(line for line in lines.values() if len(line) >= _SHORTEST_LINE)


def _allowance(tree: Tree) -> pace.Allowance:
    """All of the graph rules share it."""
    share = _SHARE_WHILE_BUILDING if background.is_building(tree.root) else 1
    return pace.Allowance(share * limits.INDEX_SECONDS)


def judged(
    find: Callable[[GraphChange], Iterable[Breach | Unevaluated]],
    rule: Rule,
    partition: Partition,
    comparison: Comparison,
) -> list[Breach | Unevaluated]:
    """What `find` finds. An agent is not kept waiting for a first index: that is finished behind its back."""
    change = GraphChange(rule, partition, comparison)
    if change.is_audit and len(comparison.changes) >= _LARGE_BATCH:
        change.now.graph.load(change.now.reached)  # Reading all at once uses every core.
    is_awaited = comparison.occasion in (Occasion.CALL, Occasion.LOOK)
    try:
        with pace.within(comparison.after.derive(_allowance) if is_awaited else None):
            return list(find(change))
    except pace.OutOfTime as error:
        background.build(comparison.after)
        return [Unevaluated(path, f"{error}, so {rule.kind} is checked later", fault=True) for path in change.written]
