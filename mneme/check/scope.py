"""Which rules cover a file. They are indexed once for each corpus, so that thousands cost little more than a few."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from mneme import limits
from mneme.check.guarding import weakening
from mneme.decisions.corpus import Corpus
from mneme.errors import CannotTell
from mneme.languages.source import Source
from mneme.model import Decision, Part, Rule
from mneme.rules import kind_named
from mneme.rules.kind import (
    CommandKind,
    GuideKind,
    Kind,
    MessageKind,
    PathKind,
    ProjectKind,
    ReadKind,
    TextKind,
    ToolKind,
)
from mneme.workspace import globs

_ANYWHERE = "**/"


def applies(rule: Rule, path: str) -> bool:
    return globs.in_scope(rule, path) and kind_named(rule.kind).concerns(rule, path)


def is_exempt(corpus: Corpus, path: str) -> bool:
    return corpus.is_policy_file(path) or weakening.is_gates_plugin(path)


class Entry(NamedTuple):
    """One rule in force."""

    position: int
    decision: Decision
    rule: Rule
    kind: Kind


class _Group:
    """Rules of one kind whose scopes have one anchor."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.entries: list[Entry] = []

    @cached_property
    def _screen(self) -> Callable[[Source], Iterable[int]]:
        assert isinstance(self.kind, TextKind)
        return self.kind.screen([entry.rule for entry in self.entries])

    def covering(self, path: str, entries: Iterable[Entry] | None = None) -> Iterator[Entry]:
        for entry in self.entries if entries is None else entries:
            if globs.in_scope(entry.rule, path) and self.kind.concerns(entry.rule, path):
                yield entry

    def covers(self, path: str) -> bool:
        return next(self.covering(path), None) is not None

    def worth_running(self, source: Source) -> list[Entry]:
        """Those that may have a hit. One rule always runs, which shows whether the file can be read at all."""
        if len(self.entries) <= limits.UNSCREENED_RULES:
            return list(self.covering(source.path))
        first = next(self.covering(source.path), None)
        if first is None:
            return []
        try:
            picked = [self.entries[position] for position in self._screen(source)]
        except CannotTell:
            picked = self.entries
        return [first, *self.covering(source.path, picked)]


