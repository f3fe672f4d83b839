"""Imports that are one `@module` name and perhaps an `@alias`, as in Go."""

import re
from collections.abc import Iterator

from mneme.languages.imports import WILDCARD, Import
from mneme.languages.source import Source, text_of


def read(source: Source) -> Iterator[Import]:
    assert source.language
    for captures in source.captures("imports"):
        node = captures["module"][0]
        module = tuple(text_of(node).strip("\"'`").split(source.language.separator))
        # Go's major-version suffixes are not part of a package's name.
        usual = re.sub(r"[./]v\d+$", "", "/".join(module)).rpartition("/")[2]
        alias = text_of(captures["alias"][0]) if "alias" in captures else usual
        yield Import(module, node.start_byte, node.end_byte, bindings=((WILDCARD if alias == "." else alias, module),))


def qualified_names(source: Source, separator: str) -> Iterator[Import]:
    """Names written out in full, which Java and Rust can use with no import."""
    for captures in source.captures("qualified names"):
        node = captures["name"][0]
        outer = node.parent
        if outer and outer.type != node.type and not outer.type.startswith(("use_", "scoped_use")):
            name = tuple(part.strip() for part in text_of(node).removeprefix(separator).split(separator))
            yield Import(name, node.start_byte, node.end_byte, mention=True)
