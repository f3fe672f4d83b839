"""What a dotted name means at a place in a file: an import, an alias, or one of the file's own definitions."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from mneme import limits
from mneme.languages.imports import imports_of, resolve
from mneme.languages.reader import WILDCARD, Binding, Import, Name
from mneme.languages.source import Captures, Source, ancestors, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

SEPARATOR = re.compile(r"::|->|[./\\]")

_DOTTED = re.compile(r"[\w$@./-]+[?!]?")
_TYPE_ARGUMENTS = re.compile(r"(::)?<(?:->|=>|[^<>])*>")  # The innermost.
_MARK = re.compile(r"[?!&]+(?=\.|->)")  # Of `a?.b` and `a!.b`.


def undecorated(written: str) -> str:
    """A dotted name without its spaces, its type arguments and its marks."""
    written, count = "".join(written.split()), 1
    while count:
        written, count = _TYPE_ARGUMENTS.subn("", written)
    return _MARK.sub("", written)


class _Definition(NamedTuple):
    value: "Node | None"  # What it is an alias of, if it may be one.
    member: str


class Scopes:
    def __init__(self, source: Source) -> None:
        assert source.language
        self._source, self._syntax = source, source.language.reader.calls
        self.imported: dict[str, dict[Binding, Import]] = {}  # By the local name.
        ambient = [found for _, found in source.language.reader.ambient(source.project, source.path)]
        for found in [*imports_of(source).found, *ambient]:
            for binding in found.bindings:
                self.imported.setdefault(binding.local, {}).setdefault(binding, found)
        self._modules: dict[str, list[str]] = {}
        self._by_scope: dict[str, dict[int, list[_Definition]]] = {}

    @cached_property
    def _definitions(self) -> dict[str, list[Captures]]:
        by_name: dict[str, list[Captures]] = {}
        for captures in self._source.captures(self._syntax.definitions):
            node = (captures.get("name") or captures["parameter"])[0]
            name = re.split(r"[^\w$]", text_of(node), maxsplit=1)[0]
            by_name.setdefault(name, []).append(captures)
        return by_name

    def may_be_an_alias(self, name: str) -> bool:
        return name in self.imported or any("value" in captures for captures in self._definitions.get(name, ()))

    def _definitions_by_scope(self, name: str) -> dict[int, list[_Definition]]:
        if name not in self._by_scope:
            by_scope = self._by_scope[name] = {}
            # A name can match two patterns, and the one that knows its value comes first.
            for captures in sorted(self._definitions.get(name, ()), key=lambda found: "value" not in found):
                scope = self._scope_of((captures.get("owner") or captures.get("name") or captures["parameter"])[0])
                value = captures["value"][0] if "value" in captures else None
                member = text_of(captures["member"][0]) if "member" in captures else ""
                by_scope.setdefault(scope.id, []).append(_Definition(value, member))
        return self._by_scope[name]

    def _scope_of(self, name: "Node") -> "Node":
        for outer in ancestors(self._source.tree, name):
            is_its_own_name = outer.child_by_field_name("name") == name  # That belongs to the scope around it.
            if outer.type in self._syntax.scopes and not is_its_own_name:
                return outer
        return self._source.tree

    def meanings(self, written: str, at: "Node", depth: int = 0) -> list[Name]:
        """The full names that a dotted name may stand for."""
        if len(written) > limits.DOTTED_NAME_BYTES or depth > limits.ALIAS_DEPTH:
            return []
        written = "".join(written.split())
        if written.startswith("(") and written.endswith(")"):
            written = written[1:-1]
        if loaded := self._syntax.loaded(written):
            module, rest_text = loaded
            below = tuple(filter(None, undecorated(rest_text).split(".")))
            return [(name, *below) for name in self._module_names(Import(module, 0, 0))]
        written = undecorated(written).removeprefix("global::")
        is_absolute = written.startswith(("::", "\\"))
        written = SEPARATOR.sub(".", written).lstrip(".")
        if not _DOTTED.fullmatch(written):
            return []
        first, *rest = written.split(".")
        if is_absolute:
            return [(first, *rest)]
        if definition := self.own_definition(first, at):
            value, member = definition
            aliased = self.meanings(self._syntax.spell(value), value, depth + 1) if value else []
            return [(*name, member, *rest) for name in aliased]
        if first in self.imported:
            names = [(*name, *rest) for name in self._imported_as(first)]
            return [*names, (first, *rest)] if rest and self._syntax.keeps_written(written) else names
        return [(first, *rest), *((*name, first, *rest) for name in self._imported_as(WILDCARD))]

    def _imported_as(self, local: str) -> Iterator[Name]:
        for binding, found in self.imported.get(local, {}).items():
            for module in self._module_names(found._replace(module=binding.module, members=())):
                yield module, binding.member

    def _module_names(self, found: Import) -> list[str]:
        if not found.relative and not self._syntax.has_aliases:
            return [found.module]
        if found.module not in self._modules:
            source = self._source
            targets = resolve(source.project, source.path, found, source.language)
            full_names = [".".join(name) for target in targets for name in target.names]
            self._modules[found.module] = [*full_names, *(target.module for target in targets)]
        return self._modules[found.module]

    def own_definition(self, name: str, at: "Node") -> _Definition | None:
        """The innermost of the file's own definitions of a name that is in scope."""
        by_scope = self._definitions_by_scope(name)
        if not by_scope:
            return None
        is_in_a_function = False
        for scope in ancestors(self._source.tree, at):
            is_closed = is_in_a_function and scope.type in self._syntax.closed_scopes
            is_fallback = scope.parent is None and name in self.imported  # As in `except ImportError: x = None`.
            is_in_a_function = is_in_a_function or scope.type in self._syntax.scopes
            if is_closed or is_fallback:
                continue
            for definition in by_scope.get(scope.id, ()):
                value = definition.value
                is_being_defined = value is not None and value.start_byte <= at.start_byte < value.end_byte
                if not is_being_defined:
                    return definition
        return None
