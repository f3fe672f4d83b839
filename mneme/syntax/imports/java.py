"""Java's imports: of a class, a static member, or everything in either."""

from collections.abc import Iterator

from mneme.syntax.imports import WILDCARD, Import
from mneme.syntax.imports.plain import qualified_names
from mneme.syntax.source import Source, text_of


def read(source: Source) -> Iterator[Import]:
    for captures in source.captures("imports"):
        node = captures["module"][0]
        name = tuple("".join(text_of(node).split()).split("."))
        if "wildcard" in captures:
            yield Import(name, node.start_byte, node.end_byte, bindings=((WILDCARD, name),))
        else:
            yield Import(name[:-1], node.start_byte, node.end_byte, name[-1:], ((name[-1], name),))
    yield from qualified_names(source, ".")
