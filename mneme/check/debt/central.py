"""Listing a package centrally, as in a Cargo workspace, is no new dependency if a member project already had it."""

from collections.abc import Callable, Iterable

from mneme import ecosystems
from mneme.check.debt.balance import Balance
from mneme.check.debt.moves import project_of_manifest
from mneme.check.debt.sites import Site
from mneme.check.files.changed_files import source_in
from mneme.languages.folders import is_below
from mneme.workspace.tree import Tree


def excuse_entries(balances: Iterable[Balance], before: Tree, covers: Callable[[str], bool]) -> None:
    for balance in balances:
        folder = project_of_manifest(balance.new)
        if folder is None:
            continue
        for site in filter(_is_central, list(balance.gained)):
            members = (path for path in before.paths() if is_below(folder, path) and ecosystems.is_manifest(path))
            if any(covers(path) and _declares(before, path, site) for path in members):
                balance.excuse(site, balance)


def _is_central(site: Site) -> bool:
    packages = site.source.derive(ecosystems.declared_in).packages
    return any(package.is_central and package.start == site.start for package in packages)


def _declares(tree: Tree, path: str, site: Site) -> bool:
    manifest = source_in(tree, path)
    packages = ecosystems.declared_in(manifest).packages if manifest else []
    return any(package.key == site.hit.key for package in packages)
