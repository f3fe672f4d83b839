"""Vue, Svelte and Astro components, whose code is in `<script>` elements and in Astro's opening fence."""

import re

from mneme.languages.contents import Contents, blanked

_PART = re.compile(
    rb"""
      \A\s*---\n(?P<fenced>.*?)^---
    | <!--.*?(?:-->|\Z)
    | <script(?P<attributes>(?:\s(?:"[^"]*+"|'[^']*+'|[^<>"'])*+)?)(?<!/)>(?P<script>.*?)(?:</script\s*>|\Z)
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_HOLDS_DATA = re.compile(rb"""\btype\s*=\s*["']?(?:[\w/+-]*json|importmap|text/(?:x-)?template)""")
_HOLDS_JSX = re.compile(rb"""\blang\s*=\s*["']?[jt]sx""")


def unwrap(data: bytes) -> Contents:
    code = bytearray(blanked(data))
    grammar = ""
    for part in _PART.finditer(data):
        attributes = part["attributes"] or b""
        start, end = part.span("script" if part["fenced"] is None else "fenced")
        if start >= 0 and not _HOLDS_DATA.search(attributes):
            code[start:end] = data[start:end]
        if _HOLDS_JSX.search(attributes):
            grammar = "tsx"
    return Contents(data, bytes(code), grammar=grammar)
