"""Go. An import names a folder, by the path of the module that holds it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mneme.languages import folders
from mneme.languages.folders import join
from mneme.languages.reader import WILDCARD, Binding, CallSyntax, Import, Name, Origin, Reader, Target
from mneme.languages.source import Source, field_text
from mneme.workspace.tree import Tree, is_outside

_MAJOR_VERSION = re.compile(r"v(?:[2-9]|[1-9]\d+)")

# A rule that names one of these means the standard library's, and not its replacement of the same name.
# Other packages called errors and log have more functions, as errors.Wrap is, which a rule may name in short.
_STANDARD_CALL = re.compile(
    r"errors\.(As|AsType|Is|Join|New|Unwrap)"
    r"|log\.((Fatal|Panic|Print)(f|ln)?|Default|New|Output|Set(Flags|Output|Prefix))"
    r"|(bytes|context|flag|fmt|io|maps|net|os|path|regexp|slices|sort|strings|sync|time)\.\w+"
)


class _ModuleFile(NamedTuple):
    """What a go.mod or a go.work says."""

    module: str
    required: tuple[str, ...]
    replaced: tuple[tuple[str, str], ...]  # A module, and the folder that stands in for it.
    used: tuple[str, ...]


def _read(source: Source) -> Iterator[Import]:
    for node in source.nodes("(import_spec) @import"):
        literal = node.child_by_field_name("path")
        module = field_text(node, "path").strip('"`')
        if literal and module:
            alias = field_text(node, "name") or _usual_name(module)
            binding = Binding(WILDCARD if alias == "." else alias, module)
            yield Import(module, literal.start_byte, literal.end_byte, bindings=(binding,), relative=module[0] == ".")


def _usual_name(module: str) -> str:
    """What a package is called by custom: `github.com/redis/go-redis/v9` is `redis`."""
    last = re.sub(r"[./]v\d+$", "", module).rpartition("/")[2]
    return last.removeprefix("go-").removesuffix("-go").removesuffix(".go")


@lru_cache(maxsize=256)
def _parsed(text: str) -> _ModuleFile:
    directives: dict[str, list[list[str]]] = {"module": [], "require": [], "replace": [], "use": []}
    block = ""
    for line in text.splitlines():
        words = re.findall(r'[()]|[^\s()"`]+', line.partition("//")[0])
        if words[-1:] == ["("]:
            block = words[0]
        elif words == [")"]:
            block = ""
        elif words and block:
            directives.setdefault(block, []).append(words)
        elif words[1:]:
            directives.setdefault(words[0], []).append([word for word in words[1:] if word != "("] or [""])
    return _ModuleFile(
        module=next((words[0] for words in directives["module"]), ""),
        required=tuple(words[0] for words in directives["require"]),
        replaced=tuple((words[0], words[-1]) for words in directives["replace"] if words[-1].startswith(".")),
        used=tuple(words[0] for words in directives["use"]),
    )


def _module_file(tree: Tree, folder: str, name: str = "go.mod") -> _ModuleFile:
    return _parsed(folders.text_at(tree, join(folder, name)))


def _visible_modules(tree: Tree, folder: str) -> dict[str, str | None]:
    """The modules that a file in this folder can import. Those of this project have their folder."""
    modules: dict[str, str | None] = {}
    home = folders.nearest(tree, folder, "go.mod")
    if home is not None:
        own = _module_file(tree, home)
        modules |= dict.fromkeys(own.required)
        modules |= {module: join(home, place) for module, place in own.replaced}
        modules[own.module] = home
    workspace = folders.nearest(tree, folder, "go.work")
    if workspace is not None:
        work = _module_file(tree, workspace, "go.work")
        modules |= {module: join(workspace, place) for module, place in work.replaced}
        members = [join(workspace, place) for place in work.used]
        modules |= {_module_file(tree, member).module: member for member in members}
    modules.pop("", None)
    return {module: None if place is None or is_outside(place) else place for module, place in modules.items()}


def _resolve(tree: Tree, path: str, found: Import) -> list[Target]:
    target = _imported(tree, path, found)
    return [target._replace(names=tuple((*name, *found.members) for name in target.names))]


def _imported(tree: Tree, path: str, found: Import) -> Target:
    written = found.module
    if found.relative:
        return _package(tree, written, (), join(folders.parent(path), written))
    modules = tree.derive(_visible_modules, folders.parent(path))
    module = max((known for known in modules if folders.is_below(known, written)), key=len, default=None)
    below = folders.segments_below(module or written, written)
    if below and _MAJOR_VERSION.fullmatch(below[0]) and modules[module or ""] is None:
        module, below = None, ()  # Another major version than the one that is required.
    name = (*_segments(module or written), *below)
    home = modules.get(module or "")
    if home is not None:
        return _package(tree, written, (name,), join(home, *below))
    is_standard = module is None and "." not in name[0]
    return Target(Origin.STANDARD if is_standard else Origin.PACKAGE, _unversioned(written), (name,))


def _package(tree: Tree, written: str, names: tuple[Name, ...], folder: str) -> Target:
    if is_outside(folder):
        return Target(Origin.UNRESOLVED, written, names)
    files = tuple(file for file in folders.files_in(tree, folder, (".go",)) if not file.endswith("_test.go"))
    return Target(Origin.PROJECT if files else Origin.UNRESOLVED, _unversioned(written), names, folder, files)


def _unversioned(module: str) -> str:
    """Moving to a module's next major version is not a new dependency."""
    return re.sub(r"/v\d+(?=/|$)", "", module)


