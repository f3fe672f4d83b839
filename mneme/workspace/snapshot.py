"""Two looks at a working tree, and the changes between them."""

import time
import zlib
from collections.abc import Callable, Collection
from itertools import islice
from typing import NamedTuple

from mneme import limits
from mneme.errors import MnemeError
from mneme.model import Content, FileChange, Opaque, Unreadable
from mneme.workspace import files
from mneme.workspace.git import Repository

_NOT_KEPT = Unreadable("there was too much uncommitted content to remember how it began")


class Listing(NamedTuple):
    """HEAD, and a stamp for each file that HEAD does not account for. Without git that is every file."""

    head: str | None
    stamps: dict[str, files.Stamp]


class Snapshot(NamedTuple):
    listing: Listing
    contents: dict[str, bytes | Opaque | None]  # Text is compressed.


class WorkingTree:
    def __init__(self, root: str, repository: Repository | None) -> None:
        self.root, self.repository = root, repository
        self._latest = Snapshot(Listing(None, {}), {})

    def listing(self) -> Listing:
        if self.repository:
            head, paths = self.repository.status()
        else:
            head, paths = None, list(islice(files.walk(self.root), limits.SNAPSHOT_FILES + 1))
        if len(paths) > limits.SNAPSHOT_FILES:
            message = f"more than {limits.SNAPSHOT_FILES:,} files are uncommitted"
            raise MnemeError(message, "Commit them, or have git ignore them.", path=self.root)
        return Listing(head, {path: files.stamp(f"{self.root}/{path}") for path in paths})

    def snapshot(self, wanted: Callable[[str], bool]) -> Snapshot:
        listing, (earlier, remembered) = self.listing(), self._latest
        contents: dict[str, bytes | Opaque | None] = {}
        room, deadline = limits.SNAPSHOT_BYTES, time.monotonic() + limits.SNAPSHOT_SECONDS
        for path in filter(wanted, listing.stamps):
            if path in remembered and earlier.stamps[path] == listing.stamps[path]:
                kept = remembered[path]
            elif room > 0 and time.monotonic() < deadline:
                text = files.read(f"{self.root}/{path}")
                kept = text if text is None or isinstance(text, Opaque) else zlib.compress(files.encode(text), 1)
            else:
                continue
            contents[path] = kept
            room -= len(kept) if isinstance(kept, bytes) else 0
        self._latest = Snapshot(listing, contents)
        return self._latest

    def touched(self, then: Snapshot, now: Listing) -> set[str]:
        old, new = then.listing.stamps, now.stamps
        paths = old.keys() | new.keys()
        if self.repository:
            paths.update(self.repository.changed_between(then.listing.head, now.head))
        return {path for path in paths if path not in old or old[path] != new.get(path, ())}

    def texts(self, then: Snapshot, paths: Collection[str]) -> dict[str, Content | None]:
        clean = [path for path in paths if path not in then.listing.stamps]
        committed = self.repository.texts(then.listing.head, clean) if self.repository else {}
        texts = {path: committed.get(path) for path in clean}
        for path in set(paths).difference(clean):
            kept = then.contents.get(path, _NOT_KEPT)
            texts[path] = files.decode(zlib.decompress(kept)) if isinstance(kept, bytes) else kept
        return texts

    def changes(self, before: dict[str, Content | None]) -> list[FileChange]:
        """What has become of these texts."""
        changes = (FileChange(path, text, files.read(f"{self.root}/{path}")) for path, text in sorted(before.items()))
        return [change for change in changes if change.before != change.after]
