"""Finding the files from which a call may have copied a stretch of standing debt."""

import posixpath
from collections.abc import Callable, Hashable, Iterable
from threading import Lock

from cachetools import LRUCache

from mneme import ecosystems, limits
from mneme.check.debt.balance import Balance
from mneme.check.debt.sites import Site, words_of
from mneme.languages import table as languages
from mneme.workspace import files
from mneme.workspace.comparison import Comparison
from mneme.workspace.tree import Tree

_STRETCH_LINES = 2
_READ_AT_ONCE = 200

# For each file's version and a word, a digest of each of its lines. That is empty if the file lacks the word.
_Digests = dict[str, tuple[Hashable, frozenset[int]]]
_SEARCHED: LRUCache[tuple[str, bytes], _Digests] = LRUCache(
    limits.COPY_CACHED_FILES, getsizeof=lambda found: len(found) + 1
)
_LOCK = Lock()


def likely_origins(home: Balance, comparison: Comparison, is_in_scope: Callable[[str], bool]) -> list[str]:
    """The files in scope that share the most lines with what this file gained. A lone new line starts no search."""
    assert home.new
    if _is_the_only_new_line(next(iter(home.gained))) or len(home.added_lines) < _STRETCH_LINES:
        return []
    added, own_path = _digests(home.added_lines), home.new.path
    paths = [path for path in _paths_of(comparison.after) if _are_akin(path, own_path) and is_in_scope(path)]
    if len(paths) > limits.COPY_SEARCH_FILES:
        paths.sort(key=lambda path: -len(posixpath.commonpath([path, own_path])))
    words = dict.fromkeys(_word_to_search(site, home) for site in home.gained)
    shared: dict[str, int] = {}
    for word in list(words)[: limits.COPY_SEARCH_WORDS]:
        found = _search(comparison.after, paths[: limits.COPY_SEARCH_FILES], word)
        shared |= {path: len(lines & added) for path, (_, lines) in found.items() if lines and path != own_path}
    ranked = sorted(shared, key=lambda path: (-shared[path], path))
    return [path for path in ranked[: limits.COPY_ORIGINS] if shared[path] >= _STRETCH_LINES]


def _is_the_only_new_line(site: Site) -> bool:
    """A quick test for the commonest edit, which spares comparing the two versions line by line."""
    before, after = site.counterpart.data if site.counterpart else b"", site.source.data
    line_end = after.find(b"\n", site.start)
    above = after[: after.rfind(b"\n", 0, site.start) + 1].rstrip()
    below = after[line_end:].strip() if line_end >= 0 else b""
    return before.startswith(above) and before.rstrip().endswith(below)


def _paths_of(tree: Tree) -> Iterable[str]:
    repository = tree.checkout()
    return repository.visible_files_lately() if repository else tree.paths()


def _are_akin(path: str, other: str) -> bool:
    """Whether code could be copied from one to the other as it is."""
    suffix = path.rpartition(".")[2]
    if other.endswith("." + suffix) or "." not in posixpath.basename(other):
        return True
    if ecosystems.is_manifest(other):
        return ecosystems.is_manifest(path)
    first, second = languages.language_of(path), languages.language_of(other)
    return bool(first and second and first.module and first.module == second.module)


def _word_to_search(site: Site, home: Balance) -> bytes:
    """A word that the original must have too."""
    if site.is_whole_file:
        return max(words_of(max(sorted(home.added_lines), key=len)), key=len)
    matched = words_of(site.source.data[site.start : site.hit.end][:200])
    in_key = [word for word in words_of(site.hit.key.encode(errors="replace")) if word in matched]
    return in_key[-1] if in_key else max(matched, key=len, default=b"")


def _digests(lines: Iterable[bytes]) -> frozenset[int]:
    return frozenset(hash(words) for words in map(words_of, lines) if words)


def _search(tree: Tree, paths: list[str], word: bytes) -> _Digests:
    """Only the files that changed since the last search for this word are read."""
    with _LOCK:
        known = _SEARCHED.get((tree.root, word), {})
    versions = {path: tree.version(path) for path in paths}
    found = {path: known[path] for path in paths if path in known and known[path][0] == versions[path]}
    unread = [path for path in paths if path not in found]
    for start in range(0, len(unread), _READ_AT_ONCE):
        batch = unread[start : start + _READ_AT_ONCE]
        contents = tree.read_many([path for path in batch if not tree.is_left_out(path)])
        for path in batch:
            content = contents.get(path)
            data = files.encode(content) if isinstance(content, str) else b""
            found[path] = (versions[path], _digests(data.splitlines()) if word in data else frozenset())
    with _LOCK:
        _SEARCHED[tree.root, word] = found
    return found
