"""How many of a project's files each rule covers, and how many of those mneme can read."""

from collections.abc import Iterable
from typing import NamedTuple

from mneme import ecosystems
from mneme.check.judge import inner_project_finder
from mneme.check.scope import index_of, is_exempt, reads_files, reads_text
from mneme.decisions.corpus import Corpus
from mneme.languages import table as languages
from mneme.model import Decision, Rule
from mneme.workspace.tree import Tree

_PLAIN_TEXT = ".md"


class Coverage(NamedTuple):
    """One rule's reach in one project."""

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
    return coverage_in(corpus, [path for path in tree.paths() if owner(path) is None])


def coverage_in(corpus: Corpus, paths: Iterable[str]) -> list[Coverage]:
    index = index_of(corpus)
    covered = [0] * len(index.entries)
    unreadable: list[list[str]] = [[] for _ in index.entries]
    for path in sorted(paths):
        if is_exempt(corpus, path) or path.endswith("/"):
            continue
        for position, _, rule, kind in index.covering(path):
            if not kind.can_read(rule, path):
                unreadable[position].append(path)
            elif reads_text(kind) and _is_likely_prose(path) and not kind.concerns(rule, path + _PLAIN_TEXT):
                continue
            covered[position] += 1
    return [
        Coverage(decision, rule, reads_files(rule), covered[position], tuple(unreadable[position]))
        for position, decision, rule, kind in index.entries
    ]


def _is_likely_prose(path: str) -> bool:
    """A rule about code looks at LICENSE only in case it is a script, and at notes.txt in case it is included."""
    if ecosystems.is_manifest(path):
        return not ecosystems.is_surely_manifest(path)
    return not languages.extension(path)


def enforced_count(entries: Iterable[Coverage]) -> int:
    """How many decisions have a rule that can fire."""
    return len({entry.decision.id for entry in entries if not entry.is_blind})
