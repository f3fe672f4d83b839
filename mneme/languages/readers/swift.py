"""Swift. An import names a module, which is a target of a package."""

import re
from collections.abc import Iterator

from mneme import limits
from mneme.languages import folders
from mneme.languages.reader import WILDCARD, Binding, CallSyntax, Import, Name, Origin, Reader, Spelt, Target
from mneme.languages.readers import mentions, typed_calls
from mneme.languages.readers.namespaces import scanned
from mneme.languages.source import Source, text_of
from mneme.workspace.tree import Tree

_STANDARD = frozenset(
    {"Swift", "Foundation", "FoundationEssentials", "FoundationNetworking", "Dispatch", "Darwin", "Glibc", "Musl"}
    | {"Observation", "RegexBuilder", "Synchronization", "_Concurrency"}
)
_WORDS = ("simple_identifier",)
_RECEIVERS = re.compile(rb"\.?(?:\b\w++[?!]?\s*+\.)*+\Z")
_FIRST_WORDS = """
    (user_type . (type_identifier) @name)
    (call_expression . (simple_identifier) @name)
    (navigation_expression target: (simple_identifier) @name)
"""
_OWN_TYPES = """
    (class_declaration name: (type_identifier) @name)
    (protocol_declaration name: (type_identifier) @name)
    (typealias_declaration name: (type_identifier) @name)
    (type_parameter (type_identifier) @name)
"""
_TOP_LEVEL_TYPE = re.compile(
    r"(?m)^\ufeff?(?:(?:@\w+|public|open|internal|package|final|indirect) +)*"
    r"(?:class|struct|enum|protocol|actor|typealias) +(\w+)"
)
_MANIFEST = "Package.swift"
_TARGET_FOLDER = re.compile(r"(?:^|/)(?:Sources|Tests)/([^/]+)(?=/)")
_TARGET_START = re.compile(
    r'\.(?:target|executableTarget|testTarget|macro)\(\s*name:\s*"([^"]+)"(?!\s*(?:\)|,\s*condition))'
)


def _read(source: Source) -> Iterator[Import]:
    for node in source.nodes("(import_declaration (identifier) @name)"):
        module = mentions.compact(node)
        yield Import(module, node.start_byte, node.end_byte, bindings=(Binding(WILDCARD, module),))
    own_types = set(map(text_of, source.nodes(_OWN_TYPES)))
    yield from mentions.bare_names(source.nodes(_FIRST_WORDS), own_types)


def _targets(tree: Tree) -> dict[str, dict[str, list[str]]]:
    """For each module's name, the folders of that name with the files in each."""
    paths = sorted(path for path in tree.paths() if path.endswith(".swift"))
    placed = {}
    for manifest in (path for path in paths if f"/{path}".endswith(f"/{_MANIFEST}")):
        pieces = _TARGET_START.split(folders.text_at(tree, manifest))
        for name, arguments in zip(pieces[1::2], pieces[2::2], strict=True):
            if given := re.search(r'\bpath:\s*"([^"]+)"', arguments):
                placed[folders.join(folders.parent(manifest), given[1])] = name
    targets: dict[str, dict[str, list[str]]] = {}
    for path in paths:
        folder = next((above for above in folders.upward(path) if above in placed), None)
        if folder is not None:
            name = placed[folder]
        elif usual := _TARGET_FOLDER.search(path):
            name, folder = usual[1], path[: usual.end()]
        else:
            continue
        targets.setdefault(name.replace("-", "_"), {}).setdefault(folder, []).append(path)
    return targets


def _module_folder(tree: Tree, folder: str) -> str:
    """The folder of the target, or else of the Xcode project, whose files all see one another."""
    targets = {place for places in tree.derive(_targets).values() for place in places}
    for above in folders.upward(folder):
        if above in targets or any(name.endswith(".xcodeproj") for name in tree.children(above) or ()):
            return above
    return ""


def _declared_types(tree: Tree) -> dict[tuple[str, str], list[str]]:
    """The files that declare each type, by their module's folder and its name."""
    paths = sorted(path for path in tree.paths() if path.endswith(".swift"))
    declared: dict[tuple[str, str], list[str]] = {}
    for path, names in scanned(tree, paths, _TOP_LEVEL_TYPE.findall).items():
        for name in names:
            declared.setdefault((tree.derive(_module_folder, folders.parent(path)), name), []).append(path)
    return declared


def _resolve(tree: Tree, path: str, found: Import) -> list[Target]:
    if found.bare:
        files = tree.derive(_declared_types).get((tree.derive(_module_folder, folders.parent(path)), found.module))
        return [Target.of_file(found.module, (), folders.closest(path, files))] if files else []
    name = tuple(found.module.split("."))
    if name[0] in _STANDARD:
        return [Target(Origin.STANDARD, name[0], (name,))]
    candidates = tree.derive(_targets).get(name[0])
    if not candidates:
        return [Target(Origin.PACKAGE, name[0], (name,))]
    folder = folders.closest(path, candidates)
    return [Target(Origin.PROJECT, name[0], (name,), folder, tuple(candidates[folder]))]


def _names_of(tree: Tree, path: str) -> tuple[Name, ...]:
    targets = tree.derive(_targets)
    return tuple((name,) for name, places in targets.items() if any(folders.is_below(each, path) for each in places))


def _calls(source: Source) -> Iterator[Spelt]:
    """They are read from the text. The grammar takes `x + a.f()` for a call of `x + a.f`, and `f<T>()` for no call."""
    spans = [word.span() for word in re.finditer(rb"\b\w++(?=\()", source.code)]
    words = [typed_calls.used_word(source, span, _WORDS) for span in spans]
    for word in [*filter(None, words), *typed_calls.called_words(source, _WORDS)]:
        lead = _RECEIVERS.search(source.code, max(0, word.start_byte - limits.DOTTED_NAME_BYTES), word.start_byte)
        start = lead.start() if lead else word.start_byte
        first = source.tree.descendant_for_byte_range(start, start + 1) or word
        written = source.text(start, word.end_byte)
        yield Spelt("_" + written if written.startswith(".") else written, first, word)  # Its receiver is no name.


READER = Reader(
    separator=".",
    read=_read,
    resolve=_resolve,
    names_of=_names_of,
    import_start=rb"^[ \t]*(?:(?:@\w+(?:\([^()\n]*\))?|[a-z]+)[ \t]+){0,3}import(?=[ \t]+\w)",
    calls=CallSyntax(
        calls="""
            (call_expression . [(simple_identifier) (navigation_expression)] @callee)
            (constructor_expression constructed_type: (user_type) @callee)
        """,
        definitions="""
            (function_declaration name: (simple_identifier) @name)
            (parameter name: (simple_identifier) @name)
            (pattern bound_identifier: (simple_identifier) @name)
        """,
        scopes=frozenset({"class_declaration", "function_declaration", "lambda_literal"}),
        implicit=(("Swift",),),
        more_calls=_calls,
    ),
)
