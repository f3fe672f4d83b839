"""What resolving a file's imports has seen of a tree. Where another tree shows the same, the result holds there too.

An observation is one line of text: a letter for the question, the path that was asked about, and the answer.
"""

import hashlib
import posixpath
import sys
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from mneme.model import Content
from mneme.workspace.tree import Children, Tree

T = TypeVar("T")

# The whole project was looked at. That is never taken to hold in another tree.
EVERYTHING = "*"

Results = dict[Hashable, tuple[T, tuple[str, ...]]]  # Each with what was observed in working it out.
# For each folder, a version of its listing, and the observations that follow from it, by their questions.
FolderAnswers = dict[str, tuple[Hashable, dict[str, str]]]


def _digest(value: object) -> str:
    return "" if value is None else hashlib.sha256(repr(value).encode()).hexdigest()[:24]


def _stem(name: str) -> str:
    return name[:1] + name[1:].partition(".")[0]


def _by_stem(tree: Tree, folder: str) -> dict[str, str]:
    """A folder's names, with a slash after a folder's, by what comes before their first dot."""
    groups: dict[str, str] = {}
    for name, is_folder in sorted((tree.children(folder) or {}).items()):
        stem = _stem(name)
        groups[stem] = groups.get(stem, "") + name[len(stem) :].replace("=", "\0") + ("/|" if is_folder else "|")
    return groups


def _namesakes(tree: Tree, path: str) -> str:
    """A resolver tries one name with many endings, and this answers for all of them."""
    folder, _, stem = path.rpartition("/")
    return tree.derive(_by_stem, folder).get(stem, "")


_QUESTIONS: dict[str, Callable[[Tree, str], str]] = {
    "n": _namesakes,
    "l": lambda tree, path: _digest(sorted((tree.children(path) or {}).items())),
    "s": lambda tree, path: _digest(tree.link_target(path)),
    "r": lambda tree, path: _digest(tree.read(path)),
    "g": lambda tree, path: str(tree.is_outside_git(path)),
}


class ObservedTree(Tree):
    """Another tree, with a record of what is asked of it. It is for one thread at a time."""

    def __init__(self, tree: Tree, kept_answers: FolderAnswers) -> None:
        super().__init__(tree.root)
        self._tree, self._kept_answers = tree, kept_answers
        self._folders: dict[str, dict[str, str]] = {}  # The observations about each folder's listing.
        self._observations: dict[str, str] = {}  # The others, by the question and its path.
        self._names: dict[str, str] = {}  # The observation that tells whether a path is there.
        self._true: set[str] = set()
        self._seen: set[str] = set()
        self._results: dict[Hashable, tuple[Any, set[str]]] = {}

    def shows(self, observations: Collection[str]) -> bool:
        """Whether all that was observed of some tree is true of this one."""
        if self._true.issuperset(observations):
            return True
        return all(seen in self._true or self._ask(seen.rpartition("=")[0]) == seen for seen in observations)

    def recall(self, results: Results[T], key: Hashable, work_out: Callable[[Tree], T]) -> T:
        """A result from another tree if it holds in this one, or else a new one."""
        result = results.get(key)
        if result is None or not self.shows(result[1]):
            with self.recording() as seen:
                result = work_out(self), tuple(seen)
            if EVERYTHING not in seen:
                results[key] = result
        self._seen.update(result[1])
        return result[0]

    @contextmanager
    def recording(self) -> Iterator[set[str]]:
        outer, self._seen = self._seen, set()
        try:
            yield self._seen
        finally:
            self._seen = outer

    def note(self, question: str, path: str) -> None:
        self._seen.add(self._ask(question + path))

    def note_name(self, path: str) -> None:
        """Record whether a file or folder is there. Of one below a missing folder, that folder says enough."""
        if path not in self._names:
            folder, _, name = path.rpartition("/")
            while folder and not self._tree.is_folder(folder):
                folder, _, name = folder.rpartition("/")
            self._names[path] = self._ask(f"n{folder}/{_stem(name)}")
        self._seen.add(self._names[path])

    def _ask(self, asked: str) -> str:
        question, path = asked[0], asked[1:]
        if question in "ns":
            observations = self._observations_in(path.rpartition("/")[0])
        else:
            observations = self._observations_in(path) if question == "l" else self._observations
        if asked not in observations:
            observations[asked] = sys.intern(f"{asked}={_QUESTIONS[question](self._tree, path)}")
        self._true.add(observations[asked])
        return observations[asked]

    def _observations_in(self, folder: str) -> dict[str, str]:
        """While a folder's listing stays as it is, all that was observed of it in other trees is true."""
        if folder not in self._folders:
            version = self._tree.listing_version(folder)
            kept_version, observations = self._kept_answers.get(folder, (None, {}))
            if version is None or version != kept_version:
                observations = {}
            if version is not None:
                self._kept_answers[folder] = version, observations
            self._true.update(observations.values())
            self._folders[folder] = observations
        return self._folders[folder]

    def derive(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """Whoever uses a result again depends on all that was seen in working it out."""
        key = (compute, arguments)
        if key not in self._results:
            with self.recording() as seen:
                self._results[key] = compute(self, *arguments), seen
        result, seen = self._results[key]
        self._seen |= seen
        return cast(T, result)

    def read(self, path: str) -> Content | None:
        self.note("r", path)
        return self._tree.read(path)

    def is_file(self, path: str) -> bool:
        self.note_name(path)
        return self._tree.is_file(path)

    def children(self, folder: str) -> Children | None:
        self.note_name(folder)
        children = self._tree.children(folder)
        return None if children is None else _ObservedChildren(self, folder, children)

    def link_target(self, path: str) -> str | None:
        self.note("s", path)
        return self._tree.link_target(path)

    def is_outside_git(self, path: str) -> bool:
        self.note("g", path)
        return self._tree.is_outside_git(path)

    def paths(self) -> Collection[str]:
        self._seen.add(EVERYTHING)
        return self._tree.paths()

    def version(self, path: str) -> Hashable:
        self._seen.add(EVERYTHING)
        return self._tree.version(path)

    def read_many(self, paths: Collection[str]) -> dict[str, Content]:
        self._seen.add(EVERYTHING)
        return self._tree.read_many(paths)

    def ignored(self, paths: Collection[str]) -> set[str]:
        self._seen.add(EVERYTHING)
        return self._tree.ignored(paths)


class _ObservedChildren(Mapping[str, bool]):
    """To look up one name is to depend on that name only, so a new file beside it changes nothing."""

    def __init__(self, tree: ObservedTree, folder: str, children: Children) -> None:
        self._tree, self._folder, self._children = tree, folder, children

    def __getitem__(self, name: str) -> bool:
        self._tree.note_name(posixpath.join(self._folder, name))
        return self._children[name]

    def __iter__(self) -> Iterator[str]:
        self._tree.note("l", self._folder)
        return iter(self._children)

    def __len__(self) -> int:
        self._tree.note("l", self._folder)
        return len(self._children)

    def __bool__(self) -> bool:
        return True  # Callers write `children(folder) or {}`, which must not depend on every name.
