"""Java's imports: of a class, a static member, or everything in either."""

from collections.abc import Iterator

from mneme.languages.imports import WILDCARD, Import
from mneme.languages.imports.plain import qualified_names
from mneme.languages.source import Source, text_of


def read(source: Source) -> Iterator[Import]:
    statements = source.captures("imports")
    named = {text_of(captures["module"][0]).rpartition(".")[2] for captures in statements}
    for captures in statements:
        node = captures["module"][0]
        name = tuple("".join(text_of(node).split()).split("."))
        if "wildcard" in captures:
            # It brings in whichever of the types that the file uses are not imported by name.
            used = {text_of(found["name"][0]) for found in source.captures("type names")} - named
            yield Import(name, node.start_byte, node.end_byte, tuple(sorted(used)), ((WILDCARD, name),))
        else:
            yield Import(name[:-1], node.start_byte, node.end_byte, name[-1:], ((name[-1], name),))
    # `cache.size` is a variable's field. A name written out in full has a class in it.
    yield from (found for found in qualified_names(source, ".") if any(part[:1].isupper() for part in found.module))
