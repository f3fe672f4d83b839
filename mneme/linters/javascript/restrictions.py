"""The imports, globals and properties that ESLint, Oxlint and Biome restrict. They go by spelling, and resolve none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from mneme.errors import MnemeError
from mneme.languages.imports import imports_of
from mneme.languages.scopes import Scopes
from mneme.languages.source import Source, field_text, text_of
from mneme.linters import parsing
from mneme.linters.bans import Restriction, Use, regex
from mneme.linters.javascript.file_globs import as_glob
from mneme.linters.javascript.literals import SPREAD
from mneme.workspace import globs

if TYPE_CHECKING:
    from tree_sitter import Node

_EVERY_NAME = "*"


class _Taken(NamedTuple):
    """One name that an import takes."""

    name: str
    node: "Node"
    is_type: bool


class _Import(NamedTuple):
    module: str
    node: "Node"
    taken: list[_Taken]
    is_type: bool = False
    is_call: bool = False


@dataclass(frozen=True)
class Names:
    """Some of a module's exports."""

    listed: frozenset[str] = frozenset()
    pattern: str = ""

    def __bool__(self) -> bool:
        return bool(self.listed or self.pattern)

    def has(self, name: str) -> bool:
        return name in self.listed or bool(self.pattern and regex(self.pattern).search(name))

    def are_within(self, other: "Names") -> bool:
        return self.listed <= other.listed and self.pattern in ("", other.pattern)

    def __str__(self) -> str:
        return ", ".join(f"`{name}`" for name in filter(None, [*sorted(self.listed), self.pattern]))


@dataclass(frozen=True)
class RestrictedImport(Restriction):
    module: str
    syntax: str = "name"  # Or "gitignore", "glob" or "regex".
    excepted: tuple[str, ...] = ()
    ignores_case: bool = False
    restricted: Names = Names()  # With neither these nor `allowed`, the whole module is restricted.
    allowed: Names = Names()
    allows_types: bool = False
    covers_calls: bool = False  # `require()` and `import()` count too.

    def describe(self) -> str:
        what = f"{self.restricted} from " if self.restricted else ""
        others = [f"`{pattern}`" for pattern in self.excepted]
        others += [str(self.allowed)] if self.allowed else []
        others += ["types"] if self.allows_types else []
        return f"do not import {what}`{self.module}`" + (f", except {', '.join(others)}" if others else "")

    def covers(self, other: Restriction) -> bool:
        if not isinstance(other, RestrictedImport) or self.allows_types > other.allows_types:
            return False
        if not set(self.excepted) <= set(other.excepted):
            return False
        is_whole = not self.restricted and not self.allowed
        restricts_more = other.restricted and other.restricted.are_within(self.restricted)
        allows_less = self.allowed and self.allowed.are_within(other.allowed)
        same_but_for_those = replace(
            other,
            excepted=self.excepted,
            restricted=self.restricted,
            allowed=self.allowed,
            allows_types=self.allows_types,
        )
        return self == same_but_for_those and bool(is_whole or restricts_more or allows_less)

    def uses_in(self, source: Source) -> Iterator[Use]:
        for found in source.derive(_imports):
            if (found.is_call and not self.covers_calls) or not self._is_about(found.module):
                continue
            taken = [each for each in found.taken if not (each.is_type and self.allows_types)]
            has_only_types = found.is_type or (found.taken and not taken)
            if has_only_types and self.allows_types:
                continue
            if not self.restricted and not self.allowed:
                yield Use(found.module, found.node.start_byte, found.node.end_byte, is_import=True)
                continue
            for name, node, _ in taken:
                if name == _EVERY_NAME or self.restricted.has(name) or (self.allowed and not self.allowed.has(name)):
                    yield Use(f"{name} from {found.module}", node.start_byte, node.end_byte, is_import=True)

    def _is_about(self, module: str) -> bool:
        if self.syntax == "name":
            return module == self.module
        if self.syntax == "regex":
            return regex(("(?i)" if self.ignores_case else "") + self.module).search(module) is not None
        segments = module.split("/")
        # As in a .gitignore, what is below a match matches too, and cannot be excepted.
        lengths = range(1, len(segments) + 1) if self.syntax == "gitignore" else [len(segments)]
        for length in lengths:
            part = "/".join(segments[:length]) + ("/" if length < len(segments) else "")
            if self._matches(self.module, part) and not any(self._matches(other, part) for other in self.excepted):
                return True
        return False

    def _matches(self, pattern: str, part: str) -> bool:
        if pattern.endswith("/") and not part.endswith("/"):
            return False
        glob = re.sub(r"/\*\*$", "/*/**", as_glob(pattern).rstrip("/"))
        if self.syntax == "gitignore" and "/" not in glob:
            glob = f"**/{glob}"
        if self.ignores_case:
            glob, part = glob.lower(), part.lower()
        return globs.matches(glob.lstrip("/"), part.strip("/"))


