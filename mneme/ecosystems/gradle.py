"""Gradle's build scripts, which are read and never run, and its version catalogues."""

import posixpath
import re
from collections.abc import Iterator

from mneme import limits
from mneme.ecosystems import documents, folders
from mneme.ecosystems.ecosystem import Ecosystem, Package
from mneme.ecosystems.maven import SPELLING
from mneme.errors import CannotTell
from mneme.languages.source import Source
from mneme.workspace.tree import Tree

_CATALOGUE = ".versions.toml"
_STRING = rb'"""(?s:.*?)"""' rb'|"(?:[^"\\\n]|\\.)*"' rb"|'(?:[^'\\\n]|\\.)*'"
_COMMENTS = rb"(?P<comment>//.*|/\*(?s:.*?)\*/)|" + _STRING
# Within `dependencies`, these pin or leave out an artifact, and add none.
_PINS = rb"\b(?:(?:enforcedP|p)latform\s*\((?:[^()]|\([^()]*\))*\)|exclude\b[^\n}]*|because\b[^\n}]*)"
_PINNING_BLOCKS = {b"constraints", b"dependencyManagement", b"components", b"modules", b"resolutionStrategy"}

_COORDINATES = rb"""["']([\w.-]+:[\w.-]+)(?:[:@][^"'\n]*)?"""
_NAMED_PARTS = rb"""\bgroup\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)["']"""
_TWO_ARGUMENTS = rb"""\(\s*"([\w.-]+)"\s*,\s*"([\w.-]+)"\s*[,)]"""
_PROJECT = rb"""\bproject\s*\(\s*(?:path\s*[:=]\s*)?["'](?:[\w.-]*:)*([\w.-]+)["']"""
_REFERENCE = rb"""(?<![\w."'$])[A-Za-z_]\w*(?:\.\w+)*"""
_CONFIGURATION = rb"(?:\w*(?:[Ii]mplementation|Only|Processor)|\w*Api|api|classpath|kapt|ksp)"
_BY_REFERENCE = rb"(?m)\b" + _CONFIGURATION + rb"""[ \t(]+("\$|[A-Za-z_][\w.]*+(?=[ \t]*(?:\)|$)))"""


def _alias(name: str) -> str:
    return re.sub(r"[-_]", ".", name)


def _plain(reference: bytes) -> str:
    return re.sub(r"^(rootProject|project)\.|(\.asProvider|\.get)$", "", reference.decode())


def _libraries(source: Source) -> dict[str, Package]:
    """A catalogue's artifacts, by their aliases."""
    libraries = {}
    for key, fields in documents.members(source.derive(documents.toml_entries), "libraries"):
        written = fields.get("") or fields.get("module") or f"{fields.get('group')}:{fields.get('name')}"
        libraries[_alias(key.text)] = Package(SPELLING, ":".join(written.split(":")[:2]), key.start, key.end)
    return libraries


def _catalogue(source: Source) -> Iterator[Package]:
    yield from (library._replace(is_central=True) for library in _libraries(source).values())
    documents.require_valid_toml(source)


def _accessors(tree: Tree, folder: str) -> dict[str, list[str]]:
    """The artifacts behind each of `libs.joda.time` and `libs.bundles.web`, for the catalogues in a folder."""
    accessors: dict[str, list[str]] = {}
    for name in tree.children(folder) or ():
        if not name.endswith(_CATALOGUE):
            continue
        path = posixpath.join(folder, name)
        catalogue = Source(path, tree.text(path) or "")
        prefix = name.removesuffix(_CATALOGUE)
        libraries = _libraries(catalogue)
        accessors |= {f"{prefix}.{alias}": [package.name] for alias, package in libraries.items()}
        for entry in catalogue.derive(documents.toml_entries):
            library = libraries.get(_alias(entry.value.text))
            if library and entry.path.startswith("bundles/"):
                accessors.setdefault(f"{prefix}.bundles.{_alias(entry.keys[1].text)}", []).append(library.name)
    return accessors


def _names_in_reach(source: Source, code: bytes) -> dict[str, list[str]]:
    """What a script can name an artifact by: a catalogue's accessors, and its own variables."""
    names: dict[str, list[str]] = {}
    for folder in folders.upwards(posixpath.dirname(source.path)):
        names = source.project.derive(_accessors, posixpath.join(folder, "gradle")) | names
    for variable, name in re.findall(rb"\b(\w+)\s*=\s*" + _COORDINATES, code):
        names.setdefault(variable.decode(), [name.decode()])
    return names


def _declarations(code: bytes) -> bytes:
    """The script with spaces in place of all that is not in a `dependencies` block, or that only pins a version."""
    kept = bytearray(b" " * len(code))
    blocks: list[bytes] = []
    start = 0
    for token in re.finditer(_STRING + rb"|(?P<open>\b\w+\s*\{|\{)|(?P<close>\}|\Z)", code):
        if not token.lastgroup:
            continue
        if b"dependencies" in blocks and _PINNING_BLOCKS.isdisjoint(blocks):
            kept[start : token.start()] = code[start : token.start()]
        start = token.end()
        if token["open"]:
            blocks.append(token["open"].rstrip(b"{ \t\n"))
        elif blocks:
            blocks.pop()
    return documents.blanked(bytes(kept), rb"(?P<comment>" + _PINS + rb")|" + _STRING)


def _script(source: Source) -> Iterator[Package]:
    code = documents.blanked(source.data, _COMMENTS)
    declarations = _declarations(code)
    for found in re.finditer(_PROJECT, declarations):
        yield Package(SPELLING, f":{found[1].decode()}", *found.span(1), is_local=True)
    declarations = documents.blanked(declarations, rb"(?P<comment>" + _PROJECT + rb")")
    for found in re.finditer(_COORDINATES, declarations):
        yield Package(SPELLING, found[1].decode(), *found.span(1))
    for pattern in (_NAMED_PARTS, rb"(?<!kotlin)(?<!files)" + _TWO_ARGUMENTS):
        for found in re.finditer(pattern, declarations):
            yield Package(SPELLING, f"{found[1].decode()}:{found[2].decode()}", found.start(1), found.end(2))
    names = _names_in_reach(source, code)
    for found in re.finditer(_REFERENCE + rb"(?!\s*=|\w)", declarations):
        yield from (Package(SPELLING, name, *found.span()) for name in names.get(_plain(found[0]), ()))
    for found in re.finditer(_BY_REFERENCE, declarations):
        if _plain(found[1]) not in names and not found[1].startswith(b"projects."):
            raise CannotTell(
                f"it names a dependency on line {source.line_of(found.start(1))} that is defined elsewhere"
            )


def _members_named(package: Package, source: Source) -> list[str]:
    """`:a:b` lies in the folder a/b, below the build's settings."""
    root = folders.nearest(posixpath.dirname(source.path), ("settings.gradle", "settings.gradle.kts"), source.project)
    written = re.findall(r"[\w.:-]*\Z", source.text(max(0, package.start - limits.DOTTED_NAME_BYTES), package.end))[0]
    below = written.strip(":").replace(":", "/")
    homes = [posixpath.join(folder, below) for folder in dict.fromkeys((root, ""))] if package.is_local else []
    scripts = [path for home in homes for path in folders.paths_in(home, ("build.gradle", "build.gradle.kts"))]
    return list(filter(source.project.is_file, scripts))[:1]


ECOSYSTEM = Ecosystem(
    members_named=_members_named,
    manifests={
        r"[^/]+\.gradle(?:\.kts)?": _script,
        r"[^/]+\.versions\.toml": _catalogue,
    },
)
