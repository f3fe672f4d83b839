"""Which language a file is, by its name or by the first line of a script. The rows are in `rows.py`."""

import re
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

from mneme.languages.language import Holds, Language
from mneme.languages.rows import ROWS

if TYPE_CHECKING:
    import tree_sitter

LANGUAGES = {language.name: language for language in ROWS}
_BY_EXTENSION = {extension: language for language in ROWS for extension in language.extensions.split()}
_BY_FILE_NAME = {name: language for language in ROWS for name in language.file_names.split()}
_BY_INTERPRETER = {interpreter: language for language in ROWS for interpreter in language.interpreters.split()}
_UNKNOWN_SCRIPT = LANGUAGES["other code"]
_VARIANT = LANGUAGES["variant"]


def extension(path: str) -> str:
    stem, dot, suffix = path.rpartition("/")[2].lstrip(".").rpartition(".")
    return dot + suffix.lower() if stem and not suffix.isdigit() else ""


def language_of(path: str) -> Language | None:
    return _language_named(path.rpartition("/")[2].lower())


@lru_cache(maxsize=32_768)
def _language_named(name: str) -> Language | None:
    stem, _, last = name.rpartition(".")
    double_extension = f"{extension(stem)}.{last}"
    known = _BY_EXTENSION.get(double_extension) if extension(stem) else None
    known = known or _BY_EXTENSION.get(extension(name)) or _BY_FILE_NAME.get(name)
    if known or not stem:
        return known
    # `Dockerfile.prod`, `.env.local` and `nginx.conf.j2` hold no more code than their stems do.
    inner = language_of(stem)
    if inner is None or inner.holds is Holds.CODE:
        return None
    return inner if inner.file_names else _VARIANT


def language_of_script(text: str) -> Language | None:
    if not re.match(r"#![ \t]*/", text):
        return None
    first_line = text[:200].partition("\n")[0].lower()
    for word in re.findall(r"[a-z]+(?:-[a-z]+)?", first_line):
        if word in _BY_INTERPRETER:
            return _BY_INTERPRETER[word]
    return _UNKNOWN_SCRIPT


def has_reader(path: str) -> bool:
    """Whether the imports and calls of such a file can be read."""
    language = language_of(path)
    return language is not None and bool(language.module)


def lacks_reader(path: str) -> bool:
    """Whether such a file may hold code that cannot be read. One of an unknown sort may."""
    language = language_of(path)
    if language is None:
        return bool(extension(path))
    return language.holds is Holds.CODE and not language.module


def is_source(path: str) -> bool:
    """Whether this is surely code that can import, in a language with a reader or without."""
    language = language_of(path)
    return language is not None and language.holds is Holds.CODE


def may_be_source(path: str) -> bool:
    """Whether this is not known to hold no code. A file with no extension may be a script."""
    language = language_of(path)
    return language is None or language.holds is Holds.CODE


def may_be_in(path: str, names: tuple[str, ...]) -> bool:
    """Whether a rule about the syntax of these languages may cover the file. A script's first line settles it."""
    language = language_of(path)
    return language.is_one_of(names) if language else any(LANGUAGES[name].interpreters for name in names)


def should_be_text(path: str) -> bool:
    """Whether it is a fault if such a file cannot be read as text."""
    language = language_of(path)
    return language is not None and language.holds is not Holds.DATA


def holds_only_types(path: str) -> bool:
    """Whether this is a file of declarations, which never runs."""
    return path.endswith((".pyi", ".d.ts", ".d.mts", ".d.cts", ".rbi"))


def glob_of(*names: str) -> str:
    """A glob for the names of these languages' files."""
    suffixes = [suffix.lstrip(".") for name in names for suffix in LANGUAGES[name].extensions.split()]
    return f"*.{{{','.join(suffixes)}}}" if len(suffixes) > 1 else f"*.{suffixes[0]}"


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
