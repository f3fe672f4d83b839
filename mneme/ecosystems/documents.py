"""The values in a TOML, JSON or XML manifest, with their places."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from mneme.ecosystems import inline_tables
from mneme.errors import CannotTell
from mneme.languages.source import Source, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_DEEPEST_TABLE = 6


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Entry(NamedTuple):
    """A value in a TOML or JSON document, and the keys that lead to it."""

    keys: tuple[Word, ...]
    value: Word

    @property
    def path(self) -> str:
        return _path_of(self.keys)


class Member(NamedTuple):
    """A key of a table, and all that is below it by path. A plain value has the path ""."""

    key: Word
    fields: dict[str, str]


def _path_of(keys: tuple[Word, ...]) -> str:
    return "/".join(key.text for key in keys)


def _word(node: "Node") -> Word:
    return Word(text_of(node).strip("\"'"), node.start_byte, node.end_byte)


def _key_parts(key: "Node") -> tuple[Word, ...]:
    parts: list[Node] = []
    while key.type == "dotted_key":
        key, *rest = key.named_children
        parts[:0] = rest
    return tuple(map(_word, (key, *parts)))


def _toml(source: Source) -> "Node":
    """A manifest's name need not tell its format, as a Pipfile's does not."""
    return Source("manifest.toml", inline_tables.on_one_line(source.data).decode(errors="replace")).tree


def _json(source: Source) -> "Node":
    return Source("manifest.json", source.text(0, len(source.data))).tree


def _entries(root: "Node", top_keys: str = "") -> list[Entry]:
    entries = []
    pending: list[tuple[tuple[Word, ...], Node]] = [((), root)]
    while pending:
        keys, node = pending.pop()
        children = [child for child in node.named_children if child.type != "comment"]
        if node.type in ("pair", "table", "table_array_element") and children:
            keys += _key_parts(children.pop(0))
            if top_keys and not re.fullmatch(top_keys, keys[0].text):
                continue
        if node.type == "string":
            entries.append(Entry(keys, _word(node)))
        elif children:
            pending += [(keys, child) for child in reversed(children)]
        else:
            entries.append(Entry(keys, Word("", node.start_byte, node.end_byte)))
    return entries


def toml_entries(source: Source) -> list[Entry]:
    """A value that is not a string has no text."""
    return _entries(source.derive(_toml))


def json_entries(source: Source, top_keys: str = "") -> list[Entry]:
    """With a pattern, only those below the keys at the top that fit it."""
    return _entries(source.derive(_json), top_keys)


def require_valid_toml(source: Source) -> None:
    """Call it last, since what could be read of a broken file counts all the same."""
    if source.derive(_toml).has_error:
        raise CannotTell("it is not valid TOML, which may hide a package")


def require_valid_json(source: Source) -> None:
    if source.derive(_json).has_error:
        raise CannotTell("it is not valid JSON, which may hide a package")


def value_at(entries: list[Entry], path: str) -> str:
    return next((entry.value.text for entry in entries if entry.path == path), "")


def members(entries: list[Entry], tables: str) -> list[Member]:
    """The members of each table whose path, with slashes between its keys, fits a pattern."""
    found: dict[str, Member] = {}
    for entry in entries:
        for depth, key in enumerate(entry.keys[:_DEEPEST_TABLE]):
            if re.fullmatch(tables, _path_of(entry.keys[:depth])):
                member = found.setdefault(_path_of(entry.keys[: depth + 1]), Member(key, {}))
                member.fields[_path_of(entry.keys[depth + 1 :])] = entry.value.text
                break
    return list(found.values())


@dataclass
class Element:
    """An XML element. Its name and its attributes' names are in lower case."""

    name: str
    attributes: dict[str, str]
    start: int
    parent: "Element | None"
    text: str = ""
    children: dict[str, "Element"] = field(default_factory=dict)  # The last of each name.

    def text_of(self, child: str) -> str:
        return self.children[child].text.strip() if child in self.children else ""

    def ancestors(self) -> Iterator[str]:
        element = self.parent
        while element:
            yield element.name
            element = element.parent


def xml_elements(source: Source) -> list[Element]:
    from xml.parsers import expat

    parser = expat.ParserCreate("utf-8")
    elements: list[Element] = []
    stack = [Element("", {}, 0, None)]
    # XML allows nothing before its declaration, but build tools put up with blank lines there.
    data = source.data.lstrip()
    skipped = len(source.data) - len(data)

    def enter(name: str, attributes: dict[str, str]) -> None:
        lower = {key.lower(): value for key, value in attributes.items()}
        element = Element(name.lower(), lower, skipped + parser.CurrentByteIndex, stack[-1])
        stack[-1].children[element.name] = element
        stack.append(element)
        elements.append(element)

    def read(text: str) -> None:
        if not stack[-1].children:
            stack[-1].text += text

    parser.StartElementHandler = enter
    parser.CharacterDataHandler = read
    parser.EndElementHandler = lambda _name: stack.pop()
    try:
        parser.Parse(data, bool(data))
    except expat.ExpatError as error:
        line = source.line_of(skipped) + error.lineno - 1
        raise CannotTell(f"it is not well-formed XML at line {line}") from error
    return elements


def blanked(data: bytes, pattern: bytes) -> bytes:
    """The text with spaces in place of each match of the pattern's group `comment`. Offsets stay as they were."""

    def blank(match: re.Match[bytes]) -> bytes:
        return re.sub(rb"[^\n]", b" ", match[0]) if match["comment"] else match[0]

    return re.sub(pattern, blank, data)
