"""Whether two imports with different keys are of one thing: it was renamed or moved, or is only spelt otherwise."""

import re

from mneme import limits
from mneme.check.debt.balance import Balance, pair_alike
from mneme.check.debt.sites import Site
from mneme.model import Rule
from mneme.workspace import origins
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import Tree


class Renames:
    """What one comparison shows of the things that one rule's imports lead to."""

    def __init__(self, rule: Rule, comparison: Comparison) -> None:
        self._named = [_segments(name) for name in re.split(r"[\s,\[\]]+", rule.value) if name]
        self._before, self._after = comparison.before, comparison.after
        self._is_call = comparison.occasion is Occasion.CALL
        # At a call, the new file may have been written by an earlier call, and the old may go in a later one.
        self._start = (comparison.committed if self._is_call else None) or comparison.before
        self._renamed: dict[tuple[str, str], bool] = {}

    def pair_imports(self, origin: Balance, home: Balance) -> None:
        """Pair a file's imports of one thing. One becomes several where the module that it imports was split."""

        def score(old: Site, new: Site) -> float:
            return 1.0 if old.hit.is_import and new.hit.is_import and self.are_one_import(old, new) else 0.0

        pair_alike([origin], [home], score)
        divisible = [site for site in origin.had if site.hit.is_import and len(site.hit.names) > 1]
        for new in list(home.gained):
            if any(self._is_a_share_of(old, new) for old in divisible):
                home.excuse(new, origin)

    def _is_a_share_of(self, old: Site, new: Site) -> bool:
        is_comparable = new.hit.is_import and old.standing == new.standing
        return is_comparable and old.hit.target != new.hit.target and self._names_moved(old, new)

    def are_one_import(self, old: Site, new: Site) -> bool:
        if old.plain_key == new.plain_key:
            return True
        if not old.hit.is_import or not new.hit.is_import:
            return False
        targets = old.hit.target, new.hit.target
        if not any(targets):
            return self._are_in_one_package(old, new)
        if targets not in self._renamed:
            self._renamed[targets] = all(targets) and self._was_renamed(*targets)
        return (
            self._renamed[targets]
            or targets[0] == targets[1]
            or self._names_moved(old, new)
            or self._follows_a_rename(old, new)
        )

    def _are_in_one_package(self, old: Site, new: Site) -> bool:
        """`requests.auth` in the place of `requests` is no other package, if the rule names `requests`."""
        first, second = _segments(old.hit.key), _segments(new.hit.key)
        return any(name and first[: len(name)] == name == second[: len(name)] for name in self._named)

    def _was_renamed(self, old: str, new: str) -> bool:
        if self._before.is_folder(old):
            return self._folder_was_renamed(old, new)
        if not self._after.is_file(new):
            return False
        was, now = self._before.read(old), self._after.read(new)
        remains = origins.are_alike(was, self._after.read(old))
        is_new_there = not origins.are_alike(was, self._start.read(new))
        return origins.are_alike(was, now) and is_new_there and (self._is_call or not remains)

    def _folder_was_renamed(self, old: str, new: str) -> bool:
        had, has = _files_in(self._before, old), _files_in(self._after, new)
        moved = [path for path in had if any(self._was_renamed(path, other) for other in has)]
        return bool(moved) and 2 * len(moved) >= len(had)

    def _names_moved(self, old: Site, new: Site) -> bool:
        """Whether what is imported by name went from the one module into the other."""
        if not new.hit.names or not set(new.hit.names) <= set(old.hit.names):
            return False
        old_path, new_path = old.hit.target, new.hit.target
        if not old_path or not new_path:
            return False
        for name in new.hit.names:
            gone = _lines_with(name, self._before, old_path)
            arrived = _lines_with(name, self._after, new_path) - _lines_with(name, self._start, new_path)
            if not self._is_call:
                gone -= _lines_with(name, self._after, old_path)
            if not gone & arrived:
                return False
        return True

    def _follows_a_rename(self, old: Site, new: Site) -> bool:
        """Whether the old import led nowhere, or at a call the new one does not yet, and they are otherwise alike."""
        old_exists, new_exists = _exists(self._before, old.hit.target), _exists(self._after, new.hit.target)
        is_mended = new_exists and not old_exists
        is_ahead = self._is_call and old_exists and not new_exists
        has_the_same_names = bool(new.hit.names) and set(new.hit.names) == set(old.hit.names)
        return (is_mended or is_ahead) and has_the_same_names


def _segments(name: str) -> list[str]:
    return re.findall(r"[^./:\\]+", name.lower())


def _exists(tree: Tree, path: str) -> bool:
    return bool(path) and tree.has(path)


def _files_in(tree: Tree, folder: str) -> list[str]:
    names = sorted(name for name, is_folder in (tree.children(folder) or {}).items() if not is_folder)
    return [f"{folder}/{name}" for name in names[: limits.COMPARED_FOLDER_FILES]]


def _lines_with(name: str, tree: Tree, path: str) -> set[str]:
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    return {line.strip() for line in (tree.text(path) or "").splitlines() if word.search(line)}