def of_group(patterns: Sequence[str], shared: RestrictedImport) -> Iterator[RestrictedImport]:
    """One for each pattern, with the later ones that start with `!` as its exceptions."""
    for position, pattern in enumerate(patterns):
        as_glob(pattern)  # One that cannot be read is refused now, and not in the middle of a check.
        is_a_comment = pattern.startswith("#") and shared.syntax == "gitignore"
        if not pattern.startswith("!") and not is_a_comment:
            excepted = tuple(later[1:] for later in patterns[position:] if later.startswith("!"))
            yield replace(shared, module=pattern, excepted=excepted)


def names_in(entry: dict[str, Any], list_key: str, pattern_key: str) -> Names:
    pattern = parsing.shaped(entry.get(pattern_key, ""), str)
    regex(pattern)
    return Names(frozenset(parsing.texts(entry.get(list_key))), pattern)


def require_known(entry: dict[str, Any], known: set[str]) -> None:
    if SPREAD in entry:
        raise MnemeError("a value is worked out when the settings run, and mneme runs none")
    if others := entry.keys() - known:
        raise MnemeError(f"mneme does not know the option {', '.join(sorted(map(str, others)))}")


def _imports(source: Source) -> list[_Import]:
    found = []
    for statement in source.tree.named_children:
        if statement.type not in ("import_statement", "export_statement"):
            continue
        holders = [statement, *(part for part in statement.named_children if part.type == "import_require_clause")]
        module = "".join(field_text(holder, "source") for holder in holders)[1:-1]
        if module:
            found.append(_Import(module.strip(), statement, list(_taken_by(statement)), _says_type(statement)))
    for other in imports_of(source).found:
        if not any(each.node.start_byte <= other.start < each.node.end_byte for each in found) and not other.type_only:
            node = source.tree.descendant_for_byte_range(other.start, other.end)
            found.append(_Import(other.module, node or source.tree, [], is_call=True))
    return found


def _says_type(node: "Node") -> bool:
    return any(child.type == "type" for child in node.children)


def _taken_by(node: "Node") -> Iterator[_Taken]:
    for part in node.children:
        if part.type in ("import_specifier", "export_specifier"):
            yield _Taken(field_text(part, "name").strip("'\""), part, _says_type(part))
        elif part.type in ("*", "namespace_import", "namespace_export"):
            yield _Taken(_EVERY_NAME, part, False)
        elif part.type == "identifier":
            yield _Taken("default", part, False)
        elif part.type in ("import_clause", "named_imports", "export_clause"):
            yield from _taken_by(part)


@dataclass(frozen=True)
class RestrictedGlobal(Restriction):
    name: str

    def describe(self) -> str:
        return f"do not use the global `{self.name}`"

    def uses_in(self, source: Source) -> Iterator[Use]:
        if not source.mentions(self.name) or self.name in source.derive(Scopes).imported:
            return
        nodes = source.nodes(
            "[(identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @name"
        )
        named = [node for node in nodes if text_of(node) == self.name]
        # A file that has a variable of this name anywhere is left to the linter, which knows the scopes.
        if not any(map(_is_declared, named)):
            yield from (Use(self.name, node.start_byte, node.end_byte) for node in named if _is_a_value(node))


def _is_declared(name: "Node") -> bool:
    parent = name.parent
    assert parent
    if name in (parent.child_by_field_name("right"), parent.child_by_field_name("value")):
        return False
    if name.type.endswith("_pattern") or parent.type.endswith(("_pattern", "_parameter", "_parameters")):
        return True
    is_a_declaration = not parent.type.startswith("jsx_") and name == parent.child_by_field_name("name")
    is_a_loops = parent.type == "for_in_statement" and name == parent.child_by_field_name("left")
    return is_a_declaration or is_a_loops or name == parent.child_by_field_name("parameter")


def _is_a_value(name: "Node") -> bool:
    assert name.parent
    return not name.parent.type.endswith(("_element", "type_query", "nested_type_identifier"))


@dataclass(frozen=True)
class RestrictedProperty(Restriction):
    holder: str  # Either may be empty, for any.
    name: str

    def describe(self) -> str:
        return f"do not use `{self.holder}.{self.name or '*'}`"

    def uses_in(self, source: Source) -> Iterator[Use]:
        if not source.mentions(self.name or self.holder):
            return
        for holder, name, node in source.derive(_properties):
            if self.holder in ("", holder) and self.name in ("", name):
                yield Use(f"{self.holder}.{name}", node.start_byte, node.end_byte)


def _properties(source: Source) -> list[tuple[str, str, "Node"]]:
    """Each property that is read by name, with the text of what holds it."""
    query = """
    (member_expression object: (_) @holder property: (_) @name) @use
    (subscript_expression object: (_) @holder index: (string (string_fragment) @name)) @use
    (variable_declarator
      name: (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern key: (_) @name)]) @use
      value: (_) @holder)
    """
    return [(text_of(each["holder"][0]), text_of(each["name"][0]), each["use"][0]) for each in source.captures(query)]