def _segments(module: str) -> Name:
    """`math/rand/v2` is another module than `math/rand`, and not a part of it. So `rand/v2` is one segment."""
    segments: list[str] = []
    for segment in module.split("/"):
        if segments and _MAJOR_VERSION.fullmatch(segment):
            segments[-1] += "/" + segment
        else:
            segments.append(segment)
    return tuple(segments)


def _spellings(value: str) -> set[Name]:
    """A `v2` may also be a plain folder inside a module, as in `k8s.io/api/autoscaling/v2`."""
    package, _, member = value.rpartition(".")
    if package and member.isidentifier() and member[0].isupper():  # As in `io/ioutil.ReadAll`.
        return {(*_segments(package), member), (*package.split("/"), member), _segments(value)}
    return {_segments(value), tuple(value.split("/"))}


def _names_of(tree: Tree, path: str) -> tuple[Name, ...]:
    folder = folders.parent(path)
    home = folders.nearest(tree, folder, "go.mod")
    if home is None:
        return ()
    return ((*_segments(_module_file(tree, home).module), *folders.segments_below(home, folder)),)


READER = Reader(
    separator="/",
    read=_read,
    resolve=_resolve,
    names_of=_names_of,
    import_start=rb'^[ \t]*(?:import[ \t]+)?(?:[\w.]+[ \t]+)?(?="[\w./-]+"[ \t]*$)"|^import(?=[ \t]+[\w."])',
    calls=CallSyntax(
        # The grammar takes `f[T](x)` for a conversion, or for a call of an element.
        calls="""
            (call_expression function: [(identifier) (selector_expression) (parenthesized_expression)] @callee)
            (call_expression function: (index_expression operand: (_) @callee))
            (type_conversion_expression type: (generic_type type: (_) @callee))
        """,
        definitions="""
            (function_declaration name: (identifier) @name)
            (parameter_declaration name: (identifier) @name)
            (short_var_declaration left: (expression_list (identifier) @name))
            (var_spec name: (identifier) @name)
        """,
        references="[(selector_expression operand: (identifier)) (qualified_type)] @name",
        scopes=frozenset({"function_declaration", "method_declaration", "func_literal"}),
        keeps_written=lambda written: not _STANDARD_CALL.fullmatch(written),
    ),
    spellings=_spellings,
)
