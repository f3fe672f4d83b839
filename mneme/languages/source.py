"""One version of one file, parsed at most once. Offsets count bytes of `data`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterator
from functools import cached_property
from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING, Any, TypeVar, cast

from mneme import limits
from mneme.errors import NoReader, OverLimit
from mneme.languages import table as languages
from mneme.languages.containers.contents import Contents
from mneme.model import PartialText
from mneme.workspace.tree import EmptyTree, Tree

if TYPE_CHECKING:
    from tree_sitter import Node

T = TypeVar("T")
Captures = dict[str, list["Node"]]
_COUNTED_LINES = 8  # For so few offsets, counting line breaks is quicker than listing where each line starts.


def text_of(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field_text(node: "Node", field: str) -> str:
    return text_of(node.child_by_field_name(field))


def ancestors(root: "Node", node: "Node") -> list["Node"]:
    """The same as `parents`, in one pass. Each step up starts again from the root, which is slow in a deep tree."""
    found = []
    outer: Node | None = root
    while outer is not None and outer != node:
        found.append(outer)
        outer = outer.child_with_descendant(node)
    return found[::-1]


def is_inside(node: "Node", types: Container[str]) -> bool:
    return any(outer.type in types for outer in parents(node))


def parents(node: "Node") -> Iterator["Node"]:
    while (parent := node.parent) is not None:
        yield parent
        node = parent


def _encoded(text: str) -> bytes:
    data = text.encode(errors="replace")
    if b"\r" not in data:  # The test is much quicker than the search.
        return data
    data = data.replace(b"\r\n", b"\n")
    ends_lines_with_cr = data.count(b"\r") >= data.count(b"\n")
    return data.replace(b"\r", b"\n") if ends_lines_with_cr else data


class Source:
    def __init__(self, path: str, text: str | PartialText, project: Tree | None = None) -> None:
        self.path = path
        self.project = project or EmptyTree("")  # The tree that this version of the file is in.
        first, *rest = text.parts if isinstance(text, PartialText) else (text,)
        first = first.removeprefix("\ufeff")
        self.language = languages.language_of(path) or languages.language_of_script(first)
        known = [_encoded(part) for part in (first, *rest)]
        # An unknown part reads as a letter of whatever name it touches, so no name ends or starts there.
        written = b"_".join(known)
        self._contents = self.language.unwrap(written) if self.language else Contents(written, written)
        if rest and self._contents.line_starts:  # Its offsets would not be those of the unknown parts.
            self._contents = Contents(written, written, flaw="part of it is known only when it runs")
        self.data = self._contents.data  # What text rules read: the whole file, or a notebook's cells.
        self.code = self._contents.code  # What the grammar reads: the same, with what is not code blanked out.
        self.flaw = self._contents.flaw  # Why the code cannot be read, if it cannot.
        self.commands = self._contents.commands  # The parts of a notebook that are given to a shell.
        self.unparsed = self._contents.unparsed  # The parts of a template that may hold more code.
        self.unknowns = [end - 1 for end in accumulate(len(part) + 1 for part in known[:-1])]
        self._derived: dict[Callable[[Source], Any], Any] = {}
        self._lines_asked = 0
        self._last_column = (0, 1)  # An offset and its column, from which a later one on its line is counted.

    def derive(self, compute: Callable[["Source"], T]) -> T:
        """`compute(self)`, shared by every rule that asks."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return cast(T, self._derived[compute])

    def is_known(self, start: int, end: int) -> bool:
        return bisect_left(self.unknowns, start) == bisect_left(self.unknowns, end)

    @cached_property
    def lines(self) -> list[bytes]:
        """What `data` holds of each line of the real file."""
        starts = self._contents.line_starts
        if starts is None:
            return self.data.split(b"\n")
        return [self.data[start:end].removesuffix(b"\n") for start, end in pairwise([*starts, len(self.data)])]

    @cached_property
    def _line_starts(self) -> list[int]:
        return self._contents.line_starts or [0, *accumulate(len(line) + 1 for line in self.lines)]

    def line_of(self, offset: int) -> int:
        self._lines_asked += 1
        if self._lines_asked <= _COUNTED_LINES and self._contents.line_starts is None:
            return self.data.count(b"\n", 0, offset) + 1
        return bisect_right(self._line_starts, offset)

    def column_of(self, offset: int) -> int:
        """In characters, from 1. Asked in the order of the file, a long line is decoded only once."""
        start, column = self._last_column
        if start > offset:
            start, column = 0, 1
        if (line_break := self.data.rfind(b"\n", start, offset)) >= 0:
            start, column = line_break + 1, 1
        column += len(self.text(start, offset))
        self._last_column = (offset, column)
        return column

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")

    def mentions(self, word: str) -> bool:
        """A cheap test that spares a parse: code can only use a name that is in its text."""
        name = word.encode(errors="replace")
        if name not in self.data:
            return False
        # `://` after it makes it a URL's scheme.
        found = re.compile(re.escape(name) + rb"(?!\w|://)").finditer(self.data)
        return any(not self.data[match.start() - 1 : match.start()].isalnum() for match in found)

    @property
    def grammar(self) -> str:
        """The name of the language whose grammar reads `code`."""
        if self.language is None or not self.language.grammar:
            raise NoReader(f"there is no grammar for {languages.extension(self.path) or 'such'} files")
        if self.flaw:
            raise NoReader(self.flaw)
        return self._contents.grammar or self.language.name

    @cached_property
    def tree(self) -> "Node":
        return self.parse(self.code)

    def parse(self, code: bytes) -> "Node":
        import tree_sitter

        grammar = languages.grammar(self.grammar)
        if len(code.strip()) > limits.PARSED_BYTES:
            raise OverLimit(f"larger than the {limits.PARSED_BYTES // limits.MIB} MiB that is parsed")
        return tree_sitter.Parser(grammar).parse(code).root_node

    def captures(self, query: str, tree: "Node | None" = None) -> list[Captures]:
        """The matches of a tree-sitter query."""
        import tree_sitter

        cursor = tree_sitter.QueryCursor(languages.query(self.grammar, query))
        return [captures for _, captures in cursor.matches(tree or self.tree)]

    def nodes_around(self, keyword: bytes, types: Container[str], tree: "Node | None" = None) -> list["Node"]:
        """The nodes of these types that hold a pattern's match, close below them. It is much quicker than a query."""
        root = tree or self.tree
        found: dict[Node, None] = {}
        for match in re.finditer(keyword, self.code):
            node = root.descendant_for_byte_range(*match.span())
            if node is None or node.byte_range != match.span():
                continue  # It is a part of a longer name, a string or a comment.
            holders = (outer for outer in islice(parents(node), 2) if outer.type in types)
            if holder := next(holders, None):
                found[holder] = None
        return list(found)

    def nodes(self, query: str, tree: "Node | None" = None) -> list["Node"]:
        """What a query with one capture finds."""
        return [node for captures in self.captures(query, tree) for nodes in captures.values() for node in nodes]
