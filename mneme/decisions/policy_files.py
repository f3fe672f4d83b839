"""The files that a policy is read from: a tree's, and the disk's for folders that lie outside it."""

import os
from collections.abc import Collection

from mneme import limits
from mneme.errors import MnemeError
from mneme.model import Content, Opaque, PartialText, Unreadable
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.root import relative_to
from mneme.workspace.tree import Children, Tree, is_outside

_FILTERED = "stored through the filter"


class PolicyFiles:
    def __init__(self, tree: Tree) -> None:
        self.root, self._tree = tree.root, tree
        self._stamps = {path: files.stamp(path, follow=True) for path in tree.other_inputs()}
        self.contents: dict[str, Content] = {}  # Each file that was read from within the tree.

    def is_current(self) -> bool:
        """Whether nothing that was read has changed on the disk since."""
        return all(files.stamp(path, follow=True) == stamp for path, stamp in self._stamps.items())

    def locate(self, path: str) -> str:
        """Where a path leads: from the root if it stays in the tree, and absolute if it does not."""
        resolved = self._tree.resolve(path)
        if not is_outside(resolved):
            return resolved
        full = native.realpath(native.join(self.root, resolved))
        inside = relative_to(self.root, full)
        return full if inside is None else inside

    def _visit(self, path: str) -> str:
        full = native.join(self.root, path)
        self._stamps[full] = files.stamp(full, follow=True)
        return self.locate(path)

    def _is_only_on_disk(self, place: str) -> bool:
        return os.path.exists(native.join(self.root, place)) and self._tree.is_outside_git(place)

    def prefetch(self, paths: Collection[str]) -> None:
        """Spares a tree from git one process for each file."""
        for path in paths:
            self._visit(path)
        inside = [path for path in paths if not is_outside(path)]
        self.contents |= self._tree.read_many(inside)
        for path, filtered in self._tree.filtered(inside).items():
            # No filter is ever run, so the text of such a file is known only where the disk has that version.
            on_disk = files.read(native.join(self.root, path)) if filtered.disk_surely_matches else None
            self.contents[path] = on_disk or Unreadable(f"{_FILTERED} {filtered.driver!r}")

    def read(self, path: str) -> str | None:
        content = self._content(path)
        if content is None:
            return None
        if isinstance(content, PartialText):
            raise MnemeError("the file is only partly known", "Write it out in full.", path=path)
        if isinstance(content, Unreadable) and content.reason.startswith(_FILTERED):
            message = f"the file is {content.reason}, and the disk may hold another version"
            remedy = "Keep decisions out of the filter. If the file was only touched, run `git status` and try again."
            raise MnemeError(message, remedy, path=path)
        if isinstance(content, Opaque):
            message = f"the file is {content.reason}, not UTF-8 text"
            raise MnemeError(message, "Save it as a plain UTF-8 file.", path=path)
        if len(content) > limits.POLICY_FILE_BYTES:
            raise MnemeError(f"the file is over {limits.POLICY_FILE_BYTES // limits.MIB} MiB", "Split it.", path=path)
        try:
            return content.encode().decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeEncodeError as error:
            line = content.count("\n", 0, error.start) + 1
            raise MnemeError("the file is not UTF-8", "Save it as UTF-8.", path=path, line=line) from error

    def _content(self, path: str) -> Content | None:
        if isinstance(prefetched := self.contents.get(path), str | Unreadable):
            return prefetched
        place = self._visit(path)
        if is_outside(place):
            return files.read(place)
        content = self._tree.read(place)
        if content is not None:
            self.contents[place] = content
        elif self._is_only_on_disk(place):
            return files.read(native.join(self.root, place))
        return content

    def children(self, folder: str) -> Children | None:
        """Each name in a folder, and whether it is a folder too. None if there is no such folder."""
        place = self._visit(folder)
        children = None if is_outside(place) else self._tree.children(place)
        if children is not None:
            return self._with_linked_folders(place, children)
        full = native.join(self.root, place)
        is_unreadable = os.path.isdir(full) and not os.access(full, os.R_OK | os.X_OK)
        if not (is_outside(place) or is_unreadable or self._is_only_on_disk(place)):
            return None
        try:
            return {entry.name: os.path.isdir(entry) for entry in os.scandir(full)}
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise MnemeError(f"the folder cannot be read ({error.strerror})", "Mend it.", path=folder) from error

    def _with_linked_folders(self, folder: str, children: Children) -> Children:
        """Git lists a link to a folder as a file, and a submodule not at all."""
        listed = dict(children)
        full = native.join(self.root, folder)
        for entry in os.scandir(full) if os.path.isdir(full) and os.access(full, os.R_OK) else ():
            if not listed.get(entry.name) and os.path.isdir(entry):
                is_link = entry.name in listed and entry.is_symlink()
                if is_link or os.path.exists(native.join(entry, ".git")):
                    listed[entry.name] = True
        return listed
