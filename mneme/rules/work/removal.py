"""FORBID_REMOVAL: a change that leaves fewer matches in scope. A match may move, or be replaced by another."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mneme import limits
from mneme.errors import CannotTell
from mneme.languages.comments import in_comment
from mneme.languages.source import Source, ancestors
from mneme.model import Content, PartialText, Rule, Unevaluated, Unreadable, final_contents
from mneme.rules.fields import Fields
from mneme.rules.kind import Breach, ChangeKind, Hit, OwnExamples
from mneme.rules.patterns import compiled
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import Tree

Matches = Counter[str]


class Options(NamedTuple):
    ignore_comments: bool


class ForbidRemoval(ChangeKind, OwnExamples):
    fields = ("ignore_comments",)
    counts_decisions = False  # Else a rule's own example would make up for what went.

    def read(self, fields: Fields) -> tuple[str, Options]:
        return fields.pattern("value"), Options(fields.flag("ignore_comments"))

    def describe(self, rule: Rule) -> str:
        what = "remove or comment out" if rule.options.ignore_comments else "remove"
        return f"do not {what} text matching `{rule.value}`, though it may move or be renamed"

    def in_project(self, rule: Rule, comparison: Comparison) -> Iterator[Breach | Unevaluated]:
        if comparison.occasion is Occasion.AUDIT:  # Whole files have lost nothing.
            return
        contents = {
            path: text for path, text in final_contents(comparison.changes).items() if globs.in_scope(rule, path)
        }
        lost, gained = {}, {}
        for path, content in contents.items():
            try:
                lost[path], gained[path] = _difference(rule, path, content, comparison)
            except CannotTell as error:
                yield Unevaluated(path, str(error))
                if comparison.before.read(path) is None or isinstance(content, PartialText):
                    return  # What the other files lost may have moved here.
        if any(lost.values()):
            # What git ignores never reaches CI, so nothing is kept by moving it there.
            ignored = comparison.after.ignored(list(lost))
            counted = [path for path in lost if path not in ignored]
            yield from _breaches({path: lost[path] for path in counted}, {path: gained[path] for path in counted})

    def part_that_counts(self, rule: Rule, path: str, content: Content | None) -> Content | None:
        """The matches that are left. No other edit makes it another removal."""
        try:
            return "\n".join(sorted(_matches(rule, path, content).elements()))
        except CannotTell:
            return content

    def catches(self, rule: Rule, example: str, tree: Tree) -> bool:
        """An example is text that a change removes from a file in scope."""
        in_scope = (path for path in sorted(tree.paths()) if globs.in_scope(rule, path))
        by_extension = {posixpath.splitext(path)[1]: path for path in in_scope}
        counts = []
        for path in by_extension.values():
            try:
                counts.append(_matches(rule, path, example).total())
            except CannotTell:
                continue
        # One language's comment is another's text, so it is a comment if it is one in any of them.
        return all(counts) if counts else compiled(rule.value).search(example.encode()) is not None


def _difference(rule: Rule, path: str, content: Content | None, comparison: Comparison) -> tuple[Matches, Matches]:
    """What a file lost and gained. In a merge, it has not lost what the other side removed."""
    now = _matches(rule, path, content)
    before = _matches(rule, path, comparison.before.read(path))
    lost = before - now
    for side in comparison.inherited if lost else ():
        earlier = _matches(rule, path, side.base.read(path))
        lost -= earlier - _matches(rule, path, side.read(path))
    return lost, now - before


def _matches(rule: Rule, path: str, content: Content | None) -> Matches:
    if isinstance(content, PartialText):
        raise CannotTell("part of it is known only when it runs")
    if isinstance(content, Unreadable):
        raise CannotTell(content.reason)
    if not isinstance(content, str):
        return Counter()
    source = Source(path, content)
    spans = [match.span() for match in compiled(rule.value).finditer(source.data) if match.end() > match.start()]
    if rule.options.ignore_comments:
        # A pattern may start with the indentation, which is no part of the comment that follows it.
        spans = [
            (start, end) for start, end in spans if not _is_disabled(source, end - len(source.data[start:end].lstrip()))
        ]
    return Counter(" ".join(source.text(start, end).split()) for start, end in spans)


def _is_disabled(source: Source, offset: int) -> bool:
    """Python has no block comment, so a string that stands by itself serves as one."""
    if in_comment(source, offset):
        return True
    if source.language is None or source.language.name != "python":
        return False
    node = source.tree.descendant_for_byte_range(offset, offset + 1)
    around = [outer.type for outer in ancestors(source.tree, node)] if node else []
    return around[:2] == ["string", "expression_statement"]


def _breaches(lost: dict[str, Matches], gained: dict[str, Matches]) -> Iterator[Breach]:
    """If there are fewer matches in all, one for each file that lost more than moved away or took its place."""
    if sum(map(Counter.total, lost.values())) <= sum(map(Counter.total, gained.values())):
        return
    moved: Matches = sum(lost.values(), Counter()) & sum(gained.values(), Counter())
    unexplained = moved.copy()
    for path in sorted(lost):
        gone = lost[path] - unexplained
        unexplained -= lost[path]
        new = gained[path] - moved
        moved -= gained[path]
        if gone.total() > new.total():
            advice = "Put it back, here or in another file that the rule covers."
            yield Breach(path, Hit(_in_words(gone, gone.total() - new.total())), advice=advice, knows_the_merge=True)


def _in_words(gone: Matches, missing: int) -> str:
    names = [f"`{text[: limits.SNIPPET_BYTES]}`" for text in gone]
    listed = ", ".join(names[: limits.FINDINGS_TOLD])
    if len(names) > limits.FINDINGS_TOLD:
        listed += f" and {len(names) - limits.FINDINGS_TOLD:,} more"
    return f"removed {listed}" if missing == gone.total() else f"removed {missing:,} of {listed}"


KIND = ForbidRemoval()
