"""Reading a file that holds git's conflict markers as the two files that it stands for."""

import re
from typing import NamedTuple

from mneme.languages.source import Source
from mneme.rules.kind import Hit

# The attribute `conflict-marker-size` makes them longer than seven.
_MARKER = re.compile(rb"^(?:(<{7,}|\|{7,}|>{7,})(?: .*)?|(={7,}))$", re.MULTILINE)


class Conflict(NamedTuple):
    """Each part is a range of offsets. What `diff3` shows of the common ancestor is in neither side."""

    whole: range
    ours: range
    theirs: range


def conflicts_in(source: Source) -> list[Conflict]:
    if b"<<<<<<<" not in source.data:
        return []
    found = []
    markers: list[re.Match[bytes]] = []
    for marker in _MARKER.finditer(source.data):
        if marker[0].startswith(b"<"):
            markers = [marker]
        elif markers and _length(marker) == _length(markers[-1]):
            markers = [*markers[-3:], marker]
        else:
            continue
        if b"".join(each[0][:1] for each in markers) in (b"<=>", b"<|=>"):
            whole = range(markers[0].start(), markers[-1].end())
            ours = range(markers[0].end(), markers[1].start())
            theirs = range(markers[-2].end(), markers[-1].start())
            found.append(Conflict(whole, ours, theirs))
    return found


def _length(marker: re.Match[bytes]) -> int:
    return len(marker[1] or marker[2])


def sides_of(source: Source) -> tuple[Source, Source]:
    """The file with our side of each conflict, and with theirs. The rest is blanked, so offsets stay as they are."""
    conflicts = source.derive(conflicts_in)
    ours = _keeping(source, [(conflict.whole, conflict.ours) for conflict in conflicts])
    theirs = _keeping(source, [(conflict.whole, conflict.theirs) for conflict in conflicts])
    return ours, theirs


def _keeping(source: Source, parts: list[tuple[range, range]]) -> Source:
    data = bytearray(source.data)
    for whole, kept in parts:
        data[whole.start : whole.stop] = re.sub(rb"[^\n]", b" ", source.data[whole.start : whole.stop])
        data[kept.start : kept.stop] = source.data[kept.start : kept.stop]
    return Source(source.path, data.decode(), source.project)


def joined(source: Source, ours: list[Hit], theirs: list[Hit], as_written: list[Hit]) -> list[Hit]:
    """The hits of both sides, with a line that both have counted once, and the hits on the markers themselves."""

    def line(hit: Hit) -> bytes:
        return source.lines[source.line_of(hit.start or 0) - 1].strip()

    hits = list(ours)
    for conflict in source.derive(conflicts_in):
        our_lines = {line(hit) for hit in ours if (hit.start or -1) in conflict.ours}
        hits += [hit for hit in theirs if (hit.start or -1) in conflict.theirs and line(hit) not in our_lines]
    hits += [hit for hit in as_written if hit.start is not None and _MARKER.match(line(hit))]
    return sorted(hits, key=lambda hit: hit.start or 0)
