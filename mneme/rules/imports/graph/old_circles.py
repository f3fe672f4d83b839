"""Telling an old circle that has been reshaped from a new one."""

import posixpath
from collections.abc import Iterator

from mneme.rules.imports.graph.change import GraphChange
from mneme.rules.imports.graph.parts import Entry, Options
from mneme.rules.imports.graph.units import Candidate, Link, Units, units_of
from mneme.rules.imports.graph.walk import Walk


def _with_ported_files(change: GraphChange) -> list[Walk]:
    """The earlier graphs, in which a.js is a unit if it has become the unit a.ts."""
    changes = change.comparison.changes
    units = {posixpath.splitext(each.path)[0] for each in changes if each.after and change.now.part_of(each.path)}
    gone = [each.old_path for each in changes if each.after is None or each.moved_from]
    ported = [path for path in gone if posixpath.splitext(path)[0] in units and not change.earlier[0].part_of(path)]
    if not ported:
        return change.earlier
    options: Options = change.now.rule.options
    wider = options._replace(entries=(*options.entries, *(Entry(path, is_by_file=True) for path in ported)))
    return [walk.tree.derive(Walk, walk.rule, wider) for walk in change.earlier]


class History:
    """Whether a link that is on a circle now is an old one, or stands in for an old one."""

    def __init__(self, change: GraphChange, closing: list[Candidate]) -> None:
        self._change = change
        self._earlier = [units_of(walk) for walk in _with_ported_files(change)]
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

    def _dropped(self, importer: str) -> Iterator[tuple[Units, str]]:
        """What a file imported along a circle, and imports no more."""
        kept = self._change.now.routes(importer)
        for units in self._earlier:
            for ancestor in sorted(self._change.ancestry.of(importer)):
                home = units.walk.home_of(ancestor)
                for end, route in units.walk.routes(ancestor).items():
                    if home and route[-1].part and end not in kept and units.share_a_circle(home, route[-1].part):
                        yield units, end

    def _earlier_links(self, candidate: Candidate) -> Iterator[tuple[Units, Link]]:
        """The links that there would have been between the places that its two ends have come from."""
        ancestry = self._change.ancestry
        for units in self._earlier:
            starts = [units.walk.part_of(path) for path in ancestry.of(candidate.route[0].importer)]
            ends = [units.walk.part_of(path) for path in ancestry.of(candidate.route[-1].end)]
            yield from ((units, (start, end)) for start in starts for end in ends if start and end)

    def has_only_moved(self, candidate: Candidate) -> bool:
        return candidate.link in self._unseen and any(units.has(link) for units, link in self._earlier_links(candidate))

    def is_old(self, candidate: Candidate) -> bool:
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
