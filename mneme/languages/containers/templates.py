"""Templates whose tags hold the host language's own code: ERB and Blade."""

import re

from mneme.languages.containers.contents import Contents, blanked

_ERB_TAG = re.compile(rb"<%(?!%)(?:\#.*?|[=-]*(?P<code>.*?)-?)(?:%>|\Z)", re.DOTALL)

_BLADE_PART = re.compile(
    rb"""
      \{\{--.*?(?:--\}\}|\Z) | @verbatim\b.*?(?:@endverbatim|\Z) | @\{\{ | @@
    | \{\{(?P<escaped>.*?)(?:\}\}|\Z)
    | \{!!(?P<raw>.*?)(?:!!\}|\Z)
    | <\?(?:php\b|=)(?P<tag>.*?)(?:\?>|\Z)
    | @php\b(?![ \t]*\()(?P<block>.*?)(?:@endphp|\Z)
    | @(?:use\([ \t]*|inject\([ \t]*["']\w+["'],[ \t]*)["'](?P<imported>[\w\\]+)["']
    | (?P<component><(?:x-|livewire:|flux:)(?:"[^"]*+"|[^<>"])*+)
    | (?<!\w)@(?P<directive>\w+)[ \t]*\(
    """,
    re.DOTALL | re.VERBOSE,
)
_BOUND_ATTRIBUTE = re.compile(rb'\s:[\w.-]+="(?P<bound>[^"]*)"|\{\{(?P<escaped>.*?)\}\}|\{!!(?P<raw>.*?)!!\}')
_BRACKET_OR_STRING = re.compile(rb"""[()]|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""")
_CSS_RULES = (b"media", b"supports", b"import", b"container", b"scope")


def erb(data: bytes) -> Contents:
    code = bytearray(blanked(data))
    for tag in _ERB_TAG.finditer(data):
        if tag["code"] and not tag["code"].lstrip(b" ").startswith(b"#"):
            _keep_statement(code, data, *tag.span("code"))
        elif tag["code"] and b"\n" in tag["code"]:  # Code may follow a comment.
            _keep_statement(code, data, data.index(b"\n", tag.start()), tag.end("code"))
    return Contents(data, bytes(code))


def blade(data: bytes) -> Contents:
    code = bytearray(blanked(data))
    position = 0
    while part := _BLADE_PART.search(data, position):
        position = part.end()
        if part["directive"]:
            if part["directive"] not in _CSS_RULES:
                position = _keep_arguments(code, data, part)
        elif part["imported"]:
            code[part.start() : part.start() + 4] = b"use "
            _keep_statement(code, data, *part.span("imported"))
        elif part["component"]:
            for attribute in _BOUND_ATTRIBUTE.finditer(data, *part.span()):
                _keep_statement(code, data, *attribute.span(attribute.lastgroup or 0))
        elif part.lastgroup:
            _keep_statement(code, data, *part.span(part.lastgroup))
    return Contents(data, bytes(code))


def _keep_statement(code: bytearray, data: bytes, start: int, end: int) -> None:
    """The tag's first closing character becomes the `;` that ends it."""
    code[start:end] = data[start:end]
    if end < len(code):
        code[end] = ord(";")


def _keep_arguments(code: bytearray, data: bytes, directive: re.Match[bytes]) -> int:
    """Write `@foreach($a as $b)` as the list `;[$a ,  $b]`, which parses whatever the directive is. Gives its end."""
    start = directive.end()
    depth = 1
    for token in _BRACKET_OR_STRING.finditer(data, start):
        depth += {b"(": 1, b")": -1}.get(token[0], 0)
        if depth == 0:
            arguments = data[start : token.start()]
            if directive["directive"].startswith(b"for"):
                arguments = arguments.replace(b" as ", b" ,  ").replace(b";", b",")
            code[directive.start()] = ord(";")
            code[start - 1 : token.end()] = b"[" + arguments + b"]"
            if token.end() < len(code) and code[token.end()] != ord("\n"):
                code[token.end()] = ord(";")
            return token.end()
    return len(data)
