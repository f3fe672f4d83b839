"""Requirements files, and the files that they include."""

import posixpath
import re
from collections.abc import Iterator
from itertools import product

from mneme.ecosystems import folders
from mneme.ecosystems.documents import Word
from mneme.ecosystems.ecosystem import Package
from mneme.ecosystems.pypi.names import required_by
from mneme.languages.source import Source
from mneme.workspace.tree import Tree, is_outside

_SUFFIX = r"\.(?:txt|in|pip)"
_NO_CONSTRAINTS = r"(?![^/]*constraints?[^/]*$)"
_NO_PROSE = r"(?!(?:readme|licen[cs]e|notice|authors|changes|changelog|cmakelists|conanfile|manifest|robots|llms)\b)"
_OWN_NAME = rf"{_NO_CONSTRAINTS}(?:[^/]*[-_.])?requirements(?:[-_.][^/]*)?{_SUFFIX}"
_USUAL_STEMS = "base|common|core|main|prod|production|dev|local|test|tests|docs|ci|extra|extras|deps|reqs"

BY_NAME = rf"{_OWN_NAME}|requirements(?:\.d)?/(?:[^/]+/)*{_NO_CONSTRAINTS}{_NO_PROSE}[^/]+{_SUFFIX}"
# These are requirements files only if another one includes them.
IF_INCLUDED = rf"{_NO_PROSE}[^/]+{_SUFFIX}"

_INCLUDE = r"(?:-r|--requirement)[\s=]*(\S+)"
_CONSTRAINT = r"(?:-c|--constraint)[\s=]*(\S+)"
_FROM_FILES = re.compile(r"(?:dependencies|requires)\S*\s*=[\s{]*file\b(.*)")


def _fits(pattern: str, path: str) -> bool:
    return re.search(rf"(?:^|/)(?:{pattern})$", path.lower()) is not None


def _lines(source: Source) -> Iterator[Word]:
    """Each line that asks for something. What a compiler has pinned only for another package's sake is left out."""
    for line in re.finditer(rb"(?m)^[ \t]*([^#\s].*)((?:\n[ \t]+(?:#|--hash).*)*)", source.data):
        reasons = line[0].partition(b"# via")[2]
        if reasons and not re.search(rb"\s-r |\(\S+\.(toml|py|cfg)\)", reasons):
            continue
        text = re.split(r"\s#", line[1].decode())[0].rstrip()
        yield Word(text, line.start(1), line.start(1) + len(text.encode()))


def _named_by(option: str, line: Word, source: Source) -> str | None:
    found = re.match(option, line.text)
    if not found:
        return None
    path = folders.joined(posixpath.dirname(source.path), found[1].strip("\"'"), source.project)
    return None if is_outside(path) else path


def _source(path: str, tree: Tree) -> Source:
    return Source(path, tree.text(path) or "", tree)


def _named_files(tree: Tree) -> set[tuple[str, str]]:
    """Each option and file that a requirements file names, or that one which it includes does."""
    pending = [path for path in tree.paths() if "requirements" in path.lower() and _fits(BY_NAME, path)]
    named = set()
    while pending:
        source = _source(pending.pop(), tree)
        for line, option in product(_lines(source), (_INCLUDE, _CONSTRAINT)):
            path = _named_by(option, line, source)
            if path and (option, path) not in named:
                named.add((option, path))
                pending += [path] if option == _INCLUDE else []
    return named


def _is_named_by(option: str, wanted: Source) -> bool:
    return (option, wanted.path) in wanted.project.derive(_named_files)


def _is_in_project_metadata(source: Source) -> bool:
    """Whether pyproject.toml or setup.cfg takes dependencies from this file."""
    for folder in folders.upwards(posixpath.dirname(source.path)):
        name = source.path.removeprefix(folder).lstrip("/")
        for setting in source.project.derive(_settings_that_name_files, folder):
            if name in setting and re.search(rf"\b{re.escape(name)}\b", setting):
                return True
    return False


def _settings_that_name_files(tree: Tree, folder: str) -> list[str]:
    texts = (tree.text(path) or "" for path in folders.paths_in(folder, ("pyproject.toml", "setup.cfg")))
    return [setting for text in texts for setting in _FROM_FILES.findall(text)]


def _packages(source: Source, seen: set[str]) -> Iterator[Package]:
    seen.add(source.path)
    for line in _lines(source):
        included = _named_by(_INCLUDE, line, source)
        if included is None:
            yield from required_by(line._replace(text=re.sub(r"^(-e|--editable)[\s=]+(?=\S+://)", "", line.text)))
        elif included not in seen and not _fits(f"{BY_NAME}|{IF_INCLUDED}", included):
            # Nothing else will read that file, so its packages count at the line that brings them in.
            for package in _packages(_source(included, source.project), seen):
                yield package._replace(start=line.start, end=line.end)


def read(source: Source) -> Iterator[Package]:
    may_be_constraints = not _fits(rf"{_OWN_NAME}|(?:{_USUAL_STEMS}){_SUFFIX}", source.path)
    if may_be_constraints and _is_named_by(_CONSTRAINT, source) and not _is_named_by(_INCLUDE, source):
        return
    yield from _packages(source, set())


def is_included(path: str, tree: Tree) -> bool:
    source = Source(path, "", tree)
    return _is_named_by(_INCLUDE, source) or _is_in_project_metadata(source)


def read_if_included(source: Source) -> Iterator[Package]:
    if is_included(source.path, source.project):
        yield from _packages(source, set())
