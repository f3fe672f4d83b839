"""A file's imports, and what they resolve to in a tree. The same calls serve every language."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from mneme.errors import CannotTell, NoReader
from mneme.languages import table
from mneme.languages.language import Holds, Language
from mneme.languages.reader import COMPUTED, FileImports, Import, Name, Origin, Reader, Target
from mneme.languages.source import Source, parents
from mneme.workspace.tree import Tree

_LOADED_IN_A_TEMPLATE = re.compile(rb"""\b(?:require|import)\(\s*["'`]""")
_MOST_OF_A_FILE = 0.8  # To parse so much apart saves little, and another rule may need the whole.
_TEXT_NODES = ("comment", "string", "heredoc", "text", "regex")


def reader_of(source: Source) -> Reader | None:
    """None for a file that is known to hold no code. Any other that has no reader raises NoReader."""
    if source.flaw:
        raise NoReader(source.flaw)
    if source.language and source.language.module:
        return source.language.reader
    holds_code = source.language.holds is Holds.CODE if source.language else table.lacks_reader(source.path)
    if holds_code:
        raise no_reader_for(source.path)
    return None


def no_reader_for(path: str) -> NoReader:
    return NoReader(f"there is no reader for {table.extension(path) or posixpath.basename(path)} files")


def imports_of(source: Source) -> FileImports:
    """The imports in the order of the file. They depend only on its language and its text."""
    return source.derive(_read)


def resolve(tree: Tree, path: str, found: Import, language: Language | None = None) -> tuple[Target, ...]:
    """What an import in the file at `path` resolves to. Give the language for a script with no extension."""
    language = language or table.language_of(path)
    assert language
    if found.module == COMPUTED:
        return (Target(Origin.UNRESOLVED, COMPUTED, (), language=language.name),)
    targets = language.reader.resolve(tree, path, found)
    return tuple(target._replace(language=language.name) for target in targets)


def why_unresolved(target: Target) -> str:
    """What to say of an import that cannot be followed."""
    return "has a name that is computed" if target.module == COMPUTED else "looks internal, but resolves to no file"


def refuse_auto_imports(source: Source, is_forbidden: Callable[[str], bool]) -> None:
    """Raise CannotTell if a framework may import a forbidden file for this one."""
    assert source.language
    for path in filter(is_forbidden, source.derive(source.language.reader.auto_imported)):
        raise CannotTell(f"its framework may import {path} for it, with no statement")


def module_names(tree: Tree, path: str) -> tuple[Name, ...]:
    """The names by which a rule can call a file, besides its path."""
    language = table.language_of(path)
    if language is None or not language.module:
        return ()
    return tree.derive(language.reader.names_of, path)


def _read(source: Source) -> FileImports:
    reader = reader_of(source)
    if reader is None:
        return FileImports(())
    source = _part_with_imports(source, reader)
    found = sorted(reader.read(source), key=lambda entry: entry.start)
    if line := _hidden_at(source, reader, found):
        return FileImports(tuple(found), f"a syntax error may hide an import on line {line}")
    for start, end in source.unparsed:
        if loaded := _LOADED_IN_A_TEMPLATE.search(source.data, start, end):
            line = source.line_of(loaded.start())
            return FileImports(tuple(found), f"line {line} may hold an import, in code that is not parsed")
    return FileImports(tuple(found))


def _part_with_imports(source: Source, reader: Reader) -> Source:
    """Most files have their imports at the top, and the rest need not be parsed."""
    if source.unknowns or source.language is None or source.language.container:
        return source
    end = reader.imports_end(source.code)
    if end >= len(source.code) * _MOST_OF_A_FILE:
        return source
    top = Source(source.path, source.text(0, end))
    # A cut within a string or a statement shows as a syntax error.
    return top if len(top.code) == end and not top.tree.has_error else source


def _hidden_at(source: Source, reader: Reader, found: list[Import]) -> int | None:
    """The first line that looks like an import and gave none, in a file that the grammar could not parse."""
    if not reader.import_start or not source.tree.has_error:
        return None
    statements = [entry for entry in found if not entry.mention]
    first_lines = [source.line_of(entry.start) for entry in statements]
    last_lines = list(accumulate((source.line_of(entry.end) for entry in statements), max))
    for match in re.finditer(reader.import_start, source.code, re.MULTILINE):
        offset = match.end() - 1
        line = source.line_of(offset)
        earlier = bisect_right(first_lines, line)
        was_read = earlier > 0 and last_lines[earlier - 1] >= line
        if not was_read and not _is_plainly_text(source, offset):
            return line
    return None


def _is_plainly_text(source: Source, offset: int) -> bool:
    """Whether this is in a comment or a string that was parsed whole."""
    node = source.tree.descendant_for_byte_range(offset, offset + 1)
    if node is None:
        return False
    for outer in (node, *parents(node)):
        if outer.has_error:
            return False
        if outer.child_count or outer.type.endswith("comment"):
            return any(word in outer.type for word in _TEXT_NODES)
    return False
