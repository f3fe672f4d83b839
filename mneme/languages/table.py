"""The table of languages. One more is a grammar wheel, a file in queries/ and a row here."""

import os
import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import tree_sitter


class Language(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    grammar: str  # `module:function`
    queries: tuple[str, ...] = ()
    separator: str = "."  # Between the parts of a module's name.
    reader: str = "plain"  # The module of mneme.languages.imports that turns captures into imports.


_TYPED = ("javascript", "typescript")
LANGUAGES = {
    language.name: language
    for language in (
        Language("python", (".py", ".pyi", ".pyw"), "tree_sitter_python:language", ("python",), ".", "python"),
        Language(
            "javascript", (".js", ".jsx", ".mjs", ".cjs"), "tree_sitter_javascript:language", _TYPED[:1], "/", "js"
        ),
        Language(
            "typescript", (".ts", ".mts", ".cts"), "tree_sitter_typescript:language_typescript", _TYPED, "/", "js"
        ),
        Language("tsx", (".tsx",), "tree_sitter_typescript:language_tsx", _TYPED, "/", "js"),
        Language("go", (".go",), "tree_sitter_go:language", ("go",), "/"),
        Language("java", (".java",), "tree_sitter_java:language", ("java",), ".", "java"),
        Language("rust", (".rs",), "tree_sitter_rust:language", ("rust",), "::", "rust"),
        # With no query file, a language serves comments and FORBID_SYNTAX only.
        Language("bash", (".sh", ".bash"), "tree_sitter_bash:language"),
        Language("json", (".json",), "tree_sitter_json:language"),
        Language("toml", (".toml",), "tree_sitter_toml:language"),
    )
}
_BY_EXTENSION = {extension: language for language in LANGUAGES.values() for extension in language.extensions}
_SOURCE_WITHOUT_GRAMMAR = (
    ".astro .c .cc .clj .cpp .cs .cxx .dart .elm .erl .ex .exs .fs .groovy .h .hpp .hs .ipynb .jl .kt .kts .lua .m "
    ".ml .mm .nim .php .pl .pm .pyx .r .rb .scala .svelte .swift .vb .vue .zig"
)


def extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(extension(path))


def language_of_script(text: str) -> Language | None:
    interpreter = re.match(r"#!.{0,200}?\b(python|node)", text)
    return LANGUAGES[interpreter[1].replace("node", "javascript")] if interpreter else None


def lacks_grammar(path: str) -> bool:
    """Whether this is source code, but in no language of the table."""
    return extension(path) in _SOURCE_WITHOUT_GRAMMAR.split()


@cache
def grammar(name: str) -> "tree_sitter.Language":
    import tree_sitter

    module, function = LANGUAGES[name].grammar.split(":")
    return tree_sitter.Language(getattr(import_module(module), function)())


@cache
def query(name: str, section: str) -> "tree_sitter.Query":
    """One `;; section` of a language's query files. Compiling is slow, so each is compiled when first needed."""
    import tree_sitter

    patterns = []
    for stem in LANGUAGES[name].queries:
        with open(os.path.join(os.path.dirname(__file__), "queries", f"{stem}.scm"), encoding="utf-8") as file:
            patterns += [part.partition("\n")[2] for part in file.read().split(";; ") if part.startswith(section)]
    return tree_sitter.Query(grammar(name), "\n".join(patterns))
