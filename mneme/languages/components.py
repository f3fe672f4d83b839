"""Vue, Svelte and Astro components, whose code is in `<script>` elements and in Astro's opening fence."""

import re

from mneme.languages.contents import Contents, blanked

_PART = re.compile(
    rb"""
      \A\s*---\n(?P<fenced>.*?)^---
    | <!--.*?(?:-->|\Z)
    | \{\#await\s+(?P<awaited>import\(\s*["'][^"'\n]*["']\s*\))
    | <script(?P<attributes>(?:\s(?:"[^"]*+"|'[^']*+'|[^<>"'])*+)?)(?<!/)>(?P<script>.*?)(?:</script\s*>|\Z)
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_HOLDS_DATA = re.compile(rb"""\btype\s*=\s*["']?(?:[\w/+-]*json|importmap|text/(?:x-)?template)""")
_PROJECT_SCRIPT = re.compile(rb"""\ssrc\s*=\s*(["'][.@~][^"'\n]*["'])""")  # Not a URL, nor a file served as it is.
_HOLDS_JSX = re.compile(rb"""\blang\s*=\s*["']?[jt]sx""")


def unwrap(data: bytes) -> Contents:
    code = bytearray(blanked(data))
    grammar = ""
    for part in _PART.finditer(data):
        attributes = part["attributes"] or b""
        if part.lastgroup and not _HOLDS_DATA.search(attributes):  # Only a comment has no group.
            start, end = part.span(part.lastgroup)
            code[start:end] = data[start:end]
        if attributes and (named := _PROJECT_SCRIPT.search(data, *part.span("attributes"))):
            # `<script src="./a">` is read as `;import "./a"`.
            code[part.start() : part.start("attributes")] = b";import"
            code[named.start(1) : named.end(1)] = named[1]
        if _HOLDS_JSX.search(attributes):
            grammar = "tsx"
    return Contents(data, bytes(code), grammar=grammar)
