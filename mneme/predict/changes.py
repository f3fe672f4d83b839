"""What an overlay's pending writes come to, against the disk."""

import os
import re
from collections.abc import Iterator
from itertools import islice

from mneme import limits
from mneme.errors import CannotTell
from mneme.model import UNKNOWN, Content, FileChange, Opaque, PartialText, Unevaluated, Unreadable
from mneme.predict.overlay import ABSENT, FOLDER, FORGOTTEN, SCRATCH_NAME, Entry, Overlay
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.root import find_root

MAY_NOT_HAPPEN = "a write to it may not happen, which would leave a version that is not judged"


def net_changes(overlay: Overlay) -> tuple[list[FileChange], list[Unevaluated]]:
    """Each version that a file may be left with, and what cannot be told."""
    changes: list[FileChange] = []
    gaps = [gap for gap in overlay.gaps if gap.path is None or _is_still_unknown(overlay, gap.path)]
    for path, entry in _final_entries(overlay):
        overlay.budget.check_time()
        on_disk = files.read(path)
        if isinstance(on_disk, Unreadable) and any(entry.options):
            gaps.append(Unevaluated(path, on_disk.reason, fault=True))
            continue
        origin = _moved_from(overlay, path, entry) if on_disk is None else None
        before = files.read(origin) if origin else on_disk
        for option in entry.options:
            after = _as_content(option)
            if after != on_disk:
                changes.append(FileChange(path, before, after, origin))

    reported = {gap.path for gap in gaps}
    for path in sorted(overlay.doubtful - reported):
        if SCRATCH_NAME not in path:
            gaps.append(Unevaluated(path, MAY_NOT_HAPPEN))
    moved_away = {change.moved_from for change in changes}
    return [change for change in changes if change.path not in moved_away], gaps


def _moved_from(overlay: Overlay, path: str, entry: Entry) -> str | None:
    """A copy whose original is gone is a move."""
    if entry.origin is None or entry.origin == path or overlay.kind(entry.origin):
        return None
    return entry.origin


def _is_still_unknown(overlay: Overlay, path: str) -> bool:
    if not native.isabs(path):
        return False
    entry = overlay.covering(path) or FORGOTTEN
    return not entry.options or any(UNKNOWN in text for text in entry.options if isinstance(text, str))


def _final_entries(overlay: Overlay) -> Iterator[tuple[str, Entry]]:
    for path in sorted(overlay.pending()):
        if SCRATCH_NAME in path:
            continue
        entry = overlay.entries[path]
        yield path, entry
        if entry.options:
            for hidden in _files_below(path):
                if hidden not in overlay.entries:
                    yield hidden, ABSENT


def _files_below(path: str) -> list[str]:
    """The files that an entry hides, if it takes the place of a project's folder."""
    if not os.path.isdir(path) or os.path.islink(path) or not find_root(path):
        return []
    names = list(islice(files.walk(path), limits.PENDING_FILES + 1))
    if len(names) > limits.PENDING_FILES:
        raise CannotTell(f"it removes more than {limits.PENDING_FILES:,} files")
    return [f"{path}/{name}" for name in names]


def _as_content(option: str | Opaque | None) -> Content | None:
    if option is FOLDER:
        return None
    if not isinstance(option, str):
        return option
    text = re.sub(re.escape(SCRATCH_NAME) + r"\d+", UNKNOWN, option) if SCRATCH_NAME in option else option
    return PartialText(tuple(text.split(UNKNOWN))) if UNKNOWN in text else text
