"""Steps that the hosts' edit tools share in finding the text to replace."""

from collections.abc import Iterator

from mneme.errors import WillNotApply


def require_count(matches: int, everywhere: bool) -> None:
    if not matches:
        raise WillNotApply("the text to replace is not in the file")
    if matches > 1 and not everywhere:
        raise WillNotApply("the text to replace is in the file more than once")


def replace_exactly(text: str, old: str, new: str, everywhere: bool) -> str:
    require_count(text.count(old), everywhere)
    return text.replace(old, new)


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n")


def trimmed_matches(lines: list[str], wanted: list[str]) -> Iterator[int]:
    """Each index at which the wanted lines stand, whatever space is around each."""
    trimmed = [line.strip() for line in lines]
    sought = [line.strip() for line in wanted]
    for start, line in enumerate(trimmed):
        if line == sought[0] and trimmed[start : start + len(sought)] == sought:
            yield start


def _indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def indented(new: str, replaced: str) -> str:
    """The new text, moved to the indentation of what it replaces."""
    own, target = _indentation(new), _indentation(replaced)
    lines = [line.removeprefix(own) if line.startswith(own) else line.lstrip() for line in new.split("\n")]
    return "\n".join(target + line if line.strip() else "" for line in lines)
