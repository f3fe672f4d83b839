"""How many of a project's files each rule covers, and how many of those mneme can read."""

from collections.abc import Iterable
from typing import NamedTuple

from mneme.check.checker import applies, is_exempt
from mneme.check.judge import inner_project_finder
from mneme.decisions.corpus import Corpus
from mneme.model import Decision, Rule
from mneme.rules import kind_named
from mneme.workspace.tree import Tree


class Coverage(NamedTuple):
    decision: Decision
    rule: Rule
    reads_files: bool  # False for a rule about paths or commands, which needs no reader.
    covered: int
    unreadable: tuple[str, ...]  # The covered files that mneme has no reader for.

    @property
    def readable(self) -> int:
        return self.covered - len(self.unreadable)

    @property
    def is_blind(self) -> bool:
        """Whether it covers files and can read none of them. Such a rule is never called enforced."""
        return self.covered > 0 and self.readable == 0


def coverage(corpus: Corpus, tree: Tree) -> list[Coverage]:
    """One entry for each rule in force, in the order of `corpus.rules`. No file is opened."""
    owner = inner_project_finder(tree)
    paths = sorted(path for path in tree.paths() if owner(path) is None and not is_exempt(corpus, path))
    return [_coverage_of(decision, rule, paths) for decision, rule in corpus.rules]


def enforced_count(entries: Iterable[Coverage]) -> int:
    """How many decisions have a rule that can fire."""
    return len({entry.decision.id for entry in entries if not entry.is_blind})


def _coverage_of(decision: Decision, rule: Rule, paths: list[str]) -> Coverage:
    kind = kind_named(rule.kind)
    covered = [path for path in paths if applies(rule, path)]
    unreadable = tuple(path for path in covered if not kind.can_read(rule, path))
    reads_files = bool(kind.in_text or (kind.in_project and not kind.waits_for_the_end))
    return Coverage(decision, rule, reads_files, len(covered), unreadable)
