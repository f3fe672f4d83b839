"""A changed file as rules read it: its two versions as text, or why one of them cannot be read."""

from collections.abc import Callable
from functools import cached_property

from mneme.languages import table as languages
from mneme.languages.source import Source
from mneme.model import Binary, Content, FileChange, Link, Opaque, PartialText, Unevaluated, Unreadable
from mneme.workspace import files
from mneme.workspace.comparison import Comparison
from mneme.workspace.git.filters import lfs_pointer
from mneme.workspace.tree import Filtered, Tree


def source_in(tree: Tree, path: str) -> Source | None:
    return _as_source(path, tree.read(path), tree)


def plain_text(content: Content | None) -> str | PartialText | None:
    """The content, if it is text that rules can read."""
    stored = None if content is None else files.as_stored(content)
    return None if isinstance(stored, Opaque) or lfs_pointer(stored) else stored


def _as_source(path: str, content: Content | None, tree: Tree) -> Source | None:
    text = plain_text(content)
    return None if text is None else Source(path, text, tree)


def _should_be_text(path: str, tree: Tree) -> bool:
    from mneme import ecosystems

    return languages.should_be_text(path) or ecosystems.is_manifest_in(path, tree)


class ChangedFile:
    """One change to one file. `filter_before` and `filter_after` are set for a version that a clean filter wrote."""

    def __init__(
        self, change: FileChange, comparison: Comparison, filter_before: Filtered | None, filter_after: Filtered | None
    ) -> None:
        self.change, self.path, self._comparison = change, change.path, comparison
        self.filter_after = filter_after
        # Where both are filtered, they can be compared as they are.
        self._filter_between = filter_before if filter_after is None and change.after is not None else None

    @cached_property
    def source(self) -> Source | None:
        return _as_source(self.path, self.change.after, self._comparison.after)

    @cached_property
    def earlier(self) -> Source | None:
        return _as_source(self.change.old_path, self.change.before, self._comparison.before)

    def release(self) -> None:
        """Let go of the parsed texts, so that many files do not fill the memory. They are made again if needed."""
        self.__dict__.pop("source", None)
        self.__dict__.pop("earlier", None)

    @property
    def may_be_unchanged(self) -> bool:
        """Whether only running its clean filter could show that it has changed at all."""
        return self._filter_between is not None and not self._filter_between.disk_surely_differs

    def gap(self, is_needed: Callable[[str], bool]) -> Unevaluated | None:
        """Why the new version is not checked in full. `is_needed` says whether any rule needs a path's text."""
        if self.change.after is None:
            return None
        content = files.as_stored(self.change.after)
        is_filtered = self.may_be_unchanged or self.filter_after or lfs_pointer(content)
        if isinstance(content, str) and not is_filtered:
            return None
        is_read = is_needed(self.path)
        if is_filtered:
            return self._gap_of_filter(self.filter_after or self._filter_between, is_read)
        if isinstance(content, Binary) and is_read and _should_be_text(self.path, self._comparison.after):
            return Unevaluated(self.path, "it reads as binary, as UTF-16 does, and not as UTF-8", fault=True)
        if isinstance(content, Binary) and files.is_utf_16(content):
            return Unevaluated(self.path, "it is UTF-16, and not UTF-8", harmless=not is_read)
        if isinstance(content, Unreadable):
            return Unevaluated(self.path, content.reason, fault=is_read, harmless=not is_read)
        if isinstance(content, Opaque):
            return Unevaluated(self.path, content.reason, harmless=True)
        return Unevaluated(self.path, "part of it is known only when it runs", harmless=not is_read)

    def _gap_of_filter(self, filtered: Filtered | None, is_read: bool) -> Unevaluated:
        driver = filtered.driver if filtered else "lfs"
        is_picture_or_such = driver == "lfs" and not _should_be_text(self.path, self._comparison.after)
        reason = f"git stores it through the filter {driver!r}, which is never run"
        return Unevaluated(self.path, reason, harmless=is_picture_or_such or not is_read)

    def earlier_gap(self) -> Unevaluated | None:
        """Why its hits cannot be told from old debt, if so."""
        if self._filter_between:
            return self._gap_of_filter(self._filter_between, is_read=True)
        if self.change.before is None or isinstance(self.change.before, Link):
            return None
        before = files.as_stored(self.change.before)
        if isinstance(before, Opaque):
            reason = f"its earlier version cannot be read: {before.reason}"
            return Unevaluated(self.path, reason, fault=isinstance(before, Unreadable))
        return self._gap_of_filter(None, is_read=True) if lfs_pointer(before) else None


def changed_files(changes: list[FileChange], comparison: Comparison) -> list[ChangedFile]:
    before = comparison.before.filtered([change.old_path for change in changes if change.before is not None])
    after = comparison.after.filtered([change.path for change in changes if change.after is not None])
    return [ChangedFile(change, comparison, before.get(change.old_path), after.get(change.path)) for change in changes]
