"""Applying the rules that read one file at a time, and keeping what is new."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mneme import limits
from mneme.check.files import hits, reporting
from mneme.check.files.changed_files import ChangedFile, source_in
from mneme.check.guarding import weakening
from mneme.check.scope import Entry, index_of
from mneme.check.waivers import Waiver, valid_waivers, waivers_of
from mneme.decisions.corpus import Corpus
from mneme.errors import NoReader, OverLimit
from mneme.languages.source import Source
from mneme.model import Report, Unevaluated
from mneme.rules.kind import Hit
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.origins import Origins


def check_texts(corpus: Corpus, comparison: Comparison, files: Sequence[ChangedFile]) -> Report:
    """A path has several versions where the branches of a condition differ. Each round takes one of each."""
    reformatted = _only_reformatted(corpus, comparison, files)
    reports = [Report(old_debt=sum(reformatted.values()))]
    versions: dict[str, list[ChangedFile]] = {}
    for file in files:
        if file not in reformatted:
            versions.setdefault(file.path, []).append(file)
    for number in range(max(map(len, versions.values()), default=0)):
        chosen = {path: each[min(number, len(each) - 1)] for path, each in versions.items()}
        report = _Round(corpus, comparison, chosen).report()
        reports.append(report if number == 0 else replace(report, old_debt=0))
    return Report.joined(reports)


def _only_reformatted(corpus: Corpus, comparison: Comparison, files: Sequence[ChangedFile]) -> dict[ChangedFile, int]:
    if len(files) < limits.MANY_FILES or comparison.occasion is Occasion.AUDIT:
        return {}
    from mneme.check.debt.reformatting import only_reformatted

    return only_reformatted(corpus, files)


class _Round:
    """One version of each changed file, read by each rule that covers it."""

    def __init__(self, corpus: Corpus, comparison: Comparison, changed: dict[str, ChangedFile]) -> None:
        self._corpus, self._comparison, self._changed = corpus, comparison, changed
        self._index = index_of(corpus)
        self._origins = Origins([file.change for file in changed.values()])
        self._hits: dict[int, dict[str, list[Hit]]] = {}  # By the rule's position, and then by path.
        self._gaps: list[Unevaluated] = []
        self._with_waivers: list[ChangedFile] = []
        self._moved_waivers: set[tuple[str, Waiver]] = set()

    def report(self) -> Report:
        for file in self._changed.values():
            self._read(file)
        parts = [part for position in sorted(self._hits) for part in self._settle(self._index.entries[position])]
        parts += map(self._new_waivers, self._with_waivers)
        return Report.joined([*parts, Report(unevaluated=tuple(self._gaps))])

    def _read(self, file: ChangedFile) -> None:
        source = None if file.may_be_unchanged else file.source
        if source is None:
            return
        is_needed = False
        for entry in self._index.text_rules(source):
            found, stop = hits.read(entry.rule, source)
            if file.filter_after:  # What a filter wrote may lack what the real text has.
                found = [hit for hit in found if hit.start is not None]
            if stop:
                self._gaps.append(
                    Unevaluated(file.path, str(stop), isinstance(stop, OverLimit), isinstance(stop, NoReader))
                )
            if found and (gap := file.earlier_gap()):
                self._gaps.append(gap)
            elif found:
                self._hits.setdefault(entry.position, {})[file.path] = found
                is_needed = True
        if source.derive(valid_waivers):
            self._with_waivers.append(file)
        elif not is_needed:
            file.release()

    def _settle(self, entry: Entry) -> Iterator[Report]:
        if self._comparison.occasion is Occasion.AUDIT:
            yield from self._report_all(entry)
            return
        from mneme.check.debt.settling import Settlement

        settlement = Settlement(entry, self._comparison, self._changed, self._origins)
        for path, balance in settlement.settle(self._hits[entry.position]).items():
            assert balance.new
            self._moved_waivers |= {(path, site.waiver) for site in balance.arrived if site.waiver}
            new = list(balance.gained)
            findings = reporting.findings_of(entry, balance.new, [site.hit for site in new])
            report = reporting.report_of(zip(findings, [site.waiver for site in new], strict=True))
            yield report
            yield Report(old_debt=len(balance.has) - len(new))

    def _report_all(self, entry: Entry) -> Iterator[Report]:
        for path, found in self._hits[entry.position].items():
            source = self._changed[path].source
            assert source
            waivers = waivers_of(source, entry.decision.id, found)
            findings = reporting.findings_of(entry, source, found)
            yield reporting.report_of(zip(findings, map(waivers.get, found), strict=True))

    def _new_waivers(self, file: ChangedFile) -> Report:
        assert file.source
        now = [waiver for waiver in file.source.derive(valid_waivers) if (file.path, waiver) not in self._moved_waivers]
        versions = [file.earlier]
        for side in self._comparison.inherited:
            base = source_in(side.base, file.path)
            brought = _less(_waivers_in(source_in(side, file.path)), _waivers_in(base))
            now = _less(now, brought)
        if origin := self._origins.of(file.change):
            versions.append(self._changed[origin.path].earlier)
        earlier = [_waivers_in(version) for version in versions]
        return Report(policy_changes=tuple(weakening.by_waivers(self._corpus, file.path, now, earlier)))


def _waivers_in(source: Source | None) -> list[Waiver]:
    return source.derive(valid_waivers) if source else []


def _less(waivers: list[Waiver], others: list[Waiver]) -> list[Waiver]:
    """Each of `others` takes away one waiver that says the same."""
    spare = Counter(other.terms for other in others)
    kept = []
    for waiver in waivers:
        if spare[waiver.terms] > 0:
            spare[waiver.terms] -= 1
        else:
            kept.append(waiver)
    return kept
