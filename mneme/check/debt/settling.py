"""The steps by which one rule's hits in a comparison are told to be old debt. What none of them excuses is new."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mneme.check.debt import central, copies, edits, inherited, likeness, moves
from mneme.check.debt.balance import Balance, pair_alike
from mneme.check.debt.renames import Renames
from mneme.check.debt.sites import Site, line_counts, stripped_lines, words_of
from mneme.check.files import hits
from mneme.check.files.changed_files import ChangedFile, source_in
from mneme.check.scope import Entry, applies
from mneme.check.waivers import waivers_of
from mneme.languages.source import Source
from mneme.rules.kind import Hit
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.origins import Origins
from mneme.workspace.tree import Tree


class Settlement:
    """One rule's old debt in one comparison. `changed` has every changed file that rules may read, by path."""

    def __init__(
        self, entry: Entry, comparison: Comparison, changed: Mapping[str, ChangedFile], origins: Origins
    ) -> None:
        self._decision, self._rule = entry.decision, entry.rule
        self._comparison, self._changed, self._origins = comparison, changed, origins

    def settle(self, found: Mapping[str, list[Hit]]) -> dict[str, Balance]:
        """The balance of each file that has hits now. Its `gained` are the new ones."""
        balances = {path: self._balance_of(self._changed[path], file_hits) for path, file_hits in found.items()}
        for balance in balances.values():
            edits.pair_unchanged(balance, balance)
            if balance.gained and self._comparison.inherited:
                inherited.pair_inherited(balance, self._comparison, self._compare)
        if _has_new(balances):
            self._pair_within_the_change(balances)
            self._pair_with_what_a_merge_displaced(balances)
            central.excuse_entries(balances.values(), self._comparison.before, self._covers)
        if _has_new(balances) and self._comparison.occasion is Occasion.CALL:
            self._pair_with_standing_debt(balances)
        for balance in balances.values():
            edits.excuse_repeated_imports(balance)
        return balances

    def _pair_within_the_change(self, balances: dict[str, Balance]) -> None:
        everything = dict(balances)
        for path, file in self._changed.items():
            is_comparable = file.change.before is not None and file.earlier_gap() is None
            if path not in balances and is_comparable and self._covers(file.change.old_path):
                everything[path] = self._balance_of(file, [])
        if not any(balance.had for balance in everything.values()):
            return
        moved = []
        for path, balance in balances.items():
            source = self._origins.of(self._changed[path].change) if balance.gained else None
            if source and source.path in everything and everything[source.path].had:
                moved.append((everything[source.path], balance))
        files = moves.Files([balance for balance in everything.values() if balance.had or balance.has], moved)
        self._pair_across(files, Renames(self._rule, self._comparison))

    def _pair_across(self, files: moves.Files, renames: Renames) -> None:
        score = self._scores().moved
        moves.pair_code(files, score)
        for origin, home in files.versions:
            renames.pair_imports(origin, home)
        moves.pair_manifest_entries(files.balances)
        moves.excuse_what_came_along(files, score, renames.are_one_import)

    def _pair_with_what_a_merge_displaced(self, balances: dict[str, Balance]) -> None:
        for balance in balances.values():
            if balance.gained:
                inherited.pair_alternatives(balance)
        for side in self._comparison.inherited:
            homes = [balance for balance in balances.values() if balance.gained]
            if homes:
                files = inherited.displaced(side, homes, self._comparison, self._compare, self._covers)
                self._pair_across(files, Renames(self._rule, replace(self._comparison, before=side, committed=None)))

    def _pair_with_standing_debt(self, balances: dict[str, Balance]) -> None:
        """A move often starts with a copy. So at a call, the likely originals are treated as if they had gone."""
        before = self._comparison.before
        for path, home in balances.items():
            if not home.gained:
                continue
            paths = copies.likely_origins(home, self._comparison, self._covers)
            sources = [source_in(before, other) for other in paths if other != path]
            originals = [Balance(source, None, self._sites(source, None), ()) for source in sources if source]
            if originals:
                score = self._scores().copied
                pair_alike(originals, [home], score)
                renames = Renames(self._rule, self._comparison)
                moves.excuse_what_came_along(moves.Files([*originals, home]), score, renames.are_one_import)

    def _covers(self, path: str) -> bool:
        return applies(self._rule, path)

    def _scores(self) -> likeness.Moves:
        return likeness.Moves(words_of(self._rule.value.encode()))

    def _balance_of(self, file: ChangedFile, found: list[Hit]) -> Balance:
        earlier = file.earlier if self._covers(file.change.old_path) else None
        has = self._located(file.source, found, earlier, is_later=True) if file.source else []
        if earlier is None:
            return Balance(None, file.source, (), has)
        reading = hits.read(self._rule, earlier)
        balance = Balance(earlier, file.source, self._located(earlier, reading.hits, file.source), has)
        if reading.stop:
            _excuse_unchanged_lines(balance)
        return balance

    def _compare(self, first: Tree, second: Tree, path: str) -> Balance:
        old, new = source_in(first, path), source_in(second, path)
        return Balance(old, new, self._sites(old, new), self._sites(new, old))

    def _sites(self, source: Source | None, counterpart: Source | None) -> list[Site]:
        return self._located(source, hits.read(self._rule, source).hits, counterpart) if source else []

    def _located(
        self, source: Source, found: Sequence[Hit], counterpart: Source | None, is_later: bool = False
    ) -> list[Site]:
        waivers = waivers_of(source, self._decision.id, found, counterpart if is_later else None) if found else {}
        return [Site(source, hit, counterpart, waivers.get(hit)) for hit in found]


def _has_new(balances: dict[str, Balance]) -> bool:
    return any(balance.gained for balance in balances.values())


def _excuse_unchanged_lines(balance: Balance) -> None:
    """The rule could not read all of the earlier version, as after a syntax error, so only its lines can tell."""
    assert balance.old
    edits.pair_unchanged(balance, balance)
    earlier_lines = {words_of(line) for line in balance.old.derive(line_counts)}
    for site in list(balance.gained):
        if words_of(site.source.derive(stripped_lines)[site.line_number - 1]) in earlier_lines:
            balance.excuse(site, balance)
