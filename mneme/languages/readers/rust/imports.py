"""Rust's `use` trees, `extern crate`, and paths written out in full, inside macros and attributes too."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme.languages.reader import WILDCARD, Binding, Import, Name, Spelt
from mneme.languages.readers import mentions
from mneme.languages.source import Source, field_text, is_inside, parents, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

PATHS = "[(scoped_identifier) (scoped_type_identifier)] @name"
RELATIVE = ("crate", "self", "super")

_DECLARATIONS = "(use_declaration argument: (_) @tree) (extern_crate_declaration name: (identifier) @tree)"
_USED_NAMES = """
    (type_identifier) @name
    (scoped_identifier path: (identifier) @name)
    (scoped_type_identifier path: (identifier) @name)
    (call_expression function: (identifier) @name)
"""
_OWN_ITEMS = """
    (struct_item name: (_) @name)
    (enum_item name: (_) @name)
    (union_item name: (_) @name)
    (trait_item name: (_) @name)
    (source_file (type_item name: (_) @name))
    (source_file (function_item name: (_) @name))
"""
# A path can start with one of these, and none of them is a crate.
_NOT_A_CRATE = re.compile(r"[A-Z<$].*|[iu](8|16|32|64|128|size)|f32|f64|bool|char|str|clippy|rustfmt|diagnostic")
_CALLED = re.compile(rb"\(|![ \t]*[(\[{]|::<[^;{}]{0,400}?>\(")


def read(source: Source) -> list[Import]:
    own_modules = {text_of(node) for node in source.nodes("(mod_item name: (identifier) @name)")}
    statements = [found for node in source.nodes(_DECLARATIONS) for found in _declaration(node)]
    bound = {
        binding.local: f"{binding.module}::{binding.member}".removesuffix("::")
        for found in statements
        for binding in found.bindings
        if binding.local != _split(binding.module)[0]
    }
    statements = [_anchored(found, own_modules, bound) for found in statements]
    if mentions.has_wildcard(statements):
        used = [node for node in source.nodes(_USED_NAMES) if not is_inside(node, ("use_declaration",))]
        own_names = own_modules.union(map(text_of, source.nodes(_OWN_ITEMS)))
        statements = mentions.with_uses(statements, set(map(text_of, used)) - own_names)
    written_out = [
        _anchored(found, own_modules, {}) for found in _mentions(source) if _split(found.module)[0] not in bound
    ]
    every = [*statements, *mentions.first_of_each(written_out)]
    return [found for found in every if not _NOT_A_CRATE.fullmatch(_split(found.module)[0])]


def _split(path: str) -> Name:
    return tuple(filter(None, path.split("::"))) or ("",)


def _anchored(found: Import, own_modules: set[str], bound: dict[str, str]) -> Import:
    """The import, spelt from a crate or from `self`, where it starts with one of the file's own names."""

    def anchor(path: str) -> str:
        first, *rest = _split(path)
        if path.startswith("::"):
            return path.removeprefix("::")
        if first in own_modules:
            return f"self::{path}"
        return "::".join([bound.get(first, first), *rest])

    module = anchor(found.module)
    bindings = tuple(binding._replace(module=anchor(binding.module)) for binding in found.bindings)
    return found._replace(module=module, bindings=bindings, relative=_split(module)[0] in RELATIVE)


def _inline_modules(node: "Node") -> str:
    names = [field_text(outer, "name") for outer in parents(node) if outer.type == "mod_item"]
    return "::".join(reversed(names))


def _declaration(top: "Node") -> Iterator[Import]:
    """One import for each module that a tree takes names from."""
    lazy = is_inside(top, ("function_item",))
    within = _inline_modules(top)
    crate_alias = field_text(top.parent, "alias") if top.parent else ""
    is_extern = top.parent is not None and top.parent.type == "extern_crate_declaration"
    groups: dict[str, Import] = {}
    for leaf, path in _leaves(top):
        prefix, _, last = path.rpartition("::")
        module, member = (prefix, last) if prefix else (path, "")
        if is_extern:
            module = f"::{module}"
        if member in ("self", WILDCARD):
            member = ""
        alias = crate_alias or field_text(leaf, "alias")
        local = WILDCARD if last == WILDCARD else alias or member or _split(module)[-1]
        group = groups.get(module) or Import(module, leaf.start_byte, leaf.end_byte, lazy=lazy, within=within)
        bindings = (*group.bindings, Binding(local, module, member))
        groups[module] = group._replace(bindings=bindings)
    for group in groups.values():
        members = tuple(binding.member for binding in group.bindings)  # "" stands for the module itself.
        yield group._replace(members=members if any(members) else ())


def _leaves(top: "Node") -> Iterator[tuple["Node", str]]:
    pending = [(top, "")]
    while pending:
        node, prefix = pending.pop()
        if node.type in ("scoped_use_list", "use_list"):
            if path := mentions.compact(node.child_by_field_name("path")):
                prefix += path + "::"
            items = (node.child_by_field_name("list") or node).named_children
            pending += [(item, prefix) for item in reversed(items) if not item.type.endswith("comment")]
        elif path := mentions.compact(node.child_by_field_name("path") if node.type == "use_as_clause" else node):
            yield node, prefix + path


def _mentions(source: Source) -> Iterator[Import]:
    nodes = [node for node in mentions.outermost(source.nodes(PATHS)) if not _is_in_a_declaration(node)]
    paths = [Spelt(mentions.compact(node), node, node) for node in nodes]
    for text, first, last in [*paths, *paths_in_macros(source)]:
        path = re.split(r"(?:::)?<", text, maxsplit=1)[0]
        if "::" in path:
            yield Import(path, first.start_byte, last.end_byte, mention=True, within=_inline_modules(first))


def _is_in_a_declaration(node: "Node") -> bool:
    return node.parent is not None and node.parent.type.startswith(("use_", "scoped_use", "visibility"))


def paths_in_macros(source: Source) -> list[Spelt]:
    return [name for name in source.derive(_names_in_macros) if name.first != name.last]


def calls_in_macros(source: Source) -> Iterator[Spelt]:
    for name in source.derive(_names_in_macros):
        if not _CALLED.match(source.code, name.last.end_byte) or is_inside(name.first, ("attribute",)):
            continue
        first, words = name.first, [name.text]
        while (dot := first.prev_sibling) and dot.type == "." and dot.prev_sibling:  # It is a method.
            first = dot.prev_sibling
            words.insert(0, text_of(first))
        yield Spelt(".".join(words), first, name.last)


def _names_in_macros(source: Source) -> list[Spelt]:
    """The grammar leaves the arguments of a macro or an attribute as a row of tokens."""
    names = []
    for group in source.nodes("(token_tree) @tokens"):
        for run in _runs(group.children):
            if run[0].type in ("identifier", *RELATIVE):
                names.append(Spelt("::".join(map(text_of, run)), run[0], run[-1]))
    return names


def _runs(tokens: list["Node"]) -> list[list["Node"]]:
    """The tokens in groups, where those that `::` joins are one."""
    runs: list[list[Node]] = []
    is_joined = False
    for token in tokens:
        if token.type == "::":
            is_joined = bool(runs) and runs[-1][-1].end_byte == token.start_byte and runs[-1][-1].type not in "([{,"
        elif is_joined and token.type in ("identifier", "super"):
            runs[-1].append(token)
            is_joined = False
        else:
            runs.append([token])
            is_joined = False
    return runs
