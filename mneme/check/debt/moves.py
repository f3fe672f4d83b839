"""Pairing hits across the files of one change: code that moved, and the imports that serve only such code."""

import posixpath
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from mneme import ecosystems
from mneme.check.debt import edits
from mneme.check.debt.balance import Balance, Score, pair_alike, pair_equal
from mneme.check.debt.sites import Site, Words, import_lines, import_statements, stripped_lines, words_of
from mneme.check.files import statements
from mneme.errors import CannotTell
from mneme.languages.comments import in_comment
from mneme.languages.reader import WILDCARD
from mneme.languages.source import Source
from mneme.rules.kind import Hit

SameImport = Callable[[Site, Site], bool]

_MANIFEST_FOLDERS = ("requirements", "gradle")
_FEWEST_LINES = 2
_MOST_OF_A_FILE = 0.6


class Files(NamedTuple):
    """The balances of one rule, and for each file that has moved as a whole, where from and where to."""

    balances: Sequence[Balance]
    moved: Sequence[tuple[Balance, Balance]] = ()

    @property
    def versions(self) -> list[tuple[Balance, Balance]]:
        """Each earlier version of a file, with the file."""
        return [*((balance, balance) for balance in self.balances), *self.moved]


def pair_code(files: Files, score: Score) -> None:
    """The surest pairs are made first, so that what is left over is what is really new."""
    for origin, home in files.versions:
        edits.pair_unchanged(origin, home)
    for origin, home in files.versions:
        edits.pair_imports(origin, home)
        edits.pair_lightly_edited(origin, home)
    _pair_across(files.balances, score)
    for origin, home in files.versions:
        edits.pair_rewritten(origin, home)


def _pair_across(balances: Sequence[Balance], score: Score) -> None:
    origins = [balance for balance in balances if balance.lost]
    homes = [balance for balance in balances if balance.gained]
    if not pair_alike(origins, homes, score):
        for origin in origins:
            for home in homes:
                pair_equal(origin, home, lambda site: (site.plain_key, site.words) if site.is_code else None)


def pair_manifest_entries(balances: Sequence[Balance]) -> None:
    """A project may declare a package in another of its manifests, as when setup.py gives way to pyproject.toml."""
    origins = [balance for balance in balances if balance.lost and project_of_manifest(balance.old) is not None]
    for origin in origins:
        for home in balances:
            if home.gained and project_of_manifest(home.new) == project_of_manifest(origin.old):
                pair_equal(origin, home, lambda site: site.hit.key if site.hit.is_import else None)


def project_of_manifest(source: Source | None) -> str | None:
    """The folder that a manifest speaks for. None for any other file."""
    if source is None or not ecosystems.is_manifest(source.path):
        return None
    folder = posixpath.dirname(source.path)
    return posixpath.dirname(folder) if posixpath.basename(folder) in _MANIFEST_FOLDERS else folder


def excuse_what_came_along(files: Files, score: Score, are_one_import: SameImport) -> None:
    """Excuse an import that serves only moved code, and a finding on a new file that was cut from one that had it."""
    indebted = [balance for balance in files.balances if balance.had]
    uses_by_key: dict[Hashable, dict[Balance, Balance]] = {}
    for home in files.balances:
        others = [other for other in indebted if other is not home] if home.gained else []
        for site in list(home.gained) if others else ():
            if site.is_code or (site.is_whole_file and home.old is not None):
                continue
            origins = [other for other in others if _same_debt_in(other.had, site, are_one_import)]
            if not origins:
                continue
            if site.plain_key not in uses_by_key:
                uses_by_key[site.plain_key] = _paired_uses(files, site, score, are_one_import)
            uses, names = uses_by_key[site.plain_key][home], _names_of(site)
            own_uses = [use for use in uses.has if _name_at(use) in names]
            if not own_uses:
                _excuse_by_lines(site, home, origins, are_one_import)
            elif uses.arrived.intersection(own_uses) and uses.gained.keys().isdisjoint(own_uses):
                home.excuse(site, origins[0])


def _excuse_by_lines(site: Site, home: Balance, origins: list[Balance], are_one_import: SameImport) -> None:
    """With no uses to go by, as for a wildcard or a manifest's entry, other lines must have moved with it."""
    added = _lines_gained(home)
    for origin in origins:
        moved = added & {words_of(line) for line in origin.removed_lines}
        if len(moved - {words_of(site.line)}) < _FEWEST_LINES:
            continue
        gone = _same_debt_in(origin.lost, site, are_one_import)
        is_mostly_moved = len(moved) >= _MOST_OF_A_FILE * len(added)
        if gone and (is_mostly_moved or not site.is_whole_file):
            del origin.lost[gone[0]]
        elif not is_mostly_moved or _is_used_by_name(site, origin):
            continue
        home.excuse(site, origin)
        return


def _is_used_by_name(site: Site, origin: Balance) -> bool:
    """False for what works without being named, as a Rust trait does. Otherwise, the moved code plainly needs none."""
    names = _names_of(site)
    return bool(names and origin.old and _uses_in(origin.old, names))


def _lines_gained(home: Balance) -> set[Words]:
    assert home.new
    lines = home.new.derive(stripped_lines)
    imports = {lines[number - 1] for number in home.new.derive(import_lines)}
    return {words_of(line) for line in home.added_lines - imports}


def _names_of(site: Site) -> set[str]:
    """The names that an import binds, less a wildcard and the `_` of one that is there only for its effects."""
    names = set(site.imported_names or ()) - {WILDCARD}
    is_blank = names == {"_"} and not _uses_in(site.source, names)
    return set() if is_blank else names


def _same_debt_in(sites: Iterable[Site], new: Site, are_one_import: SameImport) -> list[Site]:
    return [old for old in sites if old.standing == new.standing and are_one_import(old, new) and not old.is_code]


def _paired_uses(files: Files, like: Site, score: Score, are_one_import: SameImport) -> dict[Balance, Balance]:
    """Treat each use of what some import binds as a hit, and pair those off as any others are."""
    uses = {}
    for balance in files.balances:
        had = _uses(balance.old, _same_debt_in(balance.had, like, are_one_import), balance.new)
        has = _uses(balance.new, _same_debt_in(balance.has, like, are_one_import), balance.old)
        uses[balance] = Balance(balance.old, balance.new, had, has)
    pair_code(Files(list(uses.values()), [(uses[origin], uses[home]) for origin, home in files.moved]), score)
    return uses


def _uses(source: Source | None, imports: list[Site], counterpart: Source | None) -> list[Site]:
    names = {name for site in imports for name in _names_of(site)}
    if source is None or not names:
        return []
    return [Site(source, hit, counterpart) for hit in _uses_in(source, names)]


def _uses_in(source: Source, names: set[str]) -> list[Hit]:
    choice = b"|".join(re.escape(name.encode()) for name in sorted(names))
    mentions = re.finditer(rb"(?<![\w$])(?<![\w)\]]\.)(?:%b)(?![\w$])" % choice, source.data)
    return [Hit("use", *found.span()) for found in mentions if _is_use(source, found.start())]


def _is_use(source: Source, offset: int) -> bool:
    if any(found.start <= offset < found.end for found in source.derive(import_statements)):
        return False
    if statements.has_statements(source) and statements.is_in_a_string(source, offset):
        return False
    try:
        return not in_comment(source, offset)
    except CannotTell:
        return True


def _name_at(use: Site) -> str:
    return use.source.text(use.start, use.hit.end)
