"""The imports that close a circle among a rule's units."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from mneme.model import Unevaluated
from mneme.rules.graph.change import GraphChange
from mneme.rules.graph.components import components, shortest_path
from mneme.rules.graph.parts import Options, Part
from mneme.rules.graph.walk import Route, Step, Walk, files_along
from mneme.rules.kind import Breach
from mneme.workspace.tree import Tree

Link = tuple[Part, Part]  # One unit imports another.

_LINKS_TOLD = 3


class _Units:
    """The graph of a tree's units, as far as it has been explored."""

    def __init__(self, _tree: Tree, walk: Walk) -> None:
        self.walk = walk
        self.links: dict[Part, dict[Part, Route]] = {}  # Each with one route that makes it.
        self._leaders: dict[Part, Part] = {}

    def explore(self, units: Iterable[Part]) -> None:
        """Find all that these units reach."""
        frontier = {unit for unit in units if unit not in self.links}
        if not frontier:
            return
        links = dict(self.links)
        while frontier:
            files = {unit: self._files_of(unit) for unit in sorted(frontier)}
            self.walk.load(path for paths in files.values() for path in paths)
            links |= {unit: self._links_from(unit, paths) for unit, paths in files.items()}
            frontier = {other for unit in frontier for other in links[unit] if other not in links}
        self._leaders = components(links)
        self.links = links

    def _files_of(self, unit: Part) -> list[str]:
        options: Options = self.walk.rule.options
        if all(entry.is_by_file for entry in options.entries):  # That spares a listing of the project.
            return [unit.name] if self.walk.home_of(unit.name) else []
        return self.walk.homes.get(unit, [])

    def _links_from(self, unit: Part, paths: list[str]) -> dict[Part, Route]:
        links: dict[Part, Route] = {}
        for path in paths:
            for step in self.walk.first_steps(path).values():
                for other, route in self.walk.nearest(step).items():
                    if other != unit and (other not in links or len(route) < len(links[other])):
                        links[other] = route
        return links

    def share_a_circle(self, one: Part, other: Part) -> bool:
        self.explore((one, other))
        return one != other and self._leaders[one] == self._leaders[other]

    def has(self, link: Link) -> bool:
        self.explore(link[:1])
        return link[1] in self.links[link[0]]

    def has_on_a_circle(self, link: Link) -> bool:
        return self.has(link) and self.share_a_circle(*link)

    def is_on_a_circle(self, unit: Part) -> bool:
        self.explore([unit])
        return any(self.share_a_circle(unit, other) for other in self.links[unit])

    def way_back(self, link: Link, without: Collection[Link] = ()) -> list[Part] | None:
        """The units along the shortest circle that a link is on, from its end to its start."""
        if not self.share_a_circle(*link):
            return None
        leader = self._leaders[link[0]]

        def successors(unit: Part) -> list[Part]:
            within = [other for other in self.links[unit] if self._leaders[other] == leader]
            return [other for other in within if (unit, other) not in without] if without else within

        return shortest_path(successors, link[1], link[0])


class _Candidate(NamedTuple):
    link: Link
    route: Route
    step: Step  # The import to point at.


def _units(walk: Walk) -> _Units:
    return walk.tree.derive(_Units, walk)


def find(change: GraphChange) -> Iterator[Breach | Unevaluated]:
    yield from _standing(change) if change.is_audit else _introduced(change)
    yield from change.gaps(change.written)


def _standing(change: GraphChange) -> Iterator[Breach]:
    """Every import in the audited files that lies on a circle."""
    walk, units = change.now, _units(change.now)
    homes = {path: home for path in change.written if (home := walk.home_of(path))}
    units.explore(homes.values())
    candidates = [
        _Candidate((home, other), route, step)
        for path, home in homes.items()
        for step in walk.first_steps(path).values()
        for other, route in walk.nearest(step).items()
    ]
    blamed = set()
    for candidate in candidates:
        place = (candidate.step.importer, candidate.step.found.start)
        if place not in blamed and (back := units.way_back(candidate.link)):
            blamed.add(place)
            yield _breach(units, candidate, back)


