"""Which names a file can import without spelling them, worked out with no parse and little reading."""

from collections.abc import Iterator

from mneme.languages import folders
from mneme.languages.readers.javascript import packages, tsconfig
from mneme.languages.source import Source
from mneme.workspace.tree import Tree, is_outside


def aliased(source: Source) -> set[str]:
    """The first segment of each alias, of each package that one leads to, and of each that a path may lead into."""
    tree, folder = source.project, folders.parent(source.path)
    settings = tree.derive(tsconfig.settings_for, source.path)
    names = []
    for pattern, places in settings.aliases:
        names.append(pattern)
        names += [place.partition("node_modules/")[2] for place in places]
    for place in _reachable_places(source, settings):
        names += _packages_at(tree, folder, place)
    by_packages = [tree.derive(_aliased_by, package.folder) for package in tree.derive(packages.enclosing, folder)]
    return _first_segments(names).union(*by_packages)


def _aliased_by(tree: Tree, package_folder: str) -> set[str]:
    package = packages.package_in(tree, package_folder)
    return _first_segments(package.aliased_names() if package else [])


def _first_segments(names: list[str]) -> set[str]:
    return {packages.without_version(name.partition("/")[0]) for name in names}


def _reachable_places(source: Source, settings: tsconfig.Settings) -> Iterator[str]:
    """The folders into which the file's imports may lead, other than by a package's name."""
    folder = folders.parent(source.path)
    for level, above in enumerate(folders.upward(folder)):
        if b"../" * (level + 1) not in source.code or not above:
            yield above
            break
    for pattern, places in settings.aliases:
        if pattern.partition("*")[0].encode(errors="replace") in source.code:
            yield from (folders.parent(place.partition("*")[0]) for place in places if not is_outside(place))
    if settings.base is not None and not is_outside(settings.base):
        yield settings.base


def _packages_at(tree: Tree, importer_folder: str, place: str) -> list[str]:
    """The package that holds a folder or, if it is above the packages, every member of the workspace."""
    holders = tree.derive(packages.enclosing, place)
    if holders and holders[0].folder and not tree.derive(packages.workspace_in, holders[0].folder):
        return [holders[0].name]
    return [name for above in folders.upward(importer_folder) for name in tree.derive(packages.workspace_in, above)]
