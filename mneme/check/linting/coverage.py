"""How many of a project's files each rule covers, and how many of those it reads."""

from collections.abc import Iterable
from typing import NamedTuple

from mneme import ecosystems
from mneme.check.checker import check_changes
from mneme.check.judge import inner_project_finder
from mneme.check.scope import Entry, index_of, is_exempt, reads_files, reads_text
from mneme.decisions.corpus import Corpus
from mneme.languages import table as languages
from mneme.languages.language import Holds
from mneme.model import Decision, FileChange, Report, Rule
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import EmptyTree, Tree

_PLAIN_TEXT = ".md"


class Coverage(NamedTuple):
    """One rule's reach in one project."""

    decision: Decision
    rule: Rule
    reads_files: bool  # False for a rule about paths or commands, which needs no reader.
    covered: int
    unreadable: tuple[str, ...]  # The covered files that it cannot read, or not in full.

    @property
    def readable(self) -> int:
        return self.covered - len(self.unreadable)

    @property
    def is_blind(self) -> bool:
        """Whether it is about the text of files, and reads none. Such a rule is never called enforced."""
        return self.reads_files and self.readable == 0


def coverage(corpus: Corpus, tree: Tree, audit: Report | None = None) -> list[Coverage]:
    """One entry for each rule in force, in the order of `corpus.rules`.

    With an audit of the tree, a file counts as read only if that read it. With none, its name mostly has to tell.
    """
    index, owner = index_of(corpus), inner_project_finder(tree)
    present = sorted(filter(tree.is_file, tree.paths()))  # Git lists a file that was only deleted from the disk.
    paths = [path for path in present if owner(path) is None and not is_exempt(corpus, path)]
    gaps = {gap.path for gap in audit.unevaluated} if audit else set()
    covered = [0] * len(index.entries)
    unreadable: list[list[str]] = [[] for _ in index.entries]
    for path in paths:
        for entry in index.covering(path):
            is_read = _is_read(entry, tree, path) if reads_text(entry.kind) else True
            if is_read and path in gaps and reads_text(entry.kind):
                is_read = _is_read_in_full(corpus, entry, tree, path)
            if is_read is not None:
                covered[entry.position] += 1
                unreadable[entry.position] += [] if is_read else [path]
    return [
        Coverage(decision, rule, reads_files(rule), covered[position], tuple(unreadable[position]))
        for position, decision, rule, _ in index.entries
    ]


def _is_read(entry: Entry, tree: Tree, path: str) -> bool | None:
    """None for a file that the rule only glances at, as one about code does at LICENSE in case it is a script."""
    _, _, rule, kind = entry
    if kind.concerns(rule, path + _PLAIN_TEXT):  # It reads any text.
        return True
    typical = tree.derive(_typical_path, path)
    if typical is None or not kind.concerns(rule, typical):
        return None
    if not kind.can_read(rule, typical):
        return False
    language = languages.language_of(typical)
    holds_no_code = language is None or language.holds is not Holds.CODE
    if kind.follows_imports and holds_no_code and not ecosystems.is_manifest_in(path, tree):
        return None
    return True if kind.bears_on(rule, tree, path) else None


def _typical_path(tree: Tree, path: str) -> str | None:
    """The path with the extension that its first line calls for. None if the file plainly holds no code."""
    if languages.language_of(path) or ecosystems.is_surely_manifest(path) or tree.is_left_out(path):
        return path
    text = tree.read(path)
    if not isinstance(text, str):
        return None
    if language := languages.language_of_script(text):
        return path + language.extensions.split()[0]
    return path if languages.extension(path) else None


def _is_read_in_full(corpus: Corpus, entry: Entry, tree: Tree, path: str) -> bool | None:
    """Some rule could not read the file. Whether this one can, or None if there is no text to read."""
    alone = tree.derive(_alone, corpus, entry)
    whole_file = Comparison(EmptyTree(tree.root), tree, [FileChange(path, None, tree.read(path))], Occasion.AUDIT)
    gaps = check_changes(alone, whole_file).unevaluated
    return None if gaps and all(gap.harmless for gap in gaps) else not gaps


def _alone(_tree: Tree, corpus: Corpus, entry: Entry) -> Corpus:
    return corpus.with_only(entry.decision, entry.rule)


def enforced_count(entries: Iterable[Coverage]) -> int:
    """How many decisions have a rule that can fire."""
    return len({entry.decision.id for entry in entries if not entry.is_blind})
