"""The imports that close a circle among a rule's units."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from mneme import limits
from mneme.model import Unevaluated
from mneme.rules.imports.graph.change import GraphChange
from mneme.rules.imports.graph.old_circles import History
from mneme.rules.imports.graph.parts import Part
from mneme.rules.imports.graph.units import Candidate, Link, Units, units_of
from mneme.rules.imports.graph.walk import files_along
from mneme.rules.kind import Breach


def find(change: GraphChange) -> Iterator[Breach | Unevaluated]:
    yield from _standing(change) if change.is_audit else _introduced(change)
    yield from change.gaps(change.written)


def _standing(change: GraphChange) -> Iterator[Breach]:
    """Every import in the audited files that lies on a circle."""
    walk, units = change.now, units_of(change.now)
    homes = {path: home for path in change.written if (home := walk.home_of(path))}
    units.explore(homes.values())
    candidates = [
        Candidate((home, other), route, step)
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
    units = units_of(change.now)
    candidates = list(_candidates(change))
    units.explore(unit for candidate in candidates for unit in candidate.link)
    closing = [candidate for candidate in candidates if units.share_a_circle(*candidate.link)]
    history = History(change, closing)
    by_link: dict[Link, list[Candidate]] = {}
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


def _candidates(change: GraphChange) -> Iterator[Candidate]:
    for path in sorted(change.sources(lambda home, other: home != other)):
        home = change.now.home_of(path)
        for route in change.now.routes(path).values():
            other, step = route[-1].part, change.last_added(route)
            if home and other and step and home != other:
                yield Candidate((home, other), route, step)


def _breach(units: Units, candidate: Candidate, back: list[Part]) -> Breach:
    start, end = candidate.link
    routes = [units.links[one][other] for one, other in pairwise(back)]
    advice = f"Move what both {start.name} and {end.name} need to a place that imports neither, or pass it in."
    if all(route[0].importer == unit.name for route, unit in zip(routes, back, strict=False)):
        chain = (*files_along(candidate.route), *(step.end for route in routes for step in route))
    else:
        chain = (start.name, *(unit.name for unit in back))
        told = [f"{route[0].importer} imports {route[-1].end}" for route in routes[: limits.CIRCLE_LINKS_TOLD]]
        advice = f"On the way back, {', and '.join(told)}. {advice}"
    return Breach(candidate.step.importer, candidate.step.hit(end.name, advice), chain, advice)
