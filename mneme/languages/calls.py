"""The names that a file calls or reaches, followed through its imports, aliases and own definitions."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mneme.languages import mentions
from mneme.languages.imports import imports_of, resolve
from mneme.languages.reader import WILDCARD, Binding, CallSyntax, Import, Name, Spelt
from mneme.languages.source import Source, ancestors, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_SEPARATOR = re.compile(r"::|->|[./\\]")
_DOTTED = re.compile(r"[\w$@./-]+[?!]?")
_DECORATION = re.compile(r"(::)?<[^()]*>|[?!&]+(?=\.|->)")  # Type arguments, and the marks of `a?.b` and `a!.b`.
_LONGEST_NAME = 500
_ALIAS_DEPTH = 8


class Call(NamedTuple):
    names: frozenset[Name]  # Every full name that the callee may have.
    start: int
    end: int


class _Definition(NamedTuple):
    scope: "Node"
    value: "Node | None"
    member: str


def syntax_of(source: Source) -> CallSyntax:
    assert source.language
    return source.language.reader.calls


def split_name(written: str, syntax: CallSyntax) -> Name:
    """One spelling for `a.b`, `a::b` and `a/b`, and for a builtin with or without its namespace."""
    written = written.removeprefix("node:").removesuffix(syntax.macro_mark)
    name = tuple(filter(None, _SEPARATOR.split(written.lower() if syntax.ignores_case else written)))
    for prefix in syntax.implicit:
        if name[: len(prefix)] == prefix and name != prefix:
            return name[len(prefix) :]
    return name


def calls_of(source: Source) -> list[Call]:
    syntax = syntax_of(source)
    scopes = source.derive(_Scopes)
    calls = []
    for text, first, last in [*_callees(source, syntax), *syntax.more_calls(source)]:
        names = {split_name(".".join(name), syntax) for name in scopes.meanings(text, last)}
        # `datetime.datetime.now` is written, and named, as `datetime.now`.
        names |= {name[1:] for name in names if len(name) > 2 and name[0] == name[1]}
        calls.append(Call(frozenset(names), first.start_byte, last.end_byte))
    return sorted(calls, key=lambda call: call.start)


def unread_call(source: Source, word: str) -> int | None:
    """The line of what looks like a call of this word, in code that the grammar did not parse."""
    unparsed = {"ERROR", *syntax_of(source).unparsed}
    if not source.tree.has_error and unparsed == {"ERROR"}:
        return None
    read = {call.end for call in source.derive(calls_of)}
    for match in re.finditer(rb"(?<!\w)" + re.escape(word.encode()) + rb"(?=[ \t]*\()", source.code):
        node = source.tree.descendant_for_byte_range(*match.span())
        if node is None or match.end() in read or node.type.endswith("comment"):
            continue
        if node.type in unparsed or (node.parent and node.parent.type == "ERROR"):
            return source.line_of(match.start())
    return None


def reached_through_imports(source: Source) -> list[tuple[Import, Import]]:
    """What a file reaches below an import, as `scipy.stats` after `import scipy`. Each comes with that import."""
    assert source.language
    reader = source.language.reader
    if not reader.calls.references:
        return []
    scopes = source.derive(_Scopes)
    nodes = mentions.outermost(source.nodes(reader.calls.references))
    references = [Spelt(text_of(node), node, node) for node in nodes]
    reached = []
    for text, first, last in [*references, *reader.calls.more_references(source)]:
        local, *rest = _SEPARATOR.split("".join(text.split()))
        if not rest or not all(segment.isidentifier() for segment in rest) or scopes.own_definition(local, first):
            continue
        for binding, found in scopes.imported.get(local, {}).items():
            *path, member = filter(None, [binding.member, *rest])
            # A relative module may end in the separator already, as `..` does.
            joiner = "" if binding.module.endswith(reader.separator) or not path else reader.separator
            module = binding.module + joiner + reader.separator.join(path)
            mention = found._replace(module=module, members=(member,), bindings=(), uses=(), mention=True)
            reached.append((found, mention._replace(start=first.start_byte, end=last.end_byte)))
    return reached


def _callees(source: Source, syntax: CallSyntax) -> Iterator[Spelt]:
    for captures in source.captures(syntax.calls):
        callee = captures["callee"][0]
        receiver = captures.get("receiver", [callee])[0]
        if callee.end_byte - receiver.start_byte <= _LONGEST_NAME:
            text = text_of(callee) if receiver == callee else f"{text_of(receiver)}.{text_of(callee)}"
            yield Spelt(text, receiver, callee)


class _Scopes:
    """What the first word of a dotted name means at each place in a file."""

    def __init__(self, source: Source) -> None:
        self._source, self._syntax = source, syntax_of(source)
        self.imported: dict[str, dict[Binding, Import]] = {}
        for found in imports_of(source).found:
            for binding in found.bindings:
                self.imported.setdefault(binding.local, {}).setdefault(binding, found)
        self._modules: dict[str, list[str]] = {}
        self._defined: dict[str, dict[int, list[_Definition]]] = {}
        # A name can match two patterns, and the one that knows its value comes first.
        for captures in sorted(source.captures(self._syntax.definitions), key=lambda found: "value" not in found):
            node = (captures.get("name") or captures["parameter"])[0]
            name = re.split(r"[^\w$]", text_of(node))[0]
            value = captures["value"][0] if "value" in captures else None
            member = text_of(captures["member"][0]) if "member" in captures else ""
            scope = self._scope_of(captures.get("owner", [node])[0])
            self._defined.setdefault(name, {}).setdefault(scope.id, []).append(_Definition(scope, value, member))

    def _scope_of(self, name: "Node") -> "Node":
        for outer in ancestors(self._source.tree, name):
            is_its_own_name = outer.child_by_field_name("name") == name  # That belongs to the scope around it.
            if outer.type in self._syntax.scopes and not is_its_own_name:
                return outer
        return self._source.tree

    def meanings(self, written: str, at: "Node", depth: int = 0) -> list[Name]:
        """The full names that a dotted name may stand for."""
        if len(written) > _LONGEST_NAME or depth > _ALIAS_DEPTH:
            return []
        written = "".join(written.split())
        if written.startswith("(") and written.endswith(")"):
            written = written[1:-1]
        if loaded := self._syntax.loaded(written):
            module, rest_text = loaded
            below = tuple(filter(None, _DECORATION.sub("", rest_text).split(".")))
            return [(name, *below) for name in self._module_names(Import(module, 0, 0))]
        written = _DECORATION.sub("", written).removeprefix("global::")
        is_absolute = written.startswith(("::", "\\"))
        written = _SEPARATOR.sub(".", written).lstrip(".")
        if not _DOTTED.fullmatch(written):
            return []
        first, *rest = written.split(".")
        if is_absolute:
            return [(first, *rest)]
        if definition := self.own_definition(first, at):
            _, value, member = definition
            aliased = self.meanings(text_of(value), value, depth + 1) if value else []
            return [(*name, member, *rest) for name in aliased]
        if first in self.imported:
            names = [(*name, *rest) for name in self._imported_as(first)]
            return [*names, (first, *rest)] if self._syntax.keeps_written and rest else names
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
        by_scope = self._defined.get(name)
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