def _introduced(change: GraphChange) -> Iterator[Breach]:
    """One link is blamed for each new circle, with every added import that makes that link."""
    units = _units(change.now)
    candidates = list(_candidates(change))
    units.explore(unit for candidate in candidates for unit in candidate.link)
    closing = [candidate for candidate in candidates if units.share_a_circle(*candidate.link)]
    history = _History(change, closing)
    by_link: dict[Link, list[_Candidate]] = {}
    for candidate in reversed(closing):
        if history.is_old(candidate):
            yield Breach(candidate.step.importer, candidate.step.hit("", ""), is_old=True)
        else:
            by_link.setdefault(candidate.link, []).append(candidate)
    # The link on the most new circles is blamed first, and one that has only moved last. Else the later file is.
    shares = Counter(link for first in by_link for link in (first, *pairwise(units.way_back(first) or ())))
    ranked = sorted(by_link, key=lambda link: (all(map(history.has_only_moved, by_link[link])), -shares[link]))
    cut: set[Link] = set()
    blamed: dict[tuple[str, int], Breach] = {}
    for link in ranked:
        if back := units.way_back(link, without=cut):
            cut.add(link)
            for maker in by_link[link]:
                blamed.setdefault((maker.step.importer, maker.step.found.start), _breach(units, maker, back))
    yield from (blamed[place] for place in sorted(blamed))


def _candidates(change: GraphChange) -> Iterator[_Candidate]:
    for path in change.sources(lambda home, other: home != other):
        home = change.now.home_of(path)
        for route in change.now.routes(path).values():
            other, step = route[-1].part, change.last_added(route)
            if home and other and step and home != other:
                yield _Candidate((home, other), route, step)


class _History:
    """Whether a link that is on a circle now is an old one, or stands in for an old one."""

    def __init__(self, change: GraphChange, closing: list[_Candidate]) -> None:
        self._change = change
        self._earlier = [_units(walk) for walk in change.earlier]
        for units in self._earlier:
            units.explore(unit for candidate in closing for unit in candidate.link)
        self._unseen = {each.link for each in closing if not any(units.has(each.link) for units in self._earlier)}
        for candidate in closing:
            if candidate.link in self._unseen:
                self._trace(candidate.route[0].importer, candidate.route[-1].end)

    def _trace(self, importer: str, imported: str) -> None:
        """Note where a newly imported file has come from. An agent may have written it in an earlier call."""
        ancestry = self._change.ancestry
        if ancestry.holds_what_left(imported, importer):
            ancestry.add(imported, importer)
        for _, dropped in self._dropped(importer):
            if dropped in self._change.now.routes(imported):
                ancestry.add(imported, importer)  # It has been put between the two.
            elif ancestry.is_copy(imported, dropped):
                ancestry.add(imported, dropped)

    def _dropped(self, importer: str) -> Iterator[tuple[_Units, str]]:
        """What a file imported along a circle, and imports no more."""
        kept = self._change.now.routes(importer)
        for units in self._earlier:
            for ancestor in sorted(self._change.ancestry.of(importer)):
                home = units.walk.home_of(ancestor)
                for end, route in units.walk.routes(ancestor).items():
                    if home and route[-1].part and end not in kept and units.share_a_circle(home, route[-1].part):
                        yield units, end

    def _earlier_links(self, candidate: _Candidate) -> Iterator[tuple[_Units, Link]]:
        """The links that there would have been between the places that its two ends have come from."""
        ancestry = self._change.ancestry
        for units in self._earlier:
            starts = [units.walk.part_of(path) for path in ancestry.of(candidate.route[0].importer)]
            ends = [units.walk.part_of(path) for path in ancestry.of(candidate.route[-1].end)]
            yield from ((units, (start, end)) for start in starts for end in ends if start and end)

    def has_only_moved(self, candidate: _Candidate) -> bool:
        return candidate.link in self._unseen and any(units.has(link) for units, link in self._earlier_links(candidate))

    def is_old(self, candidate: _Candidate) -> bool:
        if candidate.link not in self._unseen:
            return True
        rerouted = {units for units, _ in self._dropped(candidate.route[0].importer)}
        for units, (start, end) in self._earlier_links(candidate):
            was_split = start == end and units.is_on_a_circle(start)
            # As when a file stops importing an index, and imports what the index gathers.
            is_another_way_round = units in rerouted and units.share_a_circle(start, end)
            if was_split or is_another_way_round or units.has_on_a_circle((start, end)):
                return True
        return False


def _breach(units: _Units, candidate: _Candidate, back: list[Part]) -> Breach:
    start, end = candidate.link
    routes = [units.links[one][other] for one, other in pairwise(back)]
    advice = f"Move what both {start.name} and {end.name} need to a place that imports neither, or pass it in."
    if all(route[0].importer == unit.name for route, unit in zip(routes, back, strict=False)):
        chain = (*files_along(candidate.route), *(step.end for route in routes for step in route))
    else:
        chain = (start.name, *(unit.name for unit in back))
        told = [f"{route[0].importer} imports {route[-1].end}" for route in routes[:_LINKS_TOLD]]
        advice = f"On the way back, {', and '.join(told)}. {advice}"
    return Breach(candidate.step.importer, candidate.step.hit(end.name, advice), chain, advice)
