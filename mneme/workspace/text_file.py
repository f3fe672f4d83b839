"""A file's text, with the paths that it may name."""

import posixpath
import re
from typing import NamedTuple

from mneme.workspace.tree import Tree


class TextFile(NamedTuple):
    path: str
    text: str

    @classmethod
    def cleaned(cls, path: str, text: str) -> "TextFile":
        """The file with plain line ends and no BOM."""
        lines = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
        return cls(path, lines.encode(errors="replace").decode())

    @classmethod
    def read(cls, tree: Tree, path: str) -> "TextFile":
        """A file that is missing, is no text, or that git ignores is empty."""
        return cls.cleaned(path, tree.shared_text(path) or "")

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    def beside(self, relative: str) -> str:
        """A path or glob from this file's folder, as one from the root."""
        joined = posixpath.normpath(posixpath.join(self.folder, relative))
        return "" if joined == "." else joined

    def line_of(self, *landmarks: str) -> int:
        """The line reached by finding each text in turn, since parsers of settings keep no places."""
        position = 0
        for landmark in landmarks:
            position = max(position, self.text.find(landmark, position))
        return self.text.count("\n", 0, position) + 1
