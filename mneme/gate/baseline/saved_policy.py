"""A policy as the texts that it was read from, so that it can stay in force after its files have changed."""

from collections.abc import Collection
from functools import cached_property

from msgspec import Struct

from mneme.decisions.corpus import Corpus, load_corpus
from mneme.decisions.policy_files import PolicyFiles
from mneme.errors import MnemeError
from mneme.gate.storage import store
from mneme.workspace.tree import Children, EmptyTree, Tree


class PolicyTexts(Struct):
    """Every answer that loading the policy was given."""

    texts: dict[str, str | None] = {}
    folders: dict[str, dict[str, bool] | None] = {}
    places: dict[str, str] = {}
    errors: dict[str, tuple[str, str, int | None]] = {}


class LoadedPolicy:
    """The policy that a tree has."""

    def __init__(self, tree: Tree) -> None:
        self._files = _RecordingFiles(tree)
        self.corpus = load_corpus(self._files)

    def is_current(self) -> bool:
        return self._files.is_current()

    @cached_property
    def saved(self) -> bytes:
        return store.encode(self._files.record)

    @cached_property
    def id(self) -> str:
        return store.id_of(self.saved)


def restore_policy(root: str, record: PolicyTexts) -> Corpus:
    return load_corpus(_ReplayedFiles(root, record))


class _RecordingFiles(PolicyFiles):
    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self.record = PolicyTexts()

    def locate(self, path: str) -> str:
        place = super().locate(path)
        if place != path:
            self.record.places[path] = place
        return place

    def read(self, path: str) -> str | None:
        try:
            self.record.texts[path] = super().read(path)
        except MnemeError as error:
            self.record.errors[path] = (error.message, error.remedy, error.line)
            raise
        return self.record.texts[path]

    def children(self, folder: str) -> Children | None:
        children = super().children(folder)
        self.record.folders[folder] = None if children is None else dict(children)
        return children


class _ReplayedFiles(PolicyFiles):
    def __init__(self, root: str, record: PolicyTexts) -> None:
        super().__init__(EmptyTree(root))
        self._record = record

    def locate(self, path: str) -> str:
        return self._record.places.get(path, path)

    def prefetch(self, paths: Collection[str]) -> None:
        """It is all in memory."""

    def read(self, path: str) -> str | None:
        if path in self._record.errors:
            message, remedy, line = self._record.errors[path]
            raise MnemeError(message, remedy, path=path, line=line)
        return self._record.texts.get(path)

    def children(self, folder: str) -> Children | None:
        return self._record.folders.get(folder)
