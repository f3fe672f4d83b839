"""Imports that cross from one part to another where they may not: directly, or along a chain."""

from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from mneme import ecosystems
from mneme.errors import CannotTell
from mneme.index.graph import UNREAD
from mneme.languages import table as languages
from mneme.languages.imports import reader_of, refuse_auto_imports
from mneme.languages.source import Source
from mneme.model import Rule, Unevaluated
from mneme.rules.imports.exemptions import Exemptions
from mneme.rules.imports.graph import lint, parts
from mneme.rules.imports.graph.change import GraphChange, judged
from mneme.rules.imports.graph.kind import GraphKind
from mneme.rules.imports.graph.parts import Part, Partition
from mneme.rules.imports.graph.walk import Route, Step, Walk, files_along, prepare
from mneme.rules.kind import Breach, Hit, TextKind
from mneme.rules.working_ahead import Preparation
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import Tree

Advice = Callable[[Rule, Part, Part], str]  # What to do about an import by the first part of the second.


class Boundaries(TextKind, GraphKind):
    """A kind of rule that keeps parts apart."""

    ignores_layout = True

    @abstractmethod
    def advise(self, rule: Rule, home: Part, other: Part) -> str:
        """What to do about an import by the first part of the second."""

    @abstractmethod
    def layers(self, rule: Rule) -> tuple[tuple[str, ...], ...]:
        """The names in each layer, highest first."""

    def in_text(self, rule: Rule, source: Source) -> Iterator[Hit]:
        return _direct(rule, source, self.advise)

    def in_project(self, rule: Rule, comparison: Comparison) -> list[Breach | Unevaluated]:
        return indirect(rule, rule.options, comparison, self.advise)

    def preparation(self, rule: Rule) -> Preparation | None:
        return partial(prepare, rule, rule.options) if rule.options.indirect else None

    def clean_files(self, rule: Rule, tree: Tree) -> set[str]:
        return _clean_files(rule, tree)

    def concerns(self, rule: Rule, path: str) -> bool:
        return languages.may_be_source(path) or (ecosystems.is_surely_manifest(path) and ecosystems.can_read(path))

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        return any(not start.may_import(end) for start, end in lint.example_routes(rule.options, example, tree))


def _direct(rule: Rule, source: Source, advise: Advice) -> Iterator[Hit]:
    """One hit for each import and part. A name that is only written out is one dependency, however often it is."""
    walk = source.project.derive(Walk, rule, rule.options)
    home = walk.part_of(source.path)
    if home is None:
        if not parts.can_read(rule, source.path):
            reader_of(source)  # It raises, and says why.
        return
    yield from _declared(walk, source, home, advise)
    if reader_of(source) is None:
        return
    steps = walk.steps(source.path, walk.graph.node_of(source))
    forbidden = [(step, step.part) for step in steps if step.part and not home.may_import(step.part)]
    named = {part for step, part in forbidden if not step.found.mention}
    hits: dict[tuple[int, Part], Hit] = {}
    for step, part in forbidden:
        if not (step.found.mention and part in named):
            hits.setdefault((step.found.start, part), step.hit(part.name, advise(rule, home, part)))
        named.add(part)
    yield from hits.values()
    if gap := walk.gap_in(source):
        raise CannotTell(gap)
    refuse_auto_imports(source, lambda path: not home.may_import(walk.part_of(path) or home))


def _declared(walk: Walk, source: Source, home: Part, advise: Advice) -> Iterator[Hit]:
    """A manifest's entries for other parts. Under a rule with exceptions, an entry may be there for one of those."""
    if walk.rule.exclude_paths or walk.partition.exemptions != Exemptions():
        return
    for package, manifest in ecosystems.members_in(source):
        part = walk.part_of(manifest)
        if part and not home.may_import(part):
            advice = advise(walk.rule, home, part)
            yield Hit(part.name, package.start, package.end, is_import=True, target=manifest, advice=advice)


def indirect(rule: Rule, partition: Partition, comparison: Comparison, advise: Advice) -> list[Breach | Unevaluated]:
    """The forbidden chains of two imports or more that a change introduces."""

    def find(change: GraphChange) -> Iterator[Breach | Unevaluated]:
        if not partition.indirect:
            return
        yield from _breaches(change, _standing(change) if change.is_audit else _introduced(change), advise)
        yield from change.cut_chains()
        yield from change.gaps(path for path in change.written if not change.now.part_of(path))

    return judged(find, rule, partition, comparison)


def _clean_files(rule: Rule, tree: Tree) -> set[str]:
    """The files whose imports are all known, and lead nowhere that they may not."""
    walk = tree.derive(Walk, rule, rule.options)
    walk.load(step.end for path in walk.reached for step in walk.first_steps(path).values() if walk.goes_on(step))

    def is_clean(path: str) -> bool:
        node, home = walk.graph.node(path), walk.part_of(path)
        if node is UNREAD or not node.is_complete:
            return False
        return home is None or all(
            home.may_import(part) for step in walk.steps(path) for part in walk.parts_after(step)
        )

    return set(filter(is_clean, walk.reached))


