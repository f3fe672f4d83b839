"""Python's imports: statements, and `import_module` and `__import__` with a literal name."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme import limits
from mneme.languages.reader import COMPUTED, WILDCARD, Binding, Import
from mneme.languages.readers import mentions
from mneme.languages.source import Source, field_text, is_inside, parents, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_STATEMENTS = ("import_statement", "import_from_statement", "future_import_statement")
_LOADERS = {"importlib.import_module", "importlib.__import__", "__import__", "builtins.__import__"}
_OWN_NAMES = """
    (module (function_definition name: (identifier) @name))
    (module (class_definition name: (identifier) @name))
    (module (decorated_definition definition: (_ name: (identifier) @name)))
"""
_FLAG = "TYPE_CHECKING"
_PATH_EDIT = re.compile(rb"(?m)^[ \t]*sys\.path(?:\.(?:insert|append|extend)\(|(?:\[.*\])? *\+?= )")
EDITED_PATH = "sys.path"  # What an import is `within` if the file has added to that list above it.
_KEYWORD = re.compile(rb"import\b([\s\\]*\*)?")
_DEFINITION = re.compile(rb"\n[ \t]*(?:def |class |async def |@)")


def end(code: bytes) -> int:
    """A wildcard and a loader can be used anywhere, so their files are needed whole."""
    keywords = list(_KEYWORD.finditer(code))
    if any(keyword[1] for keyword in keywords) or b"import_module" in code or b"__import__" in code:
        return len(code)
    following = _DEFINITION.search(code, keywords[-1].start() if keywords else 0)
    return following.start() + 1 if following else len(code)


def read(source: Source) -> list[Import]:
    statements = [(node, list(_statement(node))) for node in source.nodes_around(b"import", _STATEMENTS)]
    bindings = [binding for _, entries in statements for entry in entries for binding in entry.bindings]
    flags = {_FLAG, "MYPY"} | {binding.local for binding in bindings if binding.member == _FLAG}
    found = []
    for node, entries in statements:
        type_only = _is_for_type_checking(node, flags)
        lazy = is_inside(node, ("function_definition",)) or source.code.endswith(b"lazy ", 0, node.start_byte)
        found += [entry._replace(type_only=type_only, lazy=lazy) for entry in entries]
    if mentions.has_wildcard(found):
        used = {text_of(node) for node in source.nodes("(primary_expression/identifier) @name")}
        own_names = set(map(text_of, source.nodes(_OWN_NAMES)))
        found = mentions.with_uses(found, used - own_names)
    if b"import_module" in source.code or b"__import__" in source.code:
        found += _dynamic(source, bindings)
    if edit := _PATH_EDIT.search(source.code) if b"sys.path" in source.code else None:
        found = [entry._replace(within=EDITED_PATH) if entry.start > edit.start() else entry for entry in found]
    return [entry._replace(relative=True) if entry.module.startswith(".") else entry for entry in found]


def _dotted(node: "Node | None") -> str:
    return "".join(text_of(node).replace("\\", "").split())


def _statement(statement: "Node") -> Iterator[Import]:
    items = [
        (item, _dotted(item.child_by_field_name("name") or item), field_text(item, "alias"))
        for item in statement.children_by_field_name("name")
    ]
    items = [(item, name, alias) for item, name, alias in items if name]
    if statement.type == "import_statement":
        for item, name, alias in items:
            top = name.partition(".")[0]
            binding = Binding(alias, name) if alias else Binding(top, top)
            yield Import(name, item.start_byte, item.end_byte, bindings=(binding,))
        return
    module = _dotted(statement.child_by_field_name("module_name")) or "__future__"
    members = tuple(name for _, name, _ in items)
    bindings = tuple(Binding(alias or name, module, name) for _, name, alias in items)
    bindings = bindings or (Binding(WILDCARD, module),)
    yield Import(module, statement.start_byte, statement.end_byte, members, bindings)


def _is_for_type_checking(node: "Node", flags: set[str]) -> bool:
    for block in parents(node):
        branch = block.parent
        if block.type != "block" or branch is None:
            continue
        if _when_run(branch.child_by_field_name("condition"), flags) is False:
            return True
        statement = branch.parent if branch.parent and branch.parent.type == "if_statement" else None
        opposite = statement.child_by_field_name("condition") if statement else None
        if branch.type == "else_clause" and _when_run(opposite, flags) is True:
            return True
    return False


def _when_run(condition: "Node | None", flags: set[str], depth: int = 0) -> bool | None:
    """What a condition is whenever the program runs, if the type checker's flag settles that."""
    if condition is None or depth > limits.ALIAS_DEPTH:
        return None
    operands = [_when_run(child, flags, depth + 1) for child in condition.named_children if child.type != "comment"]
    match condition.type, operands:
        case "parenthesized_expression", [value]:
            return value
        case "not_operator", [bool(value)]:
            return not value
        case "boolean_operator", _:
            settling = field_text(condition, "operator") == "or"
            return settling if settling in operands else (None if None in operands else not settling)
        case "comparison_operator", [bool(left), bool(right)]:
            return {"is": left == right, "==": left == right, "is not": left != right, "!=": left != right}.get(
                field_text(condition, "operators")
            )
        case "true" | "false", _:
            return condition.type == "true"
    is_flag = field_text(condition, "attribute") == _FLAG or text_of(condition) in flags
    return False if is_flag else None


def _dynamic(source: Source, bindings: list[Binding]) -> Iterator[Import]:
    meanings = {local: f"{module}.{member}".rstrip(".") for local, module, member in bindings}
    words = {"import_module", "__import__"} | {local for local, meaning in meanings.items() if meaning in _LOADERS}
    for call in source.nodes_around(rf"\b(?:{'|'.join(sorted(words))})\b".encode(), ("call",)):
        callee, arguments = call.child_by_field_name("function"), call.child_by_field_name("arguments")
        if callee is None or arguments is None:
            continue
        first, dot, rest = text_of(callee).partition(".")
        if meanings.get(first, first) + dot + rest not in _LOADERS:
            continue
        if arguments.named_children:
            yield Import(_loaded_module(arguments) or COMPUTED, callee.start_byte, arguments.end_byte, lazy=True)


def _loaded_module(arguments: "Node") -> str:
    given: dict[str, Node | None] = {}
    for item in arguments.named_children:
        if item.type == "keyword_argument":
            given[field_text(item, "name")] = item.child_by_field_name("value")
        elif item.type != "comment":
            given.setdefault("package" if given else "name", item)
    written = _literal(given.get("name"))
    if not written.startswith(".") or text_of(given.get("package")) == "__package__":
        return written
    package = _literal(given.get("package"))
    if not package:
        return ""
    below = written.lstrip(".")
    level = len(written) - len(below)
    base = package.rsplit(".", level - 1)[0]
    return f"{base}.{below}".rstrip(".")


def _literal(node: "Node | None") -> str:
    if node is None or node.type != "string":
        return ""
    parts = node.named_children[1:-1]
    is_plain = [part.type for part in parts] == ["string_content"]
    return text_of(parts[0]) if is_plain else ""
