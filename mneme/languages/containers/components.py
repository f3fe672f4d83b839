"""Vue, Svelte and Astro components, and HTML pages. Their code is in `<script>` elements and in Astro's fence."""

import re

from mneme.languages.containers.contents import Contents, Span, blanked

_PART = re.compile(
    rb"""
      \A\s*---\n(?P<fenced>.*?)^---
    | <!--.*?(?:-->|\Z)
    | <style\b.*?(?:</style\s*>|\Z)
    | \{\#await\s+(?P<awaited>import\(\s*["'][^"'\n]*["']\s*\))
    | <script(?P<attributes>(?:\s(?:"[^"]*+"|'[^']*+'|[^<>"'])*+)?)(?<!/)>(?P<script>.*?)(?:</script\s*>|\Z)
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_HOLDS_DATA = re.compile(rb"""\btype\s*=\s*["']?(?:[\w/+-]*json|importmap|text/(?:x-)?template)""")
_IS_A_MODULE = re.compile(rb"""\btype\s*=\s*["']?module""")
_PROJECT_SCRIPT = re.compile(rb"""\ssrc\s*=\s*(["'][.@~][^"'\n]*["'])""")  # Not a URL, nor a file served as it is.
_HOLDS_JSX = re.compile(rb"""\blang\s*=\s*["']?[jt]sx""")
# Where a page has code besides its scripts: a handler, an Angular or Alpine binding, or a server's template tag.
_EXPRESSION = re.compile(rb"""(?<=\s)(?:on|x-|[@:(\[*])[\w.:)\]-]*+="[^"]*+"|\{[{%][^{}]*+""")


def component(data: bytes) -> Contents:
    """All of the template may hold expressions."""
    code = bytearray(blanked(data))
    grammar = ""
    template: list[Span] = []
    position = 0
    for part in _PART.finditer(data):
        template.append((position, part.start()))
        position = part.end()
        _keep(code, data, part)
        if _HOLDS_JSX.search(part["attributes"] or b""):
            grammar = "tsx"
    template.append((position, len(data)))
    return Contents(data, bytes(code), grammar=grammar, unparsed=tuple(template))


def page(data: bytes) -> Contents:
    """Only modules are parsed. A page's other scripts are often cut through by a server's template tags."""
    code = bytearray(blanked(data))
    unparsed = [expression.span() for expression in _EXPRESSION.finditer(data)]
    for part in _PART.finditer(data):
        if _IS_A_MODULE.search(part["attributes"] or b""):
            _keep(code, data, part)
        elif part["script"] and not _HOLDS_DATA.search(part["attributes"]):
            unparsed.append(part.span("script"))
    return Contents(data, bytes(code), unparsed=tuple(unparsed))


def _keep(code: bytearray, data: bytes, part: re.Match[bytes]) -> None:
    attributes = part["attributes"] or b""
    if part.lastgroup and not _HOLDS_DATA.search(attributes):  # Comments and styles have no group.
        start, end = part.span(part.lastgroup)
        code[start:end] = data[start:end]
    if attributes and (named := _PROJECT_SCRIPT.search(data, *part.span("attributes"))):
        # `<script src="./a">` is read as `;import "./a"`.
        code[part.start() : part.start("attributes")] = b";import"
        code[named.start(1) : named.end(1)] = named[1]
