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
from mneme.workspace.root import find_root


def net_changes(overlay: Overlay) -> tuple[list[FileChange], list[Unevaluated]]:
    changes: list[FileChange] = []
    gaps = [gap for gap in overlay.gaps if gap.path is None or _is_unknown(overlay, gap.path)]
    for path, entry in _final_entries(overlay):
        overlay.budget.check_time()
        on_disk = files.read(path)
        moved = on_disk is None and entry.origin and entry.origin != path and not overlay.kind(entry.origin)
        origin = entry.origin if moved else None
        before = files.read(origin) if origin else on_disk
        if isinstance(on_disk, Unreadable) and any(entry.options):
            gaps.append(Unevaluated(path, on_disk.reason, fault=True))
            continue
        for option in entry.options:
            after = None if option is FOLDER else _as_content(option)
            if after != on_disk:
                changes.append(FileChange(path, before, after, origin))
    moved_away = {change.moved_from for change in changes}
    return [c for c in changes if c.path not in moved_away], list(dict.fromkeys(gaps))


def _is_unknown(overlay: Overlay, path: str) -> bool:
    entry = overlay.covering(path) or FORGOTTEN
    return path.startswith("/") and (
        not entry.options or any(UNKNOWN in text for text in entry.options if isinstance(text, str))
    )


def _final_entries(overlay: Overlay) -> Iterator[tuple[str, Entry]]:
    for path in sorted(overlay.pending()):
        if SCRATCH_NAME in path:
            continue
        yield path, overlay.entries[path]
        if overlay.entries[path].options and os.path.isdir(path) and not os.path.islink(path) and find_root(path):
            hidden = list(islice(files.walk(path), limits.PENDING_FILES + 1))
            if len(hidden) > limits.PENDING_FILES:
                raise CannotTell(f"it removes more than {limits.PENDING_FILES:,} files")
            yield from ((f"{path}/{name}", ABSENT) for name in hidden if f"{path}/{name}" not in overlay.entries)


def _as_content(option: str | Opaque | None) -> Content | None:
    if not isinstance(option, str):
        return option
    text = re.sub(re.escape(SCRATCH_NAME) + r"\d+", UNKNOWN, option) if SCRATCH_NAME in option else option
    return PartialText(tuple(text.split(UNKNOWN))) if UNKNOWN in text else text
