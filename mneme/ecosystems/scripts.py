"""The packages that a script asks for itself: a notebook, a Dockerfile, or a script in shell, Python or C#."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import TYPE_CHECKING

from mneme import ecosystems
from mneme.ecosystems import nuget
from mneme.ecosystems.documents import Word
from mneme.ecosystems.ecosystem import Package
from mneme.ecosystems.pypi.names import required_by
from mneme.languages import table as languages
from mneme.languages.containers.contents import Span, blanked
from mneme.languages.source import Source, text_of
from mneme.model import Command

if TYPE_CHECKING:
    from tree_sitter import Node

_LANGUAGES = ("notebook", "dockerfile", "bash")
_MAY_INSTALL = re.compile(rb"\b(?:install|add|get|require|i)\b")
_RUN = re.compile(rb"(?im)^[ \t]*RUN(?:[ \t]+--\S+)*[ \t]+(<<-?['\"]?(\w+)(?s:.*?)^\2$|.*)")
# Docker drops the comments and the blank lines within an instruction.
_CONTINUATION = re.compile(rb"(?m)^(?![ \t]*#)(.*)(\\[ \t]*\n(?:[ \t]*(?:#.*)?\n)*)")
_AS_A_LIST = re.compile(rb'(?im)^([ \t]*RUN[ \t]+)(\[\s*".*\])')
_LIST_PUNCTUATION = re.compile(rb'^\[|\]$|(?<=")\s*,')
_METADATA = re.compile(rb"# /// script\n(?:#.*\n)*?# dependencies *= *\[((?:\"[^\"\n]*\"|'[^'\n]*'|[^\]\"'])*+)")
_DIRECTIVE = re.compile(rb"(?m)^#:package[ \t]+([\w.-]+)")
_QUOTED = re.compile(rb"([\"'])(.*?)\1")
_WORDS = ("command_name", "word", "number", "string", "raw_string", "concatenation", "simple_expansion", "expansion")
_PYTHON = re.compile(rb"\{sys\.executable\}|\$\{PYTHON\w*\}|\$PYTHON\d?\b")


def may_hold_commands(path: str) -> bool:
    language = languages.language_of(path)
    return language is not None and language.name in _LANGUAGES


def installed_by(source: Source) -> list[Package]:
    return [*_by_commands(source), *_by_metadata(source), *_by_directives(source)]


def _by_directives(source: Source) -> Iterator[Package]:
    """What a C# program in one file asks for with `#:package`."""
    if source.language is None or source.language.name != "csharp":
        return
    for directive in _DIRECTIVE.finditer(source.data):
        yield Package(nuget.SPELLING, directive[1].decode(), *directive.span(1))


def _by_metadata(source: Source) -> Iterator[Package]:
    """What a Python script asks for in its `# /// script` block."""
    block = _METADATA.search(source.data) if source.language and source.language.name == "python" else None
    for entry in _QUOTED.finditer(source.data, *block.span(1)) if block else ():
        yield from required_by(Word(entry[2].decode(), *entry.span(2)))


def _by_commands(source: Source) -> list[Package]:
    data, commands = _commands(source)
    spans = [span for span in commands if _MAY_INSTALL.search(data, *span)]
    if not spans:
        return []
    text = bytearray(blanked(data))
    for start, end in spans:
        text[start:end] = _PYTHON.sub(lambda name: b"python".ljust(len(name[0])), data[start:end])
    script = Source("script.sh", text.decode(errors="replace"))
    return [package for node in script.nodes("(command) @command") for package in _installs(node, source)]


def _commands(source: Source) -> tuple[bytes, list[Span]]:
    """The file as a shell would read it, at the same offsets, and the parts of it that are commands."""
    name = source.language.name if source.language else ""
    if name == "dockerfile":
        data = _as_shell_lines(source.data)
        return data, [_script_of(run) for run in _RUN.finditer(data)]
    return source.data, [(0, len(source.data))] if name == "bash" else list(source.commands)


def _as_shell_lines(dockerfile: bytes) -> bytes:
    """Each instruction on one line, and `RUN ["a", "b"]` as plain words."""
    joined = _CONTINUATION.sub(lambda line: line[1] + b" " * len(line[2]), dockerfile)
    return _AS_A_LIST.sub(_as_plain_words, joined)


def _as_plain_words(run: re.Match[bytes]) -> bytes:
    instruction, listed = run.groups()
    return instruction + _LIST_PUNCTUATION.sub(lambda mark: blanked(mark[0]), listed)


def _script_of(run: re.Match[bytes]) -> Span:
    """What follows RUN, or the body of its here-document."""
    return run.end(2) + 1 if run[2] else run.start(1), run.end(1)


def _installs(command: "Node", source: Source) -> Iterator[Package]:
    nodes = [node for node in command.named_children if node.type in _WORDS]
    words = [re.sub("[\"']", "", text_of(node)).strip() for node in nodes]
    run = tuple(dropwhile(lambda word: word == "sudo" or word.startswith("-"), words))
    for install in ecosystems.installs_of(Command(run, ""), source.project):
        named = (node for node, word in zip(nodes[1:], words[1:], strict=True) if install.package.name in word)
        place = next(named, command)
        yield install.package._replace(start=place.start_byte, end=place.end_byte)
