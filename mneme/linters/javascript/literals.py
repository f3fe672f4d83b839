"""What a JavaScript module exports, as far as its literals say. It is parsed, and never run."""

import re
from typing import TYPE_CHECKING, Any

from mneme import limits
from mneme.errors import MnemeError
from mneme.languages.imports import resolve
from mneme.languages.reader import Import
from mneme.languages.source import Source, field_text, text_of
from mneme.linters import parsing
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import Tree

if TYPE_CHECKING:
    from tree_sitter import Node

SPREAD = "..."  # The key under which an object shows that something unknown was spread into it.

_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "await_expression")
# Helpers whose result is their arguments, as a list of settings.
_LISTING_HELPERS = re.compile(r"(\w+\.)?(defineConfig\w*|defineFlatConfig|config|composer?|withNuxt)")
_FROM_PACKAGES = {("@antfu/eslint-config", "GLOB_SRC"): "**/*.?([cm])[jt]s?(x)"}
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_ESCAPES = {"n": "\n", "t": "\t", "\n": ""}


class Computed:
    """A value that only running the program would give."""


COMPUTED = Computed()


class Table(dict[str, Any]):
    """An object that remembers the file and the line of each key."""

    def __init__(self) -> None:
        super().__init__()
        self.places: dict[str, tuple[str, int]] = {}


class Loader:
    """Reads one settings file, and the project's own modules that it takes values from."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.modules: dict[str, _Module] = {}
        self._values_left = limits.LINTER_VALUES

    def load(self, file: TextFile) -> Any:
        if file.name.endswith(("js", "ts")):
            module = self._module(file)
            if module.source.tree.has_error:
                raise MnemeError("it has a syntax error", path=file.path)
            return module.exported("default")
        is_json = file.text.lstrip().startswith(("{", "/"))
        return parsing.json(file, self.tree) if is_json else parsing.yaml(file)

    def find(self, importer: TextFile, specifier: str) -> TextFile | None:
        """The project's own file that a specifier leads to, which may be in a package of its workspace."""
        if specifier.startswith(".") and self.tree.is_file(importer.beside(specifier)):
            return TextFile.read(self.tree, importer.beside(specifier))
        found = Import(specifier, 0, 0, relative=specifier.startswith("."))
        for target in resolve(self.tree, importer.beside("settings.js"), found):
            if target.files:
                return TextFile.read(self.tree, target.files[0])
        return None

    def imported(self, importer: TextFile, specifier: str, name: str) -> Any:
        file = self.find(importer, specifier)
        if file is None or len(file.text) > limits.DRAFT_SOURCE_BYTES:
            return _FROM_PACKAGES.get((specifier, name), COMPUTED)
        if file.name.endswith(("js", "ts")):
            return self._module(file).exported(name)
        return self.load(file) if name == "default" and file.name.endswith(".json") else COMPUTED

    def _module(self, file: TextFile) -> "_Module":
        if file.path not in self.modules:
            self.modules[file.path] = _Module(file, self)
        return self.modules[file.path]

    def spend(self, values: int) -> None:
        """A few lines that each spread the last one twice would otherwise fill the memory."""
        self._values_left -= values
        if self._values_left < 0:
            raise MnemeError(f"it has more than {limits.LINTER_VALUES:,} values")


