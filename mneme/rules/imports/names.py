"""How a rule names code: as a module, a package or a path from the root.

A name covers what is below it, and `*` stands for one segment. A match is the part of the module or path that the name
stood for, so `src/features/*` gives `src/features/cart` for every file and import of that feature.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from mneme import ecosystems
from mneme.languages import table as languages
from mneme.languages.imports import module_names
from mneme.languages.reader import Name, Origin, Target
from mneme.rules.fields import Fields
from mneme.rules.kind import Doubt
from mneme.workspace import globs
from mneme.workspace.tree import Tree

_EVERYTHING_BELOW = re.compile(r"(?:/\.\.\.|[./\\]\*\*|::\*\*|[/\\]|\.\.|::)$")
_NOT_A_NAME = r"""[\s,"'`<>=]|^!|^[^/]*\[|.@[\^~v]?\d"""
_SUFFIX = re.compile(r"(?:\.d)?\.\w+$")


def read(fields: Fields, field: str) -> tuple[str, ...]:
    """A field that holds one name or a list of them."""
    names = tuple(name.strip() for name in fields.texts(field))
    if not all(names):
        raise fields.error(field, f"{field} has an empty entry", "Remove it, or name a module, package or path.")
    return names


@lru_cache(maxsize=8192)
def plain(name: str) -> str:
    """The name without the ways of saying "and all below it", such as `/**`, `/...` and a final slash."""
    return _EVERYTHING_BELOW.sub("", name.removeprefix("./").lstrip("/\\:")) or name


def match_file(name: str, tree: Tree, path: str) -> str | None:
    """What the name stands for, if it covers this file of the project."""
    if match := _match_path(name, path):
        return match
    language = languages.language_of(path)
    if language is None or not language.module:
        return None
    return _match_module(_spellings(name, language.name), module_names(tree, path), language.name)


def match_target(name: str, target: Target) -> str | None:
    """What the name stands for, if it covers what an import resolves to."""
    is_folder = target.path not in target.files and target.origin is not Origin.UNRESOLVED
    if target.path and (match := _match_path(name, target.path, is_folder)):
        return match
    for file in target.files:
        if file != target.path and (match := _match_path(name, file)):
            return match
    is_own = target.origin is Origin.PROJECT
    wanted = _spellings(name, target.language) if is_own else _spellings_for_a_package(name, target)
    return _match_module(wanted, target.names, target.language)


def _spellings_for_a_package(name: str, target: Target) -> tuple[Name, ...]:
    """A package's name does not cover what another package adds to its namespace. The namespace's own name does."""
    language = target.language
    every = spellings(name, language)
    for nested in ecosystems.nested_modules(language):
        if inner := _match_module(_spellings(nested, language), target.names, language):
            depth = inner.count(languages.LANGUAGES[language].reader.separator) + 1
            return (*_spellings(name, language), *(spelling for spelling in every if len(spelling) >= depth))
    return every


def covers_target(names: Iterable[str], target: Target) -> bool:
    return any(match_target(name, target) for name in names)


def may_lie_in(name: str, target: Target) -> bool:
    """Whether the name may stand for a part of what is imported."""
    if target.path and globs.may_match_below(plain(name), target.path):
        return True
    patterns = _spellings(name, target.language)
    return any(_length_matched(pattern[: len(own)], own) for pattern in patterns for own in target.names)


def covers_name(outer: str, inner: str) -> bool:
    """Whether one name plainly covers all that another does."""
    outer, inner = plain(outer), plain(inner)
    is_below = inner.startswith(tuple(outer + separator for separator in (".", "/", "::", "\\")))
    is_next_major = re.match(r"/v\d+(/|$)", inner[len(outer) :]) is not None  # In Go that is another module.
    if inner == outer or (is_below and not is_next_major):
        return True
    return "/" in outer and "*" in outer and globs.contains(outer + "/**", inner + "/**")


def may_be_a_path(name: str, tree: Tree) -> bool:
    """Whether the name can stand for files by their place, so that an import need not spell any of it."""
    for alternative in globs.alternatives(plain(name)):
        first = alternative.partition("/")[0]
        if "*" in first or first in (tree.children("") or {}):
            return True
    return False


@lru_cache(maxsize=8192)
def spellings(name: str, language: str) -> tuple[Name, ...]:
    """The module names that a rule's name stands for in a language, as `PyYAML` does for `yaml`."""
    family = next(iter(languages.LANGUAGES[language].dialect_of), language)
    packages = globs.alternatives(plain(name))
    modules = [name, *(module for package in packages for module in ecosystems.import_names(package, family))]
    return tuple(dict.fromkeys(spelling for module in modules for spelling in _spellings(module, language)))


def doubts(kind: str, names: Iterable[str]) -> Iterator[Doubt]:
    """The names that can match nothing in any project."""
    for name in names:
        if any(re.search(_NOT_A_NAME, each) for each in globs.alternatives(name)):
            remedy = "Name one module, package or path, with no quotes, version or remark. Give several as a list."
            yield Doubt(f"{kind} {name} matches nothing", remedy)
        elif name.startswith("../"):
            yield Doubt(f"{kind} {name} matches nothing", "Write a path from the project's root.")


@lru_cache(maxsize=8192)
def _spellings(name: str, language: str) -> tuple[Name, ...]:
    reader = languages.LANGUAGES[language].reader
    found: list[Name] = []
    for alternative in globs.alternatives(plain(name)):
        if reader.spellings:
            found += sorted(reader.spellings(alternative))
        else:
            found.append(tuple(alternative.split(reader.separator)))
    if name.endswith("/..."):  # In Go it covers the later major versions too.
        found += [(*spelling, "**") for spelling in found]
    return tuple(filter(None, found))


def _match_module(wanted: Iterable[Name], names: tuple[Name, ...], language: str) -> str | None:
    for pattern in wanted:
        for name in names:
            if length := _length_matched(pattern, name):
                return languages.LANGUAGES[language].reader.separator.join(name[:length])
    return None


def _length_matched(pattern: Name, name: Name) -> int:
    """How many of the name's first segments the pattern stands for, or 0."""
    if "**" in pattern:
        lengths = range(1, len(name) + 1)
        return next((n for n in lengths if globs.matches("/".join(pattern), "/".join(name[:n]))), 0)
    if len(pattern) > len(name):
        return 0
    for wanted, segment in zip(pattern, name, strict=False):
        if wanted != segment and not ("*" in wanted and globs.matches(wanted, segment.partition("/")[0])):
            return 0
    return len(pattern)


def _match_path(name: str, path: str, is_folder: bool = False) -> str | None:
    glob = plain(name)
    if "*" in glob or "{" in glob:
        segments = path.split("/")
        prefixes = ("/".join(segments[:length]) for length in range(1, len(segments) + 1))
        match = next((prefix for prefix in prefixes if globs.matches(glob, prefix)), None)
    elif path.startswith(glob + "/"):
        match = glob
    else:
        match = glob if path == glob and (is_folder or "/" in glob or "." in glob) else None
    # `src/db` also names the file src/db.ts. A lone word does not, or `axios` would name a wrapper called axios.ts.
    if match or "/" not in glob or is_folder:
        return match
    stem = _SUFFIX.sub("", path) if "." in posixpath.basename(path) else path
    is_compiled_name = glob.endswith(".js") and glob.removesuffix(".js") == stem
    return stem if is_compiled_name or globs.matches(glob, stem) else None
