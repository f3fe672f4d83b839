"""The files that a policy is read from: a tree's, and the disk's for folders that lie outside it."""

import os
from collections.abc import Collection
from functools import cached_property

from mneme import limits
from mneme.decisions.markup import is_document
from mneme.decisions.places import USUAL_FOLDERS
from mneme.decisions.reach import AGENT, Reach, personal_folder, trust_file, trusted_folders
from mneme.errors import MnemeError
from mneme.model import Binary, Content, Opaque, PartialText, Unreadable
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.root import git_top, is_within, relative_to
from mneme.workspace.tree import Children, Tree, is_outside

_FILTERED = "stored through the filter"
_HOMES = tuple(f"{folder}/" for folder in (".mneme", *USUAL_FOLDERS))
TRUST_REMEDY = "If you trust it, run `mneme trust` in your own terminal."
LEADS_OUT = "a link leads from here out of the project, so it is not read"


class PolicyFiles:
    def __init__(self, tree: Tree, reach: Reach = AGENT) -> None:
        self.root, self.reach, self._tree = tree.root, reach, tree
        self._stamps = {path: files.stamp(path, follow=True) for path in tree.other_inputs()}
        self._places: dict[str, str] = {}
        self.contents: dict[str, Content] = {}  # Each file that was read from within the tree.
        self.outside: dict[str, str] = {}  # Each folder outside that was named and may be read, and where it leads.
        self.ignored: dict[str, str] = {}  # The same for each folder from which an ignored file may be read.
        self.unknown: set[str] = set()  # The files that a filter or a cipher hides.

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
        if path not in self._places:
            full = native.join(self.root, path)
            self._stamps[full] = files.stamp(full, follow=True)
            self._places[path] = self.locate(path)
        return self._places[path]

    def _reached(self, path: str, is_folder: bool) -> str:
        """Where a path leads. A clone is a stranger's text, so it is refused what its person has not allowed."""
        place = self._visit(path)
        if self._is_personal(path):
            return place
        if not is_folder and os.path.basename(place) != os.path.basename(path) and self._is_private(place):
            raise MnemeError("it is a link to a file that git ignores, so it is not read", "Copy it.", path=path)
        if not is_outside(place) or any(is_within(folder, place) for folder in self._open_folders()):
            return place
        is_named = is_outside(native.normpath(path)) and not any(is_within(named, path) for named in self.outside)
        if not (is_named and is_folder):
            remedy = "Copy it in. For shared decisions, use `mneme add`, or name their folder in adr_dirs."
            raise MnemeError(LEADS_OUT, remedy, path=path)
        if self.reach.needs_trust and not self._is_trusted(place):
            message = "this folder of decisions is outside the project, so it does not count in an agent"
            raise MnemeError(message, TRUST_REMEDY, path=path)
        self.outside[path] = place
        return place

    def untrusted_among(self, paths: Collection[str]) -> set[str]:
        """The files that git ignores, unless they are in a usual place. A clone may name a person's notes."""
        places = {path: self._visit(path) for path in paths}
        # A link under another name is refused as it is read, whatever is trusted.
        places = {path: place for path, place in places.items() if os.path.basename(path) == os.path.basename(place)}
        unusual = {place for place in places.values() if not is_outside(place) and not place.lower().startswith(_HOMES)}
        if not unusual:
            return set()
        ignored = (self._tree.checkout() or self._tree).ignored(unusual)
        untrusted = set()
        for path, place in places.items():
            if place in ignored or (place in unusual and ".git" in place.split("/")):
                folder = os.path.dirname(native.join(self.root, place))
                if self.reach.needs_trust and not self._is_trusted(folder):
                    untrusted.add(path)
                else:
                    self.ignored[os.path.dirname(path)] = folder
        return untrusted

    def _is_personal(self, path: str) -> bool:
        if not (self.reach.has_personal_rules and native.isabs(path)):
            return False
        return is_within(personal_folder(), native.normpath(path))

    def _is_private(self, place: str) -> bool:
        if is_outside(place):
            return not is_document(place) and self._is_in_checkout(place)
        return bool(self._tree.ignored([place])) or ".git" in place.split("/") or self._is_only_on_disk(place)

    def _is_in_checkout(self, place: str) -> bool:
        return self._checkout is not None and is_within(self._checkout, place)

    @cached_property
    def _checkout(self) -> str | None:
        """An inner project may read the rest of its clone. A home that is kept in git is no clone."""
        top = git_top(self.root)
        return top if top and not is_within(top, native.realpath(native.expanduser("~"))) else None

    def _open_folders(self) -> list[str]:
        return [*self.outside.values(), *filter(None, [self._checkout])]

    def _is_trusted(self, place: str) -> bool:
        self._stamps[trust_file()] = files.stamp(trust_file(), follow=True)
        return place in trusted_folders(self.root)

    def _is_only_on_disk(self, place: str) -> bool:
        return os.path.exists(native.join(self.root, place)) and self._tree.is_outside_git(place)

    def prefetch(self, paths: Collection[str]) -> None:
        """Spares a tree from git one process for each file."""
        inside = [path for path in paths if not is_outside(path) and not is_outside(self._visit(path))]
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
            self.unknown.add(path)
            message = f"the file is {content.reason}, and the disk may hold another version"
            remedy = "Keep decisions out of the filter. If the file was only touched, run `git status` and try again."
            raise MnemeError(message, remedy, path=path)
        if isinstance(content, Binary) and not files.is_utf_16(content):
            self.unknown.add(path)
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
        place = self._reached(path, is_folder=False)
        if isinstance(prefetched := self.contents.get(path), str | Unreadable):
            return prefetched
        if is_outside(place):
            return self._read_outside(place)
        content = self._tree.read(place)
        if content is not None:
            self.contents[place] = content
        elif self._is_only_on_disk(place):
            return files.read(native.join(self.root, place))
        return content

    def _read_outside(self, place: str) -> Content | None:
        return files.read(place)

    def children(self, folder: str) -> Children | None:
        """Each name in a folder, and whether it is a folder too. None if there is no such folder."""
        place = self._reached(folder, is_folder=True)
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
