"""Pairing hits across the files of one change: code that moved, and the imports that serve only such code."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mneme.check import statements
from mneme.check.debt import edits
from mneme.check.debt.balance import Balance, Score, pair_alike, pair_equal
from mneme.check.debt.sites import Site, import_statements, words_of
from mneme.errors import CannotTell
from mneme.languages.comments import in_comment
from mneme.languages.source import Source
from mneme.rules.kind import Hit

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


def excuse_what_came_along(files: Files, score: Score, are_one_import: Callable[[Site, Site], bool]) -> None:
    """Excuse an import that serves only moved code, and a finding on a new file that was cut from one that had it."""
    uses_by_key: dict[object, dict[Balance, Balance]] = {}
    for home in files.balances:
        for site in list(home.gained):
            others = [other for other in files.balances if other is not home and other.had]
            if not others or site.is_code or (site.is_whole_file and home.old is not None):
                continue
            origins = [other for other in others if _same_debt_in(other.had, site, are_one_import)]
            if not origins:
                continue
            if site.plain_key not in uses_by_key:
                uses_by_key[site.plain_key] = _paired_uses(files, site, score, are_one_import)
            uses = uses_by_key[site.plain_key][home]
            own_uses = [use for use in uses.has if _name_at(use) in (site.imported_names or ())]
            has_moved = uses.arrived.issuperset(own_uses) if own_uses else _is_made_of(home, origins)
            if has_moved:
                home.excuse(site, origins[0])


def _same_debt_in(sites: Sequence[Site], new: Site, are_one_import: Callable[[Site, Site], bool]) -> list[Site]:
    return [old for old in sites if old.standing == new.standing and are_one_import(old, new) and not old.is_code]


def _paired_uses(
    files: Files, like: Site, score: Score, are_one_import: Callable[[Site, Site], bool]
) -> dict[Balance, Balance]:
    """Treat each use of what some import binds as a hit, and pair those off as any others are."""
    uses = {}
    for balance in files.balances:
        had = _uses(balance.old, _same_debt_in(balance.had, like, are_one_import), balance.new)
        has = _uses(balance.new, _same_debt_in(balance.has, like, are_one_import), balance.old)
        uses[balance] = Balance(balance.old, balance.new, had, has)
    pair_code(Files(list(uses.values()), [(uses[origin], uses[home]) for origin, home in files.moved]), score)
    return uses


def _uses(source: Source | None, imports: list[Site], counterpart: Source | None) -> list[Site]:
    names = {name for site in imports for name in site.imported_names or () if words_of(name.encode())}
    if source is None or not names:
        return []
    choice = b"|".join(re.escape(name.encode()) for name in sorted(names))
    mentions = re.finditer(rb"(?<![\w$])(?<![\w)\]]\.)(?:%b)(?![\w$])" % choice, source.data)
    return [
        Site(source, Hit("use", *found.span()), counterpart) for found in mentions if _is_use(source, found.start())
    ]


def _is_use(source: Source, offset: int) -> bool:
    if any(found.start <= offset < found.end for found in source.derive(import_statements)):
        return False
    if statements.has_statements(source) and _is_in_a_docstring(source, offset):
        return False
    try:
        return not in_comment(source, offset)
    except CannotTell:
        return True


def _is_in_a_docstring(source: Source, offset: int) -> bool:
    start, _ = statements.statement_span(source, offset)
    return source.data.startswith((b'"""', b"'''"), start)


def _name_at(use: Site) -> str:
    return use.source.text(use.start, use.hit.end)


def _is_made_of(home: Balance, origins: list[Balance]) -> bool:
    """With no names to go by: whether most of the lines that a file gained are ones that these files lost."""
    imports = {site.line for site in home.has if site.is_import}
    added = home.added_lines - imports
    moved = {line for line in added if any(line in origin.removed_lines for origin in origins)}
    return len(moved) >= _FEWEST_LINES and len(moved) >= _MOST_OF_A_FILE * len(added)
