"""What a reader of the project's own files gives back."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from mneme.decisions.authoring import rule_text
from mneme.errors import place
from mneme.workspace.tree import Tree


class Origin(NamedTuple):
    """The statement that a draft comes from."""

    path: str
    line: int
    title: str
    statement: str = ""  # In its own words, if it is not just the title.

    def __str__(self) -> str:
        return place(self.path, self.line)


class Draft(NamedTuple):
    origin: Origin
    kind: str
    fields: Mapping[str, object]

    @property
    def text(self) -> str:
        return rule_text(self.kind, self.fields)

    def to_dict(self) -> dict[str, Any]:
        source = {"path": self.origin.path, "line": self.origin.line}
        return {"kind": self.kind, "rule": self.text, "source": source, "title": self.origin.title}


class Untranslated(NamedTuple):
    """A setting that no rule would hold exactly."""

    path: str
    line: int | None
    reason: str

    def __str__(self) -> str:
        return f"{place(self.path, self.line)}: {self.reason}"


class File(NamedTuple):
    path: str
    text: str

    @classmethod
    def cleaned(cls, path: str, text: str) -> "File":
        """The file with plain line ends and no BOM."""
        lines = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
        return cls(path, lines.encode(errors="replace").decode())

    @classmethod
    def read(cls, tree: Tree, path: str) -> "File":
        """A file that is missing, or is no text, is empty."""
        return cls.cleaned(path, tree.text(path) or "")

    def below(self, tree: Tree, name_pattern: str) -> list["File"]:
        """The files of such a name in the subfolders of this one's folder."""
        prefix = posixpath.join(self.folder, "")
        wanted = re.compile(rf"{re.escape(prefix)}.+/({name_pattern})")
        return [File.read(tree, path) for path in sorted(filter(wanted.fullmatch, tree.paths()))]

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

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


def one_or_list(values: list[str]) -> str | list[str]:
    unique = list(dict.fromkeys(values))
    return unique[0] if len(unique) == 1 else unique
