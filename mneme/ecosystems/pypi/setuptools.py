"""setup.py, which is read and never run, and setup.cfg."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme.ecosystems.documents import Word
from mneme.ecosystems.ecosystem import Package
from mneme.ecosystems.pypi.names import required_by
from mneme.errors import CannotTell
from mneme.languages.source import Source, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_KEYWORDS = ("install_requires", "extras_require", "setup_requires", "tests_require")
_COLLECTIONS = (
    "list tuple set dictionary expression_list parenthesized_expression list_splat dictionary_splat binary_operator "
    "boolean_operator argument_list"
)


def _requirements_in(source: Source, start: int, end: int, separators: bytes = b"\n") -> Iterator[Package]:
    for item in re.compile(rb"[^\s%b][^%b]*" % (separators, separators)).finditer(source.data, start, end):
        yield from required_by(Word(item[0].decode(errors="replace"), item.start(), item.end()))


def read_cfg(source: Source) -> Iterator[Package]:
    section = ""
    for found in re.finditer(rb"(?m)^\[(.*)\]|^([^\s#;=:]+)[ \t]*[=:](.*(?:\n(?:[ \t#;].*)?$)*)", source.data):
        if found[1] is not None:
            section = found[1].decode().strip()
            continue
        key = found[2].decode().replace("-", "_")
        if section == "options.extras_require" or (section == "options" and key in _KEYWORDS):
            # On one line a semicolon parts requirements. On several it starts a marker.
            is_one_line = b"\n" not in found[3].rstrip() and not re.search(rb"[\"']", found[3])
            yield from _requirements_in(source, *found.span(3), b";\n" if is_one_line else b"\n")


class _Script:
    """What flows into the keywords of a setup.py, as far as literals and variables show it."""

    def __init__(self, source: Source) -> None:
        self.strings: list[Node] = []
        self.is_partly_computed = False
        self._given: dict[str, list[Node]] = {}  # Every value that is put in a variable, or given for a key.
        self._keyed: list[Node] = []
        pending = [source.tree]
        while pending:
            node = pending.pop()
            self._note(node)
            pending += node.named_children
        while self._keyed:
            self._keyed += self._parts(self._keyed.pop())

    def _note(self, node: "Node") -> None:
        field = node.child_by_field_name
        if node.type in ("assignment", "augmented_assignment"):
            target, value = text_of(field("left")), field("right")
        elif node.type in ("keyword_argument", "pair"):
            target, value = f"[{text_of(field('name') or field('key'))}]", field("value")
        elif node.type == "call" and re.search(r"\.(append|extend|update|add)$", text_of(field("function"))):
            target, value = text_of(field("function")).rpartition(".")[0], field("arguments")
        else:
            return
        variable, _, key = target.partition("[")
        if value is None:
            return
        if key.lstrip("\"'").startswith(_KEYWORDS):
            self._keyed.append(value)
        elif variable:
            self._given.setdefault(variable, []).append(value)

    def _parts(self, node: "Node") -> list["Node"]:
        """The expressions that a value is made of."""
        children = [child for child in node.named_children if child.type != "comment"]
        if node.type in _COLLECTIONS.split():
            return children
        if node.type in ("pair", "keyword_argument"):
            return children[1:]
        if node.type == "conditional_expression":
            return [children[0], children[-1]]
        if node.type in ("concatenated_string", "subscript"):
            return children[:1]
        if node.type == "identifier" and text_of(node) in self._given:
            values, self._given[text_of(node)] = self._given[text_of(node)], []
            return values
        if node.type == "call":
            function = children[0]
            if text_of(function) in ("dict", "list", "tuple", "set", "sorted", "sum"):
                return children[1:]
            if text_of(function).endswith((".split", ".splitlines", ".strip", ".values", ".format")):
                return function.named_children[:1]
        if node.type == "string":
            self.strings += [child for child in children[1:2] if child.type == "string_content"]
        elif node.type != "none":
            self.is_partly_computed = True
        return []


def read_script(source: Source) -> Iterator[Package]:
    if not any(keyword.encode() in source.data for keyword in _KEYWORDS):
        return
    script = _Script(source)
    for node in script.strings:
        yield from _requirements_in(source, node.start_byte, node.end_byte)
    reads_a_requirements_file = re.search(rb"requirements[^\"'\n]*\.(txt|in)[\"']", source.data)
    if script.is_partly_computed and not reads_a_requirements_file:
        raise CannotTell("some of its requirements are known only when it runs")
