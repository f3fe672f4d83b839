"""Markdown that takes the place of a run of lines."""

from collections.abc import Sequence

RULES_LANGUAGE = "mneme"
FENCE = "~" * 20  # Longer than any fence that a rule's example may hold.


def blank(height: int) -> list[str]:
    return [""] * height


def table(rows: Sequence[Sequence[str]], height: int) -> list[str]:
    """The rows as a Markdown table, padded to the height of what they came from."""
    if not rows or len(rows) + 1 > height:
        return blank(height)
    width = max(map(len, rows))
    lines = ["| " + " | ".join([*row, *blank(width - len(row))]) + " |" for row in rows]
    lines.insert(1, "|" + "---|" * width)
    return lines + blank(height - len(lines))
