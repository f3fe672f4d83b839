"""Python's imports: statements, relative forms, and literal `import_module` and `__import__` calls."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme.languages.imports import WILDCARD, Import, Name
from mneme.languages.source import Source, parents, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_LOADERS = {("importlib", "import_module"), ("importlib", "__import__"), ("__import__",), ("builtins", "__import__")}


def read(source: Source) -> list[Import]:
    found = [entry for captures in source.captures("imports") for entry in _statement(source, captures["import"][0])]
    if b"import_module" in source.data or b"__import__" in source.data:
        found += _dynamic(source, {local: name for entry in found for local, name in entry.bindings})
    return found


def _name(node: "Node | None") -> Name:
    return tuple(text_of(part) for part in node.named_children if part.type == "identifier") if node else ()


def _statement(source: Source, statement: "Node") -> Iterator[Import]:
    type_only = _under_type_checking(statement)
    items = [
        (item, _name(item.child_by_field_name("name") or item), text_of(item.child_by_field_name("alias")))
        for item in statement.children_by_field_name("name")
    ]
    items = [item for item in items if item[1]]
    if statement.type == "import_statement":
        for item, name, alias in items:
            binding = (alias, name) if alias else (name[0], name[:1])
            yield Import(name, item.start_byte, item.end_byte, bindings=(binding,), type_only=type_only)
        return
    origin = statement.child_by_field_name("module_name")
    written = "".join(text_of(origin).replace("\\", "").split()) if origin else "__future__"
    module, other_names = _absolute(source, written)
    bindings = [(alias or name[0], module + name) for _, name, alias in items] or [(WILDCARD, module)]
    members = tuple(name[0] for _, name, _ in items)
    start, end = statement.start_byte, statement.end_byte
    yield Import(
        module,
        start,
        end,
        members,
        tuple(bindings),
        type_only,
        other_names=other_names,
        relative=written.startswith("."),
    )


def _absolute(source: Source, written: str) -> tuple[Name, tuple[Name, ...]]:
    """A module's name from its top package, then its names if that package is inside a namespace package."""
    tail = tuple(filter(None, written.split(".")))
    level = len(written) - len(written.lstrip("."))
    if not level:
        return tail, ()
    package = source.path.split("/")[:-level]
    tops = [depth for depth in range(len(package)) if source.exists("/".join([*package[: depth + 1], "__init__.py"]))]
    top = min(tops, default=len(package) - 1)
    names = [(*package[start:], *tail) for start in range(top, -1, -1)]
    return (names[0], tuple(names[1:])) if names else ((".", *tail), ())


def _under_type_checking(node: "Node") -> bool:
    for block in parents(node):
        if block.type == "block" and (branch := block.parent) and branch.type in ("if_statement", "elif_clause"):
            condition = text_of(branch.child_by_field_name("condition")).strip("()")
            if condition.replace(".", "").isidentifier() and condition.split(".")[-1] == "TYPE_CHECKING":
                return True
    return False


def _dynamic(source: Source, bindings: dict[str, Name]) -> Iterator[Import]:
    for captures in source.captures("dynamic imports"):
        callee = captures["callee"][0]
        first, *rest = text_of(callee).split(".")
        if (*bindings.get(first, (first,)), *rest) not in _LOADERS:
            continue
        given: dict[str, Node | None] = {}
        for item in (item for item in captures["arguments"][0].named_children if item.type != "comment"):
            if item.type == "keyword_argument":
                given[text_of(item.child_by_field_name("name"))] = item.child_by_field_name("value")
            else:
                given.setdefault("package" if given else "name", item)
        written, package = _literal(given.get("name")), _literal(given.get("package"))
        if written.startswith(".") and package:
            level = len(written) - len(written.lstrip("."))
            written = ".".join([package.rsplit(".", level - 1)[0], written[level:]])
        if written and (not written.startswith(".") or text_of(given.get("package")) == "__package__"):
            module, other_names = _absolute(source, written)
            yield Import(module, callee.start_byte, captures["arguments"][0].end_byte, other_names=other_names)


def _literal(node: "Node | None") -> str:
    parts = node.named_children[1:-1] if node and node.type == "string" else []
    return text_of(parts[0]) if [part.type for part in parts] == ["string_content"] else ""
