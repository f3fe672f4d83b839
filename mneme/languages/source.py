"""One version of one file, parsed at most once. Offsets count bytes of `data`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterator
from functools import cached_property
from itertools import accumulate, repeat
from operator import add
from typing import TYPE_CHECKING, Any, TypeVar, cast

from mneme import limits
from mneme.errors import NoReader, OverLimit
from mneme.languages import table as languages
from mneme.model import PartialText
from mneme.workspace.tree import EmptyTree, Tree

if TYPE_CHECKING:
    from tree_sitter import Node

T = TypeVar("T")
Captures = dict[str, list["Node"]]


def text_of(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field_text(node: "Node", field: str) -> str:
    return text_of(node.child_by_field_name(field))


def is_inside(node: "Node", types: Container[str]) -> bool:
    return any(outer.type in types for outer in parents(node))


def parents(node: "Node") -> Iterator["Node"]:
    while (parent := node.parent) is not None:
        yield parent
        node = parent


class Source:
    def __init__(self, path: str, text: str | PartialText, project: Tree | None = None) -> None:
        self.path = path
        self.project = project or EmptyTree("")  # The tree that this version of the file is in.
        first, *rest = text.parts if isinstance(text, PartialText) else (text,)
        self.language = languages.language_of(path) or languages.language_of_script(first)
        known = [part.encode(errors="replace") for part in (first.removeprefix("\ufeff"), *rest)]
        known = [part.replace(b"\r\n", b"\n") for part in known]
        # An unknown part reads as a letter of whatever name it touches, so no name ends or starts there.
        self.data = b"_".join(known)
        self.unknowns: list[int] = []
        for part in known[:-1]:
            self.unknowns.append((self.unknowns[-1] + 1 if self.unknowns else 0) + len(part))
        self._derived: dict[Callable[[Source], Any], Any] = {}

    def derive(self, compute: Callable[["Source"], T]) -> T:
        """`compute(self)`, shared by every rule that asks."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return cast(T, self._derived[compute])

    def is_known(self, start: int, end: int) -> bool:
        return bisect_left(self.unknowns, start) == bisect_left(self.unknowns, end)

    @cached_property
    def lines(self) -> list[bytes]:
        return self.data.split(b"\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(map(add, map(len, self.lines), repeat(1)))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def column_of(self, offset: int) -> int:
        before = self.data[self._line_starts[self.line_of(offset) - 1] : offset]
        return len(before.decode(errors="replace")) + 1

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")

    def mentions(self, word: str) -> bool:
        """A cheap test that spares a parse: code can only use a name that is in its text."""
        name = word.encode()
        # `://` after it makes it a URL's scheme.
        found = re.compile(re.escape(name) + rb"(?!\w|://)").finditer(self.data)
        return any(not self.data[match.start() - 1 : match.start()].isalnum() for match in found)

    def reaches(self, word: str) -> bool:
        """A cheap test for a dotted name with this word after its first."""
        return any(separator + word.encode() in self.code for separator in (b".", b"::", b"\\"))

    @property
    def code(self) -> bytes:
        """What the grammar is given. It is as long as `data`, with whatever is not code blanked out."""
        return self.data

    @cached_property
    def tree(self) -> "Node":
        return self.parse(self.code)

    def parse(self, code: bytes) -> "Node":
        import tree_sitter

        if self.language is None:
            raise NoReader(f"there is no grammar for {languages.extension(self.path) or 'such'} files")
        if len(code) > limits.PARSED_BYTES:
            raise OverLimit(f"larger than the {limits.PARSED_BYTES // limits.MIB} MiB that is parsed")
        return tree_sitter.Parser(languages.grammar(self.language.name)).parse(code).root_node

    def captures(self, query: str, tree: "Node | None" = None) -> list[Captures]:
        """The matches of a tree-sitter query."""
        import tree_sitter

        tree = tree or self.tree
        assert self.language
        cursor = tree_sitter.QueryCursor(languages.query(self.language.name, query))
        return [captures for _, captures in cursor.matches(tree)]

    def nodes(self, query: str, tree: "Node | None" = None) -> list["Node"]:
        """What a query with one capture finds."""
        return [node for captures in self.captures(query, tree) for nodes in captures.values() for node in nodes]
