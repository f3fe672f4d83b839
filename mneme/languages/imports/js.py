"""Imports in JavaScript and TypeScript: statements, re-exports, `require` and `import()`."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme.languages.imports import Import, Name
from mneme.languages.source import Source, parents, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE_POSITIONS = {"type_annotation", "type_alias_declaration", "type_query", "type_arguments", "interface_declaration"}


def module_name(specifier: str) -> Name:
    return tuple(specifier.removeprefix("node:").split("/"))


def without_extension(path: str) -> str:
    return re.sub(r"\.[cm]?[jt]sx?$", "", path)


def read(source: Source) -> Iterator[Import]:
    for captures in source.captures("imports"):
        statement, literal = captures["import"][0], captures["module"][0]
        if "loader" in captures and not _loads(captures["loader"][0], literal):
            continue
        if any(part.type == "template_substitution" for part in literal.children):
            continue
        specifier = text_of(literal)[1:-1]
        local = specifier.split("/")[0] in (".", "..")
        if local:
            specifier = without_extension(posixpath.normpath(posixpath.join(posixpath.dirname(source.path), specifier)))
        module = module_name(specifier)
        # A waiver goes above the statement, so a finding belongs on its first line.
        start = literal.start_byte if literal.start_point.row == statement.start_point.row else statement.start_byte
        bindings = tuple(_bindings(statement, module))
        yield Import(
            module,
            start,
            literal.end_byte,
            bindings=bindings,
            type_only=_type_only(statement),
            local=local,
            relative=local,
        )


def _loads(loader: "Node", literal: "Node") -> bool:
    arguments = literal.parent.named_children if literal.parent else []
    return text_of(loader) in ("import", "require") and next(a for a in arguments if a.type != "comment") == literal


def _specifiers(statement: "Node") -> list["Node"]:
    """What a statement imports or re-exports: default names, namespaces and named specifiers."""
    clauses = [child for child in statement.children if child.type.endswith("_clause")]
    parts = [part for clause in clauses for part in clause.named_children]
    flat = [item for part in parts for item in (part.named_children if part.type == "named_imports" else [part])]
    return [item for item in flat if item.type not in ("comment", "string")]


def _bindings(statement: "Node", module: Name) -> Iterator[tuple[str, Name]]:
    for item in _specifiers(statement):
        if item.type == "import_specifier":
            name = text_of(item.child_by_field_name("name"))
            yield text_of(item.child_by_field_name("alias")) or name, module if name == "default" else (*module, name)
        elif item.type in ("identifier", "namespace_import"):
            yield text_of(item).split()[-1], module


def _type_only(statement: "Node") -> bool:
    def marked(node: "Node") -> bool:
        return any(text_of(child) == "type" for child in node.children if child.type in ("type", "ERROR"))

    if statement.type == "call_expression":
        return any(outer.type in _TYPE_POSITIONS for outer in parents(statement))
    specifiers = _specifiers(statement)
    return marked(statement) or (bool(specifiers) and all(map(marked, specifiers)))