def _breaches(change: GraphChange, chains: Iterator[tuple[Step, Route]], advise: Advice) -> Iterator[Breach]:
    """One for each import that is to blame, with its shortest chain."""
    blamed = set()
    for step, route in sorted(chains, key=lambda pair: len(pair[1])):
        place = (step.importer, step.found.start)
        home, part = change.now.part_of(route[0].importer), route[-1].part
        if place not in blamed and home and part:
            blamed.add(place)
            advice = advise(change.now.rule, home, part)
            yield Breach(step.importer, step.hit(part.name, advice), files_along(route), advice)


def _standing(change: GraphChange) -> Iterator[tuple[Step, Route]]:
    """Each chain that starts in an audited file, at its first import."""
    walk = change.now
    homes = {path: home for path in change.written if (home := walk.home_of(path))}
    walk.graph.load(homes)
    walk.load(step.end for path in homes for step in walk.first_steps(path).values() if not step.part)
    for path, home in homes.items():
        for step in walk.first_steps(path).values():
            for part, route in () if step.part else walk.nearest(step).items():
                if not home.may_import(part):
                    yield step, route


def _introduced(change: GraphChange) -> Iterator[tuple[Step, Route]]:
    """New chains, until each added import that completes one has been blamed. Thousands of files may share it."""
    sources = deque(change.sources(lambda home, part: not home.may_import(part)))
    suspects = {key: step for key, step in change.added.items() if sources and change.now.nearest(step)}
    for tried in range(1, len(sources) + 1):
        if not sources or not suspects:
            break
        for step, route in _new_chains(change, sources.popleft()):
            suspects.pop((step.importer, step.end), None)
            yield step, route
        # Narrowing the others down takes a pass over the graph, so it is done less and less often.
        if sources and suspects and tried.bit_count() == 1:
            sources = deque(_with_new_ends(change, list(sources), suspects.values()))


def _with_new_ends(change: GraphChange, sources: list[str], suspects: Iterable[Step]) -> list[str]:
    """Those that reach something beyond these imports against the rule, and did not before."""
    walk = change.now
    ends: dict[str, Part | None] = {}
    for step in suspects:
        onward = walk.routes(step.end).values() if walk.goes_on(step) else [(step,)]
        ends |= {route[-1].end: route[-1].part for route in onward}
    now, before = walk.ends_reached(sources, list(ends)), change.earlier[0].ends_reached(sources, list(ends))

    @cache
    def forbidden_to(home: Part | None) -> int:
        return sum(1 << bit for bit, part in enumerate(ends.values()) if home and part and not home.may_import(part))

    def has_a_new_end(path: str) -> bool:
        home = walk.home_of(path)
        old = before[path] if change.earlier[0].home_of(path) == home else 0
        return bool(now[path] & ~old & forbidden_to(home))

    return list(filter(has_a_new_end, sources))


def _new_chains(change: GraphChange, path: str) -> Iterator[tuple[Step, Route]]:
    """A chain is new if its file did not reach its end before, by whatever route and under whatever names."""
    now = _forbidden_routes(change.now, path)
    chains = {end: (step, route) for end, route in now.items() if route[1:] and (step := change.last_added(route))}
    if not chains:
        return
    had = _ends_before(change, path)
    # One end may take another's place within a part, as when it is renamed.
    vacated = [part for end, part in had.items() if end not in now]
    for end, (step, route) in chains.items():
        if end in had or not change.ancestry.of(end).isdisjoint(had) or _is_being_moved(change, route):
            continue
        if route[-1].part in vacated:
            vacated.remove(route[-1].part)
        else:
            yield step, route


def _forbidden_routes(walk: Walk, path: str) -> dict[str, Route]:
    home = walk.home_of(path)
    if home is None:
        return {}
    routes = walk.routes(path).items()
    return {end: route for end, route in routes if route[-1].part and not home.may_import(route[-1].part)}


def _ends_before(change: GraphChange, path: str) -> dict[str, Part | None]:
    """What the file's code reached against the rule, wherever that code then was."""
    ancestors = sorted(change.ancestry.of(path))
    routes = [_forbidden_routes(walk, ancestor) for walk in change.earlier for ancestor in ancestors]
    return {end: route[-1].part for each in routes for end, route in each.items()}


def _is_being_moved(change: GraphChange, route: Route) -> bool:
    """Whether a call copies code that has this chain already. An agent writes the new place first."""
    first = route[0]
    home = change.now.home_of(first.importer)
    is_call = change.comparison.occasion is Occasion.CALL
    if not is_call or not home or change.last_added(route) is not first or not change.ancestry.gained(first.importer):
        return False
    others = [path for path in change.homes.get(home, ()) if path != first.importer]
    change.now.graph.load(others)
    importers = [path for path in others if first.end in change.now.first_steps(path)]
    return any(change.ancestry.gained_from(first.importer, path) for path in importers)
