"""The packages that a manifest declares, with their places."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from mneme.ecosystems.packages import Package, npm_name, requirement_name
from mneme.errors import CannotTell
from mneme.languages.source import Source, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

Reader = Callable[[Source], Iterator[Package]]

_REQUIREMENT_LISTS = re.compile(
    r"project/dependencies|project/optional-dependencies/[^/]+|dependency-groups/[^/]+|build-system/requires"
    r"|tool/uv/dev-dependencies|tool/pdm/dev-dependencies/[^/]+|tool/hatch/envs/[^/]+/(extra-)?dependencies"
)
_POETRY_TABLES = re.compile(r"tool/poetry/(dev-|group/[^/]+/)?dependencies")
_CARGO_TABLES = re.compile(r"(workspace/|target/[^/]+/)?((dev|build)[-_])?dependencies")
_NPM_TABLES = re.compile(r"dependencies|(dev|peer|optional)Dependencies")


class _Entry(NamedTuple):
    """A value in a TOML or JSON document."""

    keys: tuple["Node", ...]
    value: "Node"

    def table(self, depth: int) -> str:
        return "/".join(map(_unquoted, self.keys[:depth]))


def reader_for(path: str) -> Reader | None:
    if re.search(r"(^|/)(([^/]*[-_.])?requirements([-_.][^/]*)?|requirements/[^/]+)\.(txt|in)$", path, re.I):
        return _requirements
    readers = {"pyproject.toml": _pyproject, "package.json": _npm, "go.mod": _go, "cargo.toml": _cargo, "pom.xml": _pom}
    return readers.get(path.rpartition("/")[2].lower())


def _unquoted(node: "Node") -> str:
    return text_of(node).strip("\"'")


def _key_parts(key: "Node") -> tuple["Node", ...]:
    parts: list[Node] = []
    while key.type == "dotted_key":
        key, *rest = key.named_children
        parts[:0] = rest
    return (key, *parts)


def _entries(source: Source) -> Iterator[_Entry]:
    pending = [_Entry((), source.tree)]
    while pending:
        keys, node = pending.pop()
        children = [child for child in node.named_children if child.type != "comment"]
        if node.type in ("pair", "table", "table_array_element") and children:
            keys += _key_parts(children.pop(0))
        if node.type == "string" or not children:
            yield _Entry(keys, node)
        else:
            pending += [_Entry(keys, child) for child in reversed(children)]


def _keyed(source: Source, tables: re.Pattern[str], ecosystem: str) -> Iterator[Package]:
    """The keys of those tables whose keys name packages."""
    found: dict[str, Package] = {}
    for entry in _entries(source):
        for depth, key in enumerate(entry.keys[:6]):
            if tables.fullmatch(entry.table(depth)):
                slot, value = entry.table(depth + 1), _unquoted(entry.value)
                found.setdefault(slot, Package(ecosystem, _unquoted(key), key.start_byte, key.end_byte))
                if ecosystem == "npm" and value.startswith("npm:"):
                    found[slot] = found[slot]._replace(name=npm_name(value))
                elif ecosystem == "cargo" and entry.table(depth + 2) == f"{slot}/package":
                    found[slot] = found[slot]._replace(name=value)
    return iter(found.values())


def _pyproject(source: Source) -> Iterator[Package]:
    for entry in _entries(source):
        listed = entry.value.type == "string" and _REQUIREMENT_LISTS.fullmatch(entry.table(len(entry.keys)))
        if listed and (name := requirement_name(_unquoted(entry.value))):
            yield Package("pypi", name, entry.value.start_byte, entry.value.end_byte)
    yield from _keyed(source, _POETRY_TABLES, "pypi")


def _npm(source: Source) -> Iterator[Package]:
    return _keyed(source, _NPM_TABLES, "npm")


def _cargo(source: Source) -> Iterator[Package]:
    return _keyed(source, _CARGO_TABLES, "cargo")


def _requirements(source: Source) -> Iterator[Package]:
    for line in re.finditer(rb"(?m)^[ \t]*([^#\s].*)", source.data):
        requirement = line[1].decode().split(" #")[0].rstrip()
        if name := requirement_name(requirement):
            yield Package("pypi", name, line.start(1), line.start(1) + len(requirement.encode()))


def _go(source: Source) -> Iterator[Package]:
    for block in re.finditer(rb"(?m)^[ \t]*require\b[ \t]*(\((?:.*\n)*?[ \t]*\)|.*)", source.data):
        for entry in re.finditer(rb'(?m)^[ \t(]*"?(\w[^\s"]*)"?[ \t]+v(.*)', block[1]):
            if b"// indirect" not in entry[2]:  # The go tool adds those, and nobody chose them.
                yield Package("go", entry[1].decode(), block.start(1) + entry.start(1), block.start(1) + entry.end(1))


def _pom(source: Source) -> Iterator[Package]:
    from xml.parsers import expat

    parser = expat.ParserCreate("utf-8")
    elements: list[str] = []
    texts: dict[str, str] = {}
    starts: dict[str, int] = {}
    packages: list[Package] = []

    def enter(name: str, _attributes: dict[str, str]) -> None:
        if elements[-1:] == ["dependency"]:
            starts[name] = parser.CurrentByteIndex
        elements.append(name)

    def read(text: str) -> None:
        if elements[-2:-1] == ["dependency"]:
            texts[elements[-1]] = texts.get(elements[-1], "") + text.strip()

    def leave(name: str) -> None:
        elements.pop()
        if name == "dependency":
            if "groupId" in texts and "artifactId" in texts:
                start = starts["groupId"]
                end = source.data.find(b"</", start)
                packages.append(Package("maven", f"{texts['groupId']}:{texts['artifactId']}", start, end))
            texts.clear()

    parser.StartElementHandler, parser.CharacterDataHandler, parser.EndElementHandler = enter, read, leave
    try:
        parser.Parse(source.data, True)
    except expat.ExpatError as error:
        raise CannotTell(f"it is not well-formed XML at line {error.lineno}") from error
    return iter(packages)