class _Module:
    def __init__(self, file: TextFile, loader: Loader) -> None:
        self.source = Source(file.path, file.text)
        self._file, self._loader = file, loader
        self._nodes: dict[str, Node | None] = {}  # What each name at the top is set to. `default` is the export.
        self._imports: dict[str, tuple[str, str]] = {}
        self._values: dict[str, Any] = {}
        for statement in self.source.tree.named_children:
            self._note(statement)

    def _note(self, statement: "Node") -> None:
        if statement.type == "import_statement":
            self._note_import(statement)
        elif statement.type == "export_statement":
            if value := statement.child_by_field_name("value"):
                self._nodes["default"] = value
            for inner in statement.named_children:
                self._note(inner)
        elif statement.type == "lexical_declaration" or statement.type == "variable_declaration":
            for declarator in statement.named_children:
                self._nodes[field_text(declarator, "name")] = declarator.child_by_field_name("value")
        elif statement.type == "expression_statement":
            assignment = statement.named_children[0]
            if field_text(assignment, "left") == "module.exports":
                self._nodes["default"] = assignment.child_by_field_name("right")

    def _note_import(self, statement: "Node") -> None:
        specifier = field_text(statement, "source")[1:-1]
        for clause in statement.named_children:
            for part in clause.named_children if clause.type == "import_clause" else ():
                if part.type == "identifier":
                    self._imports[text_of(part)] = specifier, "default"
                for named in part.named_children if part.type == "named_imports" else ():
                    name = field_text(named, "name")
                    self._imports[field_text(named, "alias") or name] = specifier, name

    def exported(self, name: str) -> Any:
        if name not in self._values:
            self._values[name] = COMPUTED  # A name that needs itself stays so.
            if name in self._imports:
                self._values[name] = self._loader.imported(self._file, *self._imports[name])
            else:
                self._values[name] = self._value(self._nodes.get(name))
        return self._values[name]

    def _value(self, node: "Node | None") -> Any:
        if node is None:
            return COMPUTED
        parts = _parts(node)
        match node.type:
            case "string" | "template_string":
                return self._text(parts)
            case "number":
                return int(text_of(node)) if text_of(node).isdigit() else COMPUTED
            case "identifier" | "shorthand_property_identifier":
                return self.exported(text_of(node))
            case "array":
                return self._list(parts)
            case "object":
                return self._table(parts)
            case "member_expression":
                return parsing.table_at(self._value(parts[0])).get(field_text(node, "property"), COMPUTED)
            case "binary_expression" if field_text(node, "operator") == "+":
                return self._joined([self._value(part) for part in parts])
            case "call_expression" if node.child_by_field_name("arguments"):
                return self._call(field_text(node, "function"), self._list(_parts(parts[-1])))
            case wrapper if wrapper in _WRAPPERS:
                return self._value(parts[0])
        return _CONSTANTS.get(node.type, COMPUTED)

    def _text(self, parts: list["Node"]) -> str | Computed:
        pieces = []
        for part in parts:
            if part.type == "template_substitution":
                pieces.append(self._value(_parts(part)[0]))
            elif part.type == "escape_sequence":
                pieces.append(_ESCAPES.get(text_of(part)[1:], text_of(part)[1:]))
            else:
                pieces.append(text_of(part))
        return self._joined(pieces)

    def _joined(self, pieces: list[Any]) -> str | Computed:
        if not all(isinstance(piece, str) for piece in pieces):
            return COMPUTED
        self._loader.spend(sum(map(len, pieces)) // limits.WHY_CHARS)
        return "".join(pieces)

    def _list(self, elements: list["Node"]) -> list[Any]:
        values: list[Any] = []
        for element in elements:
            if element.type == "spread_element":
                spread = self._value(_parts(element)[0])
                values += spread if isinstance(spread, list) else [COMPUTED]
            else:
                values.append(self._value(element))
        self._loader.spend(len(values))
        return values

    def _table(self, members: list["Node"]) -> Table:
        table = Table()
        for member in members:
            key_node = member.child_by_field_name("key")
            if member.type == "spread_element":
                spread = self._value(_parts(member)[0])
                table.update(spread if isinstance(spread, dict) else {SPREAD: COMPUTED})
                table.places.update(getattr(spread, "places", {}))
            elif member.type == "shorthand_property_identifier":
                table[text_of(member)] = self._value(member)
            elif key_node is not None:
                key = text_of(key_node).strip("'\"")
                table[key] = self._value(member.child_by_field_name("value"))
                table.places[key] = self._file.path, self.source.line_of(member.start_byte)
        self._loader.spend(len(table))
        return table

    def _call(self, function: str, arguments: list[Any]) -> Any:
        first = arguments[0] if arguments else COMPUTED
        if function == "require" and isinstance(first, str):
            return self._loader.imported(self._file, first, "default")
        if function == "require.resolve":
            return first
        if function == "antfu":  # The `ignores` among its options are for all that follows.
            return [{"ignores": parsing.table_at(first).get("ignores")}, *arguments]
        if function == "globalIgnores":
            return {"ignores": first}
        return arguments if _LISTING_HELPERS.fullmatch(function) else COMPUTED


def _parts(node: "Node") -> list["Node"]:
    return [child for child in node.named_children if child.type != "comment"]
