"""Ruby: `require` and its kin, and constants, which Rails and Bundler load with no `require`.

A feature and its constant are one name here, so `net/http` is `Net::HTTP`, and `active_record` is `ActiveRecord`.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mneme import limits
from mneme.languages import folders
from mneme.languages.folders import join
from mneme.languages.reader import COMPUTED, CallSyntax, Import, Name, Origin, Reader, Target
from mneme.languages.readers import mentions
from mneme.languages.source import Source, field_text, is_inside, parents, text_of
from mneme.workspace.tree import Tree, is_outside

if TYPE_CHECKING:
    from tree_sitter import Node

_STANDARD_FEATURES = (
    "base64 benchmark bigdecimal bundler cgi coverage csv date delegate digest english erb etc fcntl fiber fileutils "
    "find forwardable io ipaddr json logger monitor net objspace observer open3 openssl openuri optparse ostruct "
    "pathname pp prettyprint pstore psych pty rbconfig resolv ripper rubygems securerandom set shellwords singleton "
    "socket stringio strscan tempfile thread time timeout tmpdir tsort uri weakref yaml zlib"
)
_STANDARD = frozenset(_STANDARD_FEATURES.split())
_LOADERS = ("require", "require_relative", "require_dependency", "load", "autoload")
_METHODS = frozenset({"method", "singleton_method"})
_DEFINED_CONSTANTS = """
    (class name: (_) @name)
    (module name: (_) @name)
    (assignment left: (constant) @name)
