"""Which of a command's changes hold text that the agent itself supplies."""

from collections.abc import Sequence
from itertools import islice

from mneme import limits
from mneme.model import FileChange, PartialText
from mneme.predict.overlay import ABSENT, Overlay


def written_by_hand(overlay: Overlay, changes: Sequence[FileChange]) -> frozenset[str]:
    """A program's output is not the agent's text. Nor is a file that is copied or moved, and a removal has none."""
    texts_on_disk = set(overlay.trace.texts_on_disk.values())
    sources = list(islice(overlay.trace.texts_on_disk.values(), limits.JOINED_FILES))
    paths = set()
    for change in changes:
        overlay.budget.check_time()
        is_dictated = overlay.entries.get(change.path, ABSENT).by_hand
        is_filtered = change.path in overlay.trace.filtered and isinstance(change.after, PartialText)
        if is_dictated or is_filtered or (change.after not in texts_on_disk and _has_new_text(change, sources)):
            paths.add(change.path)
    return frozenset(paths)


def _has_new_text(change: FileChange, sources: list[str]) -> bool:
    """Whether anything is left once whole files are taken out, as in `cat a b > c` or `generate >> c`."""
    if isinstance(change.before, str):
        sources = [change.before, *sources]
    if isinstance(change.after, PartialText):
        # `echo "$(generate)"` adds only a newline.
        return bool(_without(sources, "".join(change.after.parts)).strip())
    if change.after == "":
        return change.before is not None  # `touch` supplies nothing, but emptying a file is an edit.
    return isinstance(change.after, str) and bool(_without(sources, change.after))


def _without(sources: list[str], text: str) -> str:
    for source in sorted(sources, key=len, reverse=True):
        text = text.replace(source, "")
    return text
