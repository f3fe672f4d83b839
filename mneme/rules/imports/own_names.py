"""Which of a rule's names stand for the project's own code, and not for a package."""

from collections.abc import Iterable

from mneme.languages import table as languages
from mneme.languages.scopes import SEPARATOR
from mneme.rules.imports import names
from mneme.workspace.origins import module_name
from mneme.workspace.tree import Tree

_USUAL_ROOTS = ("", "src/", "lib/")


def among(written: Iterable[str], tree: Tree) -> list[str]:
    """A name that ends in what a module defines, as `app.db.connect` does, is given as that module."""
    return [own for name in written if (own := tree.derive(_own_part, name))]


def with_members(name: str) -> list[tuple[str, str]]:
    """The ways to cut a name into a module and a member of it, the longest module first."""
    cuts = [mark.start() for mark in SEPARATOR.finditer(name)][-2:]
    return [(name[:end], name[end:]) for end in (len(name), *reversed(cuts)) if end]


def _own_part(tree: Tree, name: str) -> str | None:
    for module, member in with_members(name):
        *outer, last = SEPARATOR.split(names.plain(module))
        if member.startswith("/") or "*" in member:
            break
        if not outer and not last[:1].isupper():
            # A folder of examples called `requests` is not the package of that name.
            return module if not member and any(tree.is_folder(root + last) for root in _USUAL_ROOTS) else None
        by_word = tree.derive(_sources_by_word)
        files = by_word.get("" if "*" in last or "{" in module else _folded(last), [])
        if member:
            files = [path for path in files if module_name(path) == last]
        if any(names.match_file(module, tree, path) for path in files):
            return module
    return None


def _sources_by_word(tree: Tree) -> dict[str, list[str]]:
    """The source files that have each word in their paths. The empty word has them all."""
    by_word: dict[str, list[str]] = {}
    for path in filter(languages.is_source, tree.paths()):
        for word in {"", *SEPARATOR.split(_folded(path))}:
            by_word.setdefault(word, []).append(path)
    return by_word


def _folded(text: str) -> str:
    return text.lower().replace("_", "").replace("-", "")
