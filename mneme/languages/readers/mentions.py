"""Names that a file uses with no import of their own: written out in full, or taken from a whole namespace."""

import re
from collections.abc import Container, Iterable, Iterator
from typing import TYPE_CHECKING

from mneme import limits
from mneme.languages.reader import WILDCARD, Import
from mneme.languages.source import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_GOES_BEYOND_A_NAME = re.compile(rb"[^<(\[{]*+[(\[{]")


def outermost(nodes: Iterable["Node"]) -> Iterator["Node"]:
    """Of `a.b.c` and the `a.b` that it starts with, only the first. A call or an index ends a name."""
    longest: dict[int, Node] = {}
    for node in nodes:
        known = longest.get(node.start_byte)
        is_longer = known is None or node.end_byte > known.end_byte
        is_short = node.end_byte - node.start_byte <= limits.DOTTED_NAME_BYTES
        if is_longer and is_short and not _GOES_BEYOND_A_NAME.match(node.text or b""):
            longest[node.start_byte] = node
    return iter(sorted(longest.values(), key=lambda node: node.start_byte))


def compact(node: "Node | None") -> str:
    """A name's text, without the spaces and line breaks that may stand inside it."""
    return "".join(text_of(node).split())


def first_of_each(mentions: Iterable[Import]) -> list[Import]:
    firsts: dict[tuple[str, str], Import] = {}
    for mention in mentions:
        firsts.setdefault((mention.module, mention.within), mention)
    return list(firsts.values())


def bare_names(nodes: Iterable["Node"], known: Container[str], within: str = "") -> list[Import]:
    """The first use of each capitalised word that the file neither declares nor imports."""
    firsts: dict[str, Import] = {}
    for node in sorted(nodes, key=lambda node: node.start_byte):
        word = text_of(node)
        if word[:1].isupper() and word not in known and word not in firsts:
            firsts[word] = Import(word, node.start_byte, node.end_byte, mention=True, bare=True, within=within)
    return list(firsts.values())


def bound_by(imports: Iterable[Import]) -> set[str]:
    return {local for found in imports for local in found.local_names}


def with_uses(imports: list[Import], used: set[str]) -> list[Import]:
    """Gives each import of a whole namespace the names that the file uses, and does not import one by one."""
    uses = tuple(sorted(used - bound_by(imports)))
    return [found._replace(uses=uses) if has_wildcard([found]) else found for found in imports]


def has_wildcard(imports: list[Import]) -> bool:
    return any(WILDCARD in found.local_names for found in imports)


def package_mentions(nodes: Iterable["Node"], variables: set[str]) -> list[Import]:
    """The names in which a package in lower case leads to a class, as in `java.util.Date`."""
    mentions = []
    for node in outermost(nodes):
        segments = re.split(r"[<(]|::", compact(node), maxsplit=1)[0].split(".")
        is_name = all(segment.isidentifier() for segment in segments)
        classes = [place for place, segment in enumerate(segments) if segment[:1].isupper()]
        if is_name and classes and classes[0] > 0 and segments[0] not in variables:
            mentions.append(Import(".".join(segments), node.start_byte, node.end_byte, mention=True))
    return first_of_each(mentions)
