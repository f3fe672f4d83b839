"""Rust's `use` trees and `extern crate`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme.languages.imports import WILDCARD, Import, Name
from mneme.languages.imports.plain import qualified_names
from mneme.languages.source import Source, parents, text_of

if TYPE_CHECKING:
    from tree_sitter import Node


def read(source: Source) -> Iterator[Import]:
    own_modules = _own_modules(source)
    found = [
        entry
        for captures in source.captures("imports")
        for entry in _tree(captures["tree"][0], text_of(captures["alias"][0]) if "alias" in captures else "")
    ]
    bound = {local for entry in found for local, name in entry.bindings if len(name) > 1}
    mentions = [entry for entry in qualified_names(source, "::") if entry.module[0] not in bound]
    for entry in found + mentions:
        module = ("self", *entry.module) if entry.module[0] in own_modules else entry.module
        yield entry._replace(module=_from_crate(source, module, entry.start))


def _own_modules(source: Source) -> set[str]:
    return {text_of(item.child_by_field_name("name")) for item in source.tree.children if item.type == "mod_item"}


def _path(node: "Node | None") -> Name:
    return tuple(filter(None, "".join(text_of(node).split()).split("::")))


def _tree(top: "Node", top_alias: str) -> list[Import]:
    """One import for each module that a tree takes names from."""
    groups: dict[Name, Import] = {}
    pending: list[tuple[Node, Name]] = [(top, ())]
    while pending:
        node, prefix = pending.pop()
        if node.type in ("scoped_use_list", "use_list"):
            prefix += _path(node.child_by_field_name("path"))
            items = (node.child_by_field_name("list") or node).named_children
            pending += [(item, prefix) for item in reversed(items) if not item.type.endswith("comment")]
        elif full := prefix + _path(node.child_by_field_name("path") if node.type == "use_as_clause" else node):
            named = full[:-1] if full[-1] in ("self", WILDCARD) and len(full) > 1 else full
            alias = top_alias or text_of(node.child_by_field_name("alias"))
            binding = (WILDCARD if full[-1] == WILDCARD else alias or named[-1], named)
            module = full[:-1] or full
            group = groups.get(module) or Import(module, node.start_byte, node.end_byte)
            members = group.members + full[len(module) :]
            groups[module] = group._replace(members=members, bindings=(*group.bindings, binding))
    return list(groups.values())


def _from_crate(source: Source, module: Name, offset: int) -> Name:
    """Spell a `self::` or `super::` path from `crate`."""
    _, found, below = f"/{source.path}".removesuffix(".rs").rpartition("/src/")
    if module[0] not in ("self", "super") or not found:
        return module
    here = ["crate", *below.split("/")]
    if here[-1] == "mod" or here[1:] in (["lib"], ["main"]):
        here.pop()
    if node := source.tree.descendant_for_byte_range(offset, offset):
        here += reversed([text_of(m.child_by_field_name("name")) for m in parents(node) if m.type == "mod_item"])
    kept = here[: max(1, len(here) - module.count("super"))]
    return (*kept, *(part for part in module if part not in ("self", "super")))
