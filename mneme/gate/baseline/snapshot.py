"""What must be saved of a working tree to have it again later: HEAD, and whatever HEAD does not account for."""

import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from mneme import limits
from mneme.decisions.corpus import Corpus
from mneme.errors import MnemeError
from mneme.model import Binary, Content, Link, Unreadable
from mneme.rules import kind_named
from mneme.rules.kind import ProjectKind
from mneme.workspace import files, globs
from mneme.workspace.git.repository import Repository
from mneme.workspace.root import inner_root_finder

_NOT_KEPT = Unreadable("there was too much uncommitted content to remember how it began")


class Listing(NamedTuple):
    """HEAD, and a stamp for each file that differs from it. Without git that is every file."""

    head: str | None
    stamps: dict[str, files.Stamp]


class Kept(Struct, array_like=True):
    """One file's content. Text is compressed."""

    kind: str
    data: bytes = b""


class Snapshot(Struct):
    head: str | None = None
    stamps: dict[str, files.Stamp] = {}
    contents: dict[str, Kept] = {}
    ignored: list[str] = []

    @property
    def listing(self) -> Listing:
        return Listing(self.head, self.stamps)


def list_working_tree(root: str, repository: Repository | None) -> Listing:
    if repository:
        head, paths = repository.status()
    else:
        head, paths = None, list(islice(files.walk(root), limits.SNAPSHOT_FILES + 1))
    if len(paths) > limits.SNAPSHOT_FILES:
        message = f"more than {limits.SNAPSHOT_FILES:,} files are uncommitted"
        raise MnemeError(message, "Commit them, or have git ignore them.", path=root)
    return Listing(head, {path: files.stamp(f"{root}/{path}") for path in paths})


def watched_paths(corpus: Corpus) -> Callable[[str], bool]:
    """A quick test for the files that some rule or guard may concern."""
    scopes = {"**/.mneme/**", "**/.gitignore"}
    for _, rule in corpus.rules:
        kind = kind_named(rule.kind)
        if isinstance(kind, ProjectKind) and kind.needs_project(rule):
            return lambda _: True
        scopes.update(kind.named_paths(rule) or rule.include_paths or ("**",))
    if "**" in scopes:
        return lambda _: True
    patterns, owner = tuple(scopes), inner_root_finder(corpus.root)
    return lambda path: bool(corpus.is_policy_file(path) or globs.first_match(patterns, path) or owner(path))


def take_snapshot(root: str, listing: Listing, is_watched: Callable[[str], bool], earlier: Snapshot) -> Snapshot:
    """Content that has not changed since the earlier snapshot is not read again."""
    snapshot = Snapshot(listing.head, listing.stamps, ignored=earlier.ignored)
    room = limits.SNAPSHOT_BYTES
    deadline = time.monotonic() + limits.SNAPSHOT_SECONDS
    for path in _most_needed_first(listing, is_watched):
        if path in earlier.contents and earlier.stamps.get(path) == listing.stamps[path]:
            snapshot.contents[path] = earlier.contents[path]
        elif room > 0 and time.monotonic() < deadline:
            snapshot.contents[path] = keep(files.read(f"{root}/{path}"))
        else:
            continue
        room -= len(snapshot.contents[path].data)
    return snapshot


def _most_needed_first(listing: Listing, is_watched: Callable[[str], bool]) -> list[str]:
    """A file that was edited lately is the likeliest to be edited again. Others may decide what an import means."""
    newest_first = sorted(listing.stamps, key=lambda path: listing.stamps[path] or (), reverse=True)
    watched = [path for path in newest_first if is_watched(path)]
    others = listing.stamps.keys() - watched
    return watched + [path for path in newest_first if path in others][: limits.SNAPSHOT_UNWATCHED_FILES]


def keep(content: Content | None) -> Kept:
    match content:
        case str():
            return Kept("text", zlib.compress(files.encode(content), 1))
        case Binary():
            return Kept("binary", files.encode(content.fingerprint))
        case Link():
            return Kept("link", files.encode(content.target))
        case Unreadable():
            return Kept("unreadable", files.encode(content.reason))
    return Kept("missing")


def restore(kept: Kept) -> Content | None:
    match kept.kind:
        case "text":
            return files.decode_text(zlib.decompress(kept.data))
        case "binary":
            return Binary(files.decode_text(kept.data))
        case "link":
            return Link(files.decode_text(kept.data))
        case "unreadable":
            return Unreadable(files.decode_text(kept.data))
    return None


def ctime_of(path: str) -> int:
    """When a file last changed, in nanoseconds. It is 0 for one that is missing."""
    stamp = files.stamp(path)
    return stamp[0] if stamp else 0


class UncommittedContents(Mapping[str, Content | None]):
    """What a snapshot's uncommitted files held. Each is unpacked when it is asked for."""

    def __init__(self, root: str, snapshot: Snapshot) -> None:
        self._root, self._snapshot = root, snapshot

    def __getitem__(self, path: str) -> Content | None:
        if kept := self._snapshot.contents.get(path):
            return restore(kept)
        stamp = self._snapshot.stamps[path]
        if stamp is None:
            return None
        full = f"{self._root}/{path}"
        return files.read(full) if files.stamp(full) == stamp else _NOT_KEPT

    def __contains__(self, path: object) -> bool:
        return path in self._snapshot.stamps

    def __iter__(self) -> Iterator[str]:
        return iter(self._snapshot.stamps)

    def __len__(self) -> int:
        return len(self._snapshot.stamps)
