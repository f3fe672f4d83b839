"""Making one change to another version of a file."""

from collections import Counter

from mneme.model import Content


def carry_over(old: Content | None, new: Content | None, onto: Content | None) -> Content | None:
    """`onto`, changed as `old` was changed into `new`. Nothing conflicts: a line that either side added is kept."""
    if old == new:
        return onto
    if onto in (old, new):
        return new
    if not all(content is None or isinstance(content, str) for content in (old, new, onto)):
        return new
    merged = _merged_lines(_lines(old), _lines(new), _lines(onto))
    is_missing = new is None or onto is None
    return None if is_missing and not merged else "".join(merged)


def _lines(content: Content | None) -> list[str]:
    return content.splitlines(keepends=True) if isinstance(content, str) else []


def _merged_lines(old: list[str], new: list[str], onto: list[str]) -> list[str]:
    kept_in_new, added_in_new = _edits(old, new)
    kept_in_onto, added_in_onto = _edits(old, onto)
    merged: list[str] = []
    for number in range(len(old) + 1):
        merged += _union(added_in_onto.get(number, []), added_in_new.get(number, []))
        if number in kept_in_new and number in kept_in_onto:
            merged.append(old[number])
    return [line if line.endswith(("\n", "\r")) else line + "\n" for line in merged[:-1]] + merged[-1:]


def _edits(old: list[str], new: list[str]) -> tuple[set[int], dict[int, list[str]]]:
    """The old lines that are kept, and the lines that are added, by the number of the old line after them."""
    from rapidfuzz.distance import Indel

    kept: set[int] = set()
    added: dict[int, list[str]] = {}
    old_end = new_end = 0
    for block in Indel.opcodes(_bare(old), _bare(new)).as_matching_blocks():
        added[old_end] = new[new_end : block.b]
        kept.update(range(block.a, block.a + block.size))
        old_end, new_end = block.a + block.size, block.b + block.size
    return kept, added


def _union(first: list[str], second: list[str]) -> list[str]:
    """What both sides added in one place is added once."""
    shared = Counter(_bare(first))
    lines = list(first)
    for line, bare in zip(second, _bare(second), strict=True):
        if shared[bare] > 0:
            shared[bare] -= 1
        else:
            lines.append(line)
    return lines


def _bare(lines: list[str]) -> list[str]:
    """Git may store LF and check out CRLF."""
    return [line.rstrip("\r\n") for line in lines]
