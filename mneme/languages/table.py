"""The table of languages. One more is a grammar wheel, a module with a `READER`, and a row here."""

import re
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from mneme.languages.contents import Contents

if TYPE_CHECKING:
    import tree_sitter

    from mneme.languages.reader import Reader


class Language(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    grammar: str  # `module:function`
    module: str = ""  # In this package. With none, a language serves comments and syntax rules only.
    interpreters: tuple[str, ...] = ()  # How the first line of a script with no extension names it.
    dialect_of: str = ""  # The language whose syntax rules cover it too.
    container: str = ""  # The module that finds the code in such a file, where not all of it is code.

    def unwrap(self, data: bytes) -> Contents:
        if not self.container:
            return Contents(data, data)
        contents: Contents = import_module(f"{__package__}.{self.container}").unwrap(data)
        return contents

    @property
    def reader(self) -> "Reader":
        return _reader(self.module)


_PYTHON, _TYPESCRIPT = "tree_sitter_python:language", "tree_sitter_typescript:language_typescript"
_ROWS = (
    Language("python", (".py", ".pyi", ".pyw"), _PYTHON, "python", ("python", "pythonw", "uv")),
    Language("notebook", (".ipynb",), _PYTHON, "python", dialect_of="python", container="notebook"),
    Language(
        "javascript",
        (".js", ".jsx", ".mjs", ".cjs"),
        "tree_sitter_javascript:language",
        "javascript",
        ("node", "nodejs"),
    ),
    Language("typescript", (".ts", ".mts", ".cts"), _TYPESCRIPT, "javascript", ("ts-node", "tsx", "deno", "bun")),
    Language("tsx", (".tsx",), "tree_sitter_typescript:language_tsx", "javascript", dialect_of="typescript"),
    Language("vue", (".vue",), _TYPESCRIPT, "javascript", dialect_of="typescript", container="components"),
    Language("svelte", (".svelte",), _TYPESCRIPT, "javascript", dialect_of="typescript", container="components"),
    Language("astro", (".astro",), _TYPESCRIPT, "javascript", dialect_of="typescript", container="components"),
    Language("go", (".go",), "tree_sitter_go:language", "go"),
    Language("java", (".java",), "tree_sitter_java:language", "java"),
    Language("rust", (".rs",), "tree_sitter_rust:language", "rust"),
    Language("kotlin", (".kt", ".kts"), "tree_sitter_kotlin:language", "kotlin"),
    Language("csharp", (".cs",), "tree_sitter_c_sharp:language", "csharp"),
    Language("ruby", (".rb", ".rake"), "tree_sitter_ruby:language", "ruby", ("ruby",)),
    Language("php", (".php",), "tree_sitter_php:language_php", "php", ("php",)),
    Language("swift", (".swift",), "tree_sitter_swift:language", "swift"),
    Language("c", (".c",), "tree_sitter_c:language", "c"),
    Language("cpp", (".cc", ".cpp", ".cxx", ".cppm", ".h", ".hh", ".hpp", ".hxx"), "tree_sitter_cpp:language", "c"),
    Language("bash", (".sh", ".bash"), "tree_sitter_bash:language"),
    Language("json", (".json",), "tree_sitter_json:language"),
    Language("toml", (".toml",), "tree_sitter_toml:language"),
)
LANGUAGES = {language.name: language for language in _ROWS}
_BY_EXTENSION = {extension: language for language in _ROWS for extension in language.extensions}
_BY_INTERPRETER = {interpreter: language for language in _ROWS for interpreter in language.interpreters}
_SOURCE_WITHOUT_READER = (
    ".clj .cljs .coffee .cr .cshtml .cu .dart .elm .erl .ex .exs .fs .gleam .groovy .hs .jl .lua .m .ml .mm .nim "
    ".pl .pm .pyx .r .razor .res .scala .sol .vb .zig"
)
_READ_EXTENSIONS = [extension for language in _ROWS if language.module for extension in language.extensions]
_SOURCE_EXTENSIONS = frozenset([*_READ_EXTENSIONS, *_SOURCE_WITHOUT_READER.split()])


def extension(path: str) -> str:
    stem, dot, suffix = path.rpartition("/")[2].lstrip(".").rpartition(".")
    return dot + suffix.lower() if stem else ""


@lru_cache(maxsize=4096)
def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(extension(path))


def language_of_script(text: str) -> Language | None:
    if not text.startswith("#!"):
        return None
    first_line = text[:200].partition("\n")[0]
    for word in re.findall(r"[a-z]+(?:-[a-z]+)?", first_line):
        if word in _BY_INTERPRETER:
            return _BY_INTERPRETER[word]
    return None


def has_reader(path: str) -> bool:
    """Whether the imports and calls of such a file can be read."""
    language = language_of(path)
    return language is not None and bool(language.module)


def is_source(path: str) -> bool:
    """Whether this is source code that can import, in a language with a reader or without."""
    return extension(path) in _SOURCE_EXTENSIONS


def may_be_source(path: str) -> bool:
    """Like `is_source`, but a file with no extension counts too, since it may be a script."""
    suffix = extension(path)
    return suffix in _SOURCE_EXTENSIONS or not suffix


def holds_only_types(path: str) -> bool:
    """Whether this is a file of declarations, which never runs."""
    return path.endswith((".pyi", ".d.ts", ".d.mts", ".d.cts"))


@cache
def _reader(module: str) -> "Reader":
    reader: Reader = import_module(f"{__package__}.{module}").READER
    return reader


@cache
def grammar(name: str) -> "tree_sitter.Language":
    import tree_sitter

    module, function = LANGUAGES[name].grammar.split(":")
    return tree_sitter.Language(getattr(import_module(module), function)())


@lru_cache(maxsize=256)
def query(name: str, text: str) -> "tree_sitter.Query":
    """A compiled query. Compiling is slow, so each waits until it is needed."""
    import tree_sitter

    return tree_sitter.Query(grammar(name), text)
