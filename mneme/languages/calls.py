"""The names that a file calls, resolved through its imports, aliases and own definitions."""

import re
from typing import TYPE_CHECKING, NamedTuple

from mneme.languages.imports import WILDCARD, Name, imports_of
from mneme.languages.source import Source, parents, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_SCOPES = {
    *("function_definition", "class_definition", "lambda"),
    *("function_declaration", "function_expression", "arrow_function", "method_definition", "statement_block"),
    *("method_declaration", "func_literal", "function_item"),
}
# What every file can name with no import.
_IMPLICIT = (("builtins",), ("globalThis",), ("window",), ("global",), ("java", "lang"))
_LOADED = re.compile(r"""(?:await)?(?:require|import)\(['"`](?:node:)?([^'"`]+)['"`]\)""")
_DOTTED = re.compile(r"[\w$@./-]+")
_ALIAS_DEPTH = 8


class Call(NamedTuple):
    names: frozenset[Name]  # Every full name that the callee may have.
    start: int
    end: int


class _Definition(NamedTuple):
    scope: "Node"
    value: "Node | None"
    member: str


def split_name(written: str) -> Name:
    """One spelling for `a.b`, `a::b` and `a/b`, and for a builtin with or without its namespace."""
    name = tuple(filter(None, re.split(r"::|[./]", written.removeprefix("node:"))))
    return next((name[len(prefix) :] for prefix in _IMPLICIT if name[: len(prefix)] == prefix), name) or name


def calls_of(source: Source) -> list[Call]:
    resolver, calls = _Resolver(source), []
    for captures in source.captures("calls"):
        callee = captures["callee"][0]
        first = captures.get("receiver", [callee])[0]
        written = text_of(callee) if first == callee else f"{text_of(first)}.{text_of(callee)}"
        names = frozenset(split_name(".".join(name)) for name in resolver.resolve(written, callee))
        names |= {name[1:] for name in names if name[2:] and name[0] == name[1]}  # As `datetime.now` is written.
        calls.append(Call(names, first.start_byte, callee.end_byte))
    return calls


class _Resolver:
    def __init__(self, source: Source) -> None:
        self._imported: dict[str, list[Name]] = {}
        for local, name in (binding for found in imports_of(source) for binding in found.bindings):
            self._imported.setdefault(local, []).append(name)
        # Outside Python an import's local name is the importer's choice, and a rule may well use it.
        self._keeps_written = source.language is not None and source.language.name != "python"
        self._defined: dict[str, list[_Definition]] = {}
        # A name can match two patterns, and the one that knows its value comes first.
        for captures in sorted(source.captures("definitions"), key=lambda found: "value" not in found):
            node = (captures.get("name") or captures["parameter"])[0]
            outers = list(parents(node))
            if outers[0].child_by_field_name("name") == node:
                del outers[0]  # A function's name belongs to the scope around it.
            scope = next((outer for outer in outers if outer.type in _SCOPES), source.tree)
            member = text_of(captures["member"][0]) if "member" in captures else ""
            definition = _Definition(scope, captures["value"][0] if "value" in captures else None, member)
            self._defined.setdefault(re.split(r"[^\w$]", text_of(node))[0], []).append(definition)

    def resolve(self, written: str, at: "Node", depth: int = 0) -> list[Name]:
        if len(written) > 500 or depth > _ALIAS_DEPTH:
            return []
        written = re.sub(r"(::)?<[^()]*>|[?!](?=\.)", "", "".join(written.split())).replace("::", ".").lstrip(".")
        written = written[1:-1] if written.startswith("(") and written.endswith(")") else written
        if loaded := _LOADED.match(written):
            written = loaded[1] + written[loaded.end() :]
        if not _DOTTED.fullmatch(written):
            return []
        first, *rest = written.split(".")
        if loaded:
            return [(first, *rest)]
        if definition := self._visible(first, at):
            _, value, member = definition
            aliased = self.resolve(text_of(value), value, depth + 1) if value else []
            return [(*name, *filter(None, [member]), *rest) for name in aliased]
        if first in self._imported:
            names = [(*name, *rest) for name in self._imported[first]]
            return [*names, (first, *rest)] if self._keeps_written and rest else names
        return [(first, *rest), *((*module, first, *rest) for module in self._imported.get(WILDCARD, ()))]

    def _visible(self, name: str, at: "Node") -> _Definition | None:
        """The innermost of the file's own definitions of a name that is in scope."""
        if name not in self._defined:
            return None
        in_function = False
        for scope in parents(at):
            hidden = in_function and scope.type == "class_definition"  # Methods do not see their class's names.
            in_function = in_function or scope.type in _SCOPES
            for definition in () if hidden else self._defined[name]:
                value = definition.value
                being_defined = value is not None and value.start_byte <= at.start_byte < value.end_byte
                fallback = scope.parent is None and name in self._imported  # `except ImportError: x = None`
                if definition.scope == scope and not being_defined and not fallback:
                    return definition
        return None