class RuleIndex:
    """The rules of one corpus, by what a path must have to be in their scope, and by kind."""

    def __init__(self, corpus: Corpus) -> None:
        self.identity = object()  # For caches, which must not keep the index itself alive.
        self.entries = [
            Entry(position, decision, rule, kind_named(rule.kind))
            for position, (decision, rule) in enumerate(corpus.rules)
        ]
        self.project_rules = [entry for entry in self.entries if needs_project(entry.rule)]
        self.import_rules = [entry for entry in self.entries if entry.kind.follows_imports]
        self.command_rules = [entry for entry in self.entries if isinstance(entry.kind, CommandKind)]
        self.read_rules = [entry for entry in self.entries if isinstance(entry.kind, ReadKind)]
        self.tool_rules = [entry for entry in self.entries if isinstance(entry.kind, ToolKind)]
        self.guide_rules = [entry for entry in self.entries if isinstance(entry.kind, GuideKind)]
        self.rules_with_before = [entry for entry in self.entries if entry.rule.before]
        self.message_rules: dict[Part, list[Entry]] = {}
        for entry in self.entries:
            for part in message_parts(entry.rule):
                self.message_rules.setdefault(part, []).append(entry)
        self._groups: dict[str, dict[str, _Group]] = {}
        for entry in self.entries:
            for anchor in _anchors(entry):
                by_kind = self._groups.setdefault(anchor, {})
                if entry.rule.kind not in by_kind:
                    by_kind[entry.rule.kind] = _Group(entry.kind)
                by_kind[entry.rule.kind].entries.append(entry)
        starts = [anchor for anchor in self._groups if not anchor.startswith(_ANYWHERE)]
        self._deepest_start = max((start.count("/") + 1 for start in starts), default=0)
        self._has_anchors_anywhere = len(starts) < len(self._groups)

    def _groups_for(self, path: str) -> list[_Group]:
        segments = path.split("/")
        anchors = ["/".join(segments[:depth]) for depth in range(min(len(segments), self._deepest_start) + 1)]
        if self._has_anchors_anywhere:
            anchors += [_ANYWHERE + segment for segment in set(segments)]
        return [group for anchor in anchors if anchor in self._groups for group in self._groups[anchor].values()]

    def covers(self, path: str) -> bool:
        return any(group.covers(path) for group in self._groups_for(path))

    def covering(self, path: str) -> list[Entry]:
        return _in_order(entry for group in self._groups_for(path) for entry in group.covering(path))

    def path_rules(self, path: str) -> list[Entry]:
        groups = (group for group in self._groups_for(path) if isinstance(group.kind, PathKind))
        return _in_order(entry for group in groups for entry in group.covering(path))

    def reads(self, path: str) -> bool:
        """Whether some rule needs this file's text."""
        return any(group.covers(path) for group in self._groups_for(path) if reads_text(group.kind))

    def text_rules(self, source: Source) -> list[Entry]:
        groups = (group for group in self._groups_for(source.path) if isinstance(group.kind, TextKind))
        return _in_order(entry for group in groups for entry in group.worth_running(source))

    def may_cover_below(self, folder: str) -> bool:
        """Whether some rule could cover a file in a folder whose files are not known."""
        for entry in self.entries:
            is_about_files = reads_files(entry.rule) or isinstance(entry.kind, PathKind)
            is_excluded = any(globs.contains(glob, folder + "/**") for glob in entry.rule.exclude_paths)
            may_reach = any(globs.may_match_below(glob, folder) for glob in _outer_globs(entry))
            if is_about_files and may_reach and not is_excluded:
                return True
        return False


def reads_text(kind: Kind) -> bool:
    """Whether a kind looks into files. The others go by paths, or by commands."""
    return isinstance(kind, TextKind) or (isinstance(kind, ProjectKind) and not kind.waits_for_the_end)


def reads_files(rule: Rule) -> bool:
    return reads_text(kind_named(rule.kind)) and not message_parts(rule)


def message_parts(rule: Rule) -> frozenset[Part]:
    kind = kind_named(rule.kind)
    return kind.message_parts(rule) if isinstance(kind, MessageKind) else frozenset()


def needs_project(rule: Rule) -> bool:
    kind = kind_named(rule.kind)
    return isinstance(kind, ProjectKind) and kind.needs_project(rule)


def _outer_globs(entry: Entry) -> tuple[str, ...]:
    """Globs outside of which the rule covers nothing."""
    is_about_its_paths = isinstance(entry.kind, PathKind)
    named = entry.kind.named_paths(entry.rule) if is_about_its_paths else ()
    return entry.rule.include_paths or named or ("**",)


def _anchors(entry: Entry) -> set[str]:
    """What a path must have for the rule to cover it: one of these starts or, after `**/`, one of these segments."""
    anchors = set()
    for glob in _outer_globs(entry):
        for choice in globs.alternatives(glob):
            anywhere = [_ANYWHERE + segment for segment in choice.split("/") if "*" not in segment]
            anchors.add(globs.fixed_start(choice) or next(iter(anywhere), ""))
    return anchors


def _in_order(entries: Iterable[Entry]) -> list[Entry]:
    by_position = {entry.position: entry for entry in entries}
    return [by_position[position] for position in sorted(by_position)]


_INDEXES: WeakKeyDictionary[Corpus, RuleIndex] = WeakKeyDictionary()


def index_of(corpus: Corpus) -> RuleIndex:
    if corpus not in _INDEXES:
        _INDEXES[corpus] = RuleIndex(corpus)
    return _INDEXES[corpus]
