"""C and C++: `#include`, and the `import` of a module. They are found with no parse, which macros would defeat."""

import posixpath
import re
from collections.abc import Iterator

from mneme.languages import folders
from mneme.languages.folders import join
from mneme.languages.reader import CallSyntax, Import, Origin, Reader, Spelt, Target
from mneme.languages.source import Source, text_of
from mneme.workspace.tree import Tree, is_outside

_TOKEN = re.compile(
    rb"""
      ^[ \t]*(?:\#[ \t]*(?:include(?:_next)?|import)|(?:export[ \t]+)?import)[ \t]*(?P<header><[^<>\n]+>|"[^"\n]+")
    | ^[ \t]*(?:export[ \t]+)?import[ \t]+(?P<module>[\w.]+)[ \t]*;
    | ^[ \t]*\#[ \t]*(?P<condition>if[ \t]+0\b|if|else|elif|endif)
    | //[^\n]* | /\*.*?(?:\*/|\Z)
    | R"(?P<fence>\w{0,16})\(.*?(?:\)(?P=fence)"|\Z)
    | "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.){1,8}'
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
# The headers of C and POSIX. Those of C++ are known by having no suffix.
_STANDARD_HEADERS = (
    "assert complex ctype dirent dlfcn errno fcntl fenv float fnmatch glob grp iconv inttypes iso646 langinfo libgen "
    "limits locale math netdb poll pthread pwd regex sched semaphore setjmp signal spawn stdalign stdarg stdatomic "
    "stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string strings syslog termios tgmath threads "
    "time uchar unistd utime wchar wctype"
)
_STANDARD = frozenset(f"{name}.h" for name in _STANDARD_HEADERS.split()) | {"sys", "arpa", "net", "netinet"}
_HEADER_FOLDERS = ("", "include", "src")


def _read(source: Source) -> Iterator[Import]:
    depth_in_dead_code = 0  # Inside `#if 0`.
    for token in _TOKEN.finditer(source.code):
        if condition := token["condition"]:
            depth_in_dead_code = _depth_after(condition, depth_in_dead_code)
        elif depth_in_dead_code:
            continue
        elif header := token["header"]:
            name = header[1:-1].decode(errors="replace").replace("\\", "/")
            yield Import(name, *token.span("header"), relative=header.startswith(b'"'))
        elif module := token["module"]:
            yield Import(module.decode().replace(".", "/"), *token.span("module"))


def _depth_after(condition: bytes, depth: int) -> int:
    if condition.startswith(b"if"):
        return depth + 1 if depth or condition != b"if" else 0
    if condition == b"endif":
        return max(depth - 1, 0)
    return 0 if depth == 1 else depth


def _files_by_name(tree: Tree) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for path in tree.paths():
        files.setdefault(posixpath.basename(path), []).append(path)
    return files


def _resolve(tree: Tree, path: str, found: Import) -> list[Target]:
    """The build's include folders are not known, so the closest header whose path ends in the name is taken."""
    written = found.module
    name = tuple(filter(None, written.split("/")))
    beside = join(folders.parent(path), written)
    if not name:
        return []
    if found.relative and not is_outside(beside) and tree.is_file(beside):
        return [Target.of_file(beside, (name,), beside)]
    if name[0] in (".", ".."):
        return [Target(Origin.UNRESOLVED, beside, (), "" if is_outside(beside) else beside)]
    names = (name, (*name[:-1], posixpath.splitext(name[-1])[0]))
    is_standard = name[0] in _STANDARD or (len(name) == 1 and re.fullmatch(r"[a-z_]+", written) is not None)
    if is_standard and not (found.relative and name[1:]):
        return [Target(Origin.STANDARD, written, names)]
    if file := _header(tree, path, found):
        return [Target.of_file(file, (name,), file)]
    is_own_folder = any(tree.is_folder(join(root, name[0])) for root in _usual_roots(path))
    looks_internal = is_own_folder or (found.relative and len(name) == 1)
    return [Target(Origin.UNRESOLVED if looks_internal else Origin.PACKAGE, written, names)]


def _usual_roots(path: str) -> list[str]:
    return [join(above, name) for above in folders.upward(folders.parent(path)) for name in _HEADER_FOLDERS]


def _header(tree: Tree, path: str, found: Import) -> str | None:
    for root in _usual_roots(path):
        file = join(root, found.module)
        if file != path and not is_outside(file) and tree.is_file(file):
            return file
    namesakes = tree.derive(_files_by_name).get(posixpath.basename(found.module), ())
    # `<zlib.h>` is the system's, unless the project offers one from a folder of public headers.
    ending = f"/{found.module}" if found.relative or "/" in found.module else f"/include/{found.module}"
    fitting = [file for file in namesakes if file.endswith(ending) and file != path]
    return folders.closest(path, fitting) if fitting else None


def _constructions(source: Source) -> list[Spelt]:
    types = [] if source.grammar == "c" else source.nodes("(new_expression type: (_) @type)")
    return [Spelt(text_of(node), node, node) for node in types]


READER = Reader(
    separator="/",
    read=_read,
    resolve=_resolve,
    names_of=lambda _tree, _path: (),
    calls=CallSyntax(
        calls="(call_expression function: (_) @callee)",
        definitions="""
            (function_definition declarator: (function_declarator declarator: (_) @name)) @owner
            (parameter_declaration declarator: (identifier) @name)
            (declaration (init_declarator declarator: (identifier) @name)) @owner
        """,
        scopes=frozenset({"function_definition", "compound_statement", "field_declaration_list", "declaration"}),
        implicit=(("std",),),
        more_calls=_constructions,
        unparsed=frozenset({"preproc_arg"}),
    ),
)