"""
_RAILS = "config/application.rb"
_LOAD_PATHS = r"(?m)^[^#\n]*load_paths[^\n(\[]*(?:[(\[][^)\]]*)?.*"  # The statement may go on inside brackets.
_PART_FOLDERS = ("packs/*", "engines/*", "components/*", "gems/*")


def _read(source: Source) -> list[Import]:
    calls = source.nodes_around(rb"\b(?:%b)\b" % "|".join(_LOADERS).encode(), ("call",))
    loads = [found for call in calls for found in _load(call)]
    return [*dict.fromkeys(loads), *mentions.first_of_each(_constants(source))]


def _load(call: "Node") -> Iterator[Import]:
    loader = field_text(call, "method")
    arguments = call.child_by_field_name("arguments")
    if loader not in _LOADERS or field_text(call, "receiver") not in ("", "Kernel") or arguments is None:
        return
    if not arguments.named_children:
        return
    literal = arguments.named_children[-1 if loader == "autoload" else 0]
    lazy = loader == "autoload" or is_inside(call, _METHODS)
    if literal.type != "string" or [part.type for part in literal.named_children] != ["string_content"]:
        if loader.startswith("require"):  # Many a class has a `load` of its own.
            yield Import(COMPUTED, literal.start_byte, literal.end_byte, lazy=lazy)
        return
    feature = text_of(literal.named_children[0])
    relative = loader == "require_relative" or feature.startswith(".")
    yield Import(feature, literal.start_byte, literal.end_byte, lazy=lazy, relative=relative)


def _constants(source: Source) -> Iterator[Import]:
    definitions = source.nodes(_DEFINED_CONSTANTS)
    defined = {text_of(node) for node in definitions}
    places = {node.start_byte for node in definitions}
    nodes = [node for node in source.nodes("[(constant) (scope_resolution)] @name") if _is_a_whole_name(node)]
    for node in mentions.outermost(nodes):
        name = mentions.compact(node)
        if node.start_byte in places or name in defined:
            continue
        around = [field_text(outer, "name") for outer in parents(node) if outer.type in ("class", "module")]
        within = "" if name.startswith("::") else "::".join(reversed(around))
        yield Import(name, node.start_byte, node.end_byte, mention=True, within=within, lazy=is_inside(node, _METHODS))


def _is_a_whole_name(node: "Node") -> bool:
    """In `A::B.c::D` that is `A::B`, and neither the whole nor `D`."""
    outer = node.parent
    if outer is not None and outer.type == "scope_resolution" and outer.child_by_field_name("name") == node:
        return False
    is_short = node.end_byte - node.start_byte <= limits.DOTTED_NAME_BYTES
    return is_short and re.fullmatch(r"(::)?[A-Z]\w*(::\w+)*", mentions.compact(node)) is not None


def _folded(written: str) -> Name:
    segments = re.split(r"::|/", written.removesuffix(".rb").lower())
    return tuple(re.sub(r"[_-]", "", segment) for segment in segments if segment)


def _load_path(tree: Tree, folder: str) -> list[str]:
    """The folders that Bundler and Rails load from, for a file in this one."""
    homes = [*folders.upward(folder), *tree.derive(folders.members, "", _PART_FOLDERS)]
    roots = []
    for home in dict.fromkeys(homes):
        kinds = folders.subfolders(tree, join(home, "app"))
        roots += [*(join(kind, "concerns") for kind in kinds), *kinds]
        roots += [join(home, name) for name in ("lib", "spec", "test", *_configured_folders(tree, home))]
    return [root for root in roots if tree.is_folder(root)]


def _configured_folders(tree: Tree, home: str) -> list[str]:
    """The folders that a Rails application adds to those that it loads from."""
    settings = re.findall(_LOAD_PATHS, folders.text_at(tree, join(home, _RAILS)))
    return [folder for line in settings for folder in re.findall(r"""["'}]/?([\w/]+)["']""", line)]


def _folded_children(tree: Tree, folder: str) -> dict[tuple[str, bool], str]:
    children = tree.children(folder) or {}
    loadable = [(name, is_folder) for name, is_folder in children.items() if is_folder or name.endswith(".rb")]
    return {("".join(_folded(name)), is_folder): join(folder, name) for name, is_folder in loadable}


def _descend(tree: Tree, root: str, name: Name) -> tuple[int, str]:
    """How many of a name's segments are found below a root, and the last file or folder on the way."""
    depth, place, folder = 0, "", root
    for segment in name:
        children = tree.derive(_folded_children, folder)
        folder = children.get((segment, True), "")
        if found := children.get((segment, False)) or folder:
            depth, place = depth + 1, found
        if not folder:
            break
    return depth, place


def _resolve(tree: Tree, path: str, found: Import) -> list[Target]:
    if found.relative:
        return [_relative(tree, path, found.module)]
    name = _folded(found.module)
    if not name:
        return []
    roots = tree.derive(_load_path, folders.parent(path))
    own = _constant(tree, roots, name, found.within) if found.mention else _feature(tree, roots, name, path)
    if own:
        return [own]
    origin = Origin.UNRESOLVED if found.mention else Origin.PACKAGE
    return [Target(Origin.STANDARD if name[0] in _STANDARD else origin, "/".join(name), (name,))]


def _feature(tree: Tree, roots: list[str], name: Name, importer: str) -> Target | None:
    for root in roots:
        depth, place = _descend(tree, root, name)
        if depth == len(name) and place.endswith(".rb") and place != importer:
            return Target.of_file("/".join(name), (name, _as_constant(name)), place)
    return None


def _constant(tree: Tree, roots: list[str], name: Name, within: str) -> Target | None:
    """It is looked for in each module around its use, the innermost first."""
    around = _folded(within)
    for length in range(len(around), -1, -1):
        full = (*around[:length], *name)
        depth, place = max((_descend(tree, root, full) for root in roots), key=_deepest_file, default=(0, ""))
        files = (place,) if place.endswith(".rb") else ()
        # The rest of the name may be defined inside the file.
        if depth == len(full) or (files and depth > length):
            return Target(Origin.PROJECT, "/".join(full[:depth]), (_as_constant(full),), place, files)
    return None


def _as_constant(name: Name) -> Name:
    """Only a rule in capitals names the project's own constants, so a ban on `moment` spares a model named Moment."""
    return tuple(segment.capitalize() for segment in name)


def _spellings(value: str) -> list[Name]:
    name = _folded(value)
    return [name, _as_constant(name)] if value[:1].isupper() else [name]


def _deepest_file(found: tuple[int, str]) -> tuple[int, bool]:
    depth, place = found
    return depth, place.endswith(".rb")


def _relative(tree: Tree, path: str, written: str) -> Target:
    place = join(folders.parent(path), written.removesuffix(".rb"))
    file = place + ".rb"
    if is_outside(file):
        return Target(Origin.UNRESOLVED, place, ())
    names = _names_of(tree, file)
    module = "/".join(names[0]) if names else place
    return Target.of_file(module, names, file) if tree.is_file(file) else Target(Origin.UNRESOLVED, module, names, file)


def _names_of(tree: Tree, path: str) -> tuple[Name, ...]:
    roots = [root for root in tree.derive(_load_path, folders.parent(path)) if folders.is_below(root, path)]
    if not roots:
        return ()
    name = _folded(path.removeprefix(max(roots, key=len)))
    return name, _as_constant(name)


def _spells(source: Source, word: str) -> bool:
    return word.lower().encode() in source.derive(_folded_text)


def _folded_text(source: Source) -> bytes:
    text = source.code + source.path.encode(errors="replace")
    return text.lower().translate(None, b"_-")


READER = Reader(
    separator="/",
    read=_read,
    resolve=_resolve,
    names_of=_names_of,
    import_start=rb"""^[ \t]*require(?:_relative)?(?=[ \t(]+["'][^"'#]+["'])""",
    calls=CallSyntax(
        # A word by itself on a line is a call too.
        calls="""
            (call receiver: (_)? @receiver method: (_) @callee)
            (program (identifier) @callee)
            (body_statement (identifier) @callee)
            (then (identifier) @callee)
            (if_modifier body: (identifier) @callee)
            (unless_modifier body: (identifier) @callee)
        """,
        definitions="""
            (method name: (identifier) @name)
            (assignment left: (identifier) @name)
            (method_parameters [(identifier) @name (_ name: (identifier) @name)])
            (block_parameters (identifier) @name)
        """,
        scopes=_METHODS | {"class", "module"},
        implicit=(("Kernel",),),
    ),
    spellings=_spellings,
    spells=_spells,
)
