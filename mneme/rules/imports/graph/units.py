"""The graph of the units among which a rule forbids circles."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from mneme.rules.imports.graph.components import components, shortest_path
from mneme.rules.imports.graph.parts import Options, Part
from mneme.rules.imports.graph.walk import Route, Step, Walk
from mneme.workspace.tree import Tree

Link = tuple[Part, Part]  # One unit imports another.


class Units:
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


class Candidate(NamedTuple):
    """A link that may be on a circle, and one route that makes it."""

    link: Link
    route: Route
    step: Step  # The import to point at.


def units_of(walk: Walk) -> Units:
    return walk.tree.derive(Units, walk)
