"""Editing a JSON settings file in place. Its comments, order, indentation and line endings stay as they are."""

import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from mneme.errors import MnemeError

if TYPE_CHECKING:
    from tree_sitter import Node

Place = Sequence[str | int]  # The keys and indexes that lead to a value.

_BOM = "\ufeff"
_UNSAFE = ("its layout cannot be edited safely", "Save it as plain JSON.")
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*[\s\S]*?\*/')
_STRING_OR_LAST_COMMA = re.compile(r'"(?:[^"\\\n]|\\.)*"|,(?=\s*[\]}])')


def load(text: str, allows_comments: bool = False) -> dict[str, Any]:
    """The settings. A blank file has none."""
    text = text.removeprefix(_BOM)
    if allows_comments:
        text = _STRING_OR_COMMENT.sub(_blanked, text)
    try:
        settings = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise MnemeError(f"the JSON is not valid ({_cause(error)})", "Mend it first.", line=error.lineno) from error
    except RecursionError as error:
        raise MnemeError("the JSON is nested too deeply", "Mend it first.") from error
    if not isinstance(settings, dict):
        raise MnemeError("the file does not hold a JSON object", "Mend it first.")
    return settings


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("//", "/*")):
        return "this file may not have comments"
    if "trailing comma" in error.msg or (before.endswith(",") and rest.startswith(("}", "]"))):
        return "a comma follows the last item"
    return error.msg


def load_or_empty(text: str, allows_comments: bool = False) -> dict[str, Any]:
    """The settings as the host has them, which skips a file that it cannot read."""
    try:
        return load(text, allows_comments)
    except MnemeError:
        return {}


def load_leniently(text: str) -> dict[str, Any]:
    """The settings of a host that takes comments, and a comma after the last item."""
    text = _STRING_OR_COMMENT.sub(_blanked, text)
    return load_or_empty(_STRING_OR_LAST_COMMA.sub(_blanked, text))


def _blanked(match: re.Match[str]) -> str:
    return match[0] if match[0].startswith('"') else re.sub(r"[^\n]", " ", match[0])


def value_at(settings: Any, *keys: str) -> Any:
    """The value that the keys lead to, or None."""
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings


def add(text: str, keys: Sequence[str], value: Any) -> str:
    """Add a member, or with a list as `value` an item to the array there. Missing objects on the way are made."""
    document = _Document(text)
    node, missing = document.top, list(keys)
    while missing and node.type == "object" and (member := _child(node, missing[0])):
        node = _value_of(member)
        missing.pop(0)
    for key in reversed(missing):
        value = {key: value}
    if node.type == "null":
        return document.spliced(node.start_byte, node.end_byte, document.rendered(value, document.indent_at(node)))
    wanted = "object" if isinstance(value, dict) else "array"
    if node.type != wanted:
        found = ".".join(keys[: len(keys) - len(missing)])
        raise MnemeError(f"`{found}` is not an {wanted}", "Mend it first.", line=document.line_of(node))
    return document.extended(node, value)


def remove(text: str, place: Place) -> str:
    """Remove a member or an item, and each container that holds nothing else."""
    document = _Document(text)
    container, doomed = document.top, None
    for step in place:
        child = _child(container, step)
        assert child
        if doomed is None or container.named_child_count > 1:
            doomed = child
        container = _value_of(child)
    assert doomed
    return document.without(doomed)


def _elements(container: "Node") -> list["Node"]:
    return [child for child in container.named_children if child.type != "comment"]


def _child(container: "Node", step: str | int) -> "Node | None":
    if isinstance(step, int):
        return _elements(container)[step]
    for pair in reversed(_elements(container)):  # Of two members with one name, the last counts.
        if json.loads(_elements(pair)[0].text or b"") == step:
            return pair
    return None


def _value_of(element: "Node") -> "Node":
    return _elements(element)[-1] if element.type == "pair" else element


class _Document:
    """Valid JSON text, with the place of each of its parts."""

    def __init__(self, text: str) -> None:
        import tree_sitter
        import tree_sitter_json

        self._bom = _BOM if text.startswith(_BOM) else ""
        self._newline = "\r\n" if "\r\n" in text else "\n"
        body = text.removeprefix(_BOM)
        if not _STRING_OR_COMMENT.sub(_blanked, body).strip():
            body = (body.rstrip() + self._newline).lstrip() + "{}" + self._newline
        indented = re.search(r'(?m)^([ \t]+)"', body)
        self._step = indented[1] if indented else "  "
        self._data = body.encode()
        readable = re.sub(rb"(?<=\d[eE])\+", b"0", self._data)  # The grammar lacks the plus sign of 1e+21.
        tree = tree_sitter.Parser(tree_sitter.Language(tree_sitter_json.language())).parse(readable)
        if tree.root_node.has_error:
            raise MnemeError(*_UNSAFE)
        self.top = _elements(tree.root_node)[0]

    def spliced(self, start: int, end: int, piece: str) -> str:
        text = self._bom + self._data[:start].decode() + piece + self._data[end:].decode()
        try:
            load(text, allows_comments=True)
        except MnemeError as error:
            raise MnemeError(*_UNSAFE) from error
        return text

    def line_of(self, node: "Node") -> int:
        return self._data.count(b"\n", 0, node.start_byte) + 1

    def indent_at(self, node: "Node") -> str:
        line = self._data[self._data.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte].decode()
        return line[: len(line) - len(line.lstrip())]

    def rendered(self, value: Any, indent: str) -> str:
        return json.dumps(value, indent=self._step).replace("\n", self._newline + indent)

    def extended(self, container: "Node", addition: Any) -> str:
        """The text with the members or items of `addition` at the end of the container."""
        indent = self.indent_at(container)
        inside = self.rendered(addition, indent)[1:-1]
        opening, closing = container.start_byte + 1, container.end_byte - 1
        if not container.named_child_count:
            return self.spliced(opening, closing, inside)
        end = len(self._data[:closing].rstrip())  # Past any comments.
        elements = _elements(container)
        if not elements:
            return self.spliced(end, end, inside.rstrip())
        last = elements[-1]
        if b"\n" not in self._data[opening : last.start_byte]:
            return self.spliced(last.end_byte, last.end_byte, ", " + json.dumps(addition)[1:-1])
        comments = self._data[last.end_byte : end].decode()
        return self.spliced(last.end_byte, end, f",{comments}{inside.rstrip()}")

    def without(self, element: "Node") -> str:
        container = element.parent
        assert container
        if container.named_child_count == 1:
            return self.spliced(container.start_byte + 1, container.end_byte - 1, "")
        commas = [child for child in container.children if child.type == ","]
        following = [comma for comma in commas if comma.start_byte >= element.end_byte]
        end = following[0].end_byte if following else element.end_byte
        start = len(self._data[: element.start_byte].rstrip())
        if element.prev_sibling and element.prev_sibling.type == "comment" and self._data[end] not in b"\r\n":
            start = element.start_byte  # The rest of its line must not join the comment.
        if following:
            return self.spliced(start, end, self._data[element.end_byte : end - 1].decode())
        if commas:
            return self.spliced(commas[-1].start_byte, end, self._data[commas[-1].end_byte : start].decode())
        return self.spliced(start, end, "")
