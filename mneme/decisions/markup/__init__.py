"""The markup languages that ADRs are written in. Each is read as Markdown, line for line, so places stay true."""

import os
from importlib import import_module

# Each module has `as_markdown`. Markdown itself needs none.
_MODULES = {
    ".md": None,
    ".markdown": None,
    ".mdx": None,
    ".rst": "restructured_text",
    ".adoc": "asciidoc",
    ".asciidoc": "asciidoc",
}
SUFFIXES = tuple(_MODULES)


def is_document(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


def is_markdown(path: str) -> bool:
    return is_document(path) and _module(path) is None


def as_markdown(path: str, text: str) -> str:
    module = _module(path)
    if module is None:
        return text
    lines: list[str] = import_module(f"{__name__}.{module}").as_markdown(text.split("\n"))
    return "\n".join(lines)


def _module(path: str) -> str | None:
    return _MODULES.get(os.path.splitext(path)[1].lower())
