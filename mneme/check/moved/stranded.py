"""A rule that a move has left with nothing to hold."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from mneme.check.moved.moves import Moves, Place
from mneme.check.scope import Entry, index_of, reads_text
from mneme.decisions.corpus import Corpus
from mneme.languages import table as languages
from mneme.model import Decision, FileChange, Finding, Rule
from mneme.rules import kind_named
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison, Occasion
from mneme.workspace.tree import Tree

_DECLARATION = re.compile(r"\n[ \t]*+(?:namespace|package|module)[ \t]+([\w.\\/-]+)")


def stranded_rules(policy: Corpus, comparison: Comparison, moves: Moves) -> Iterator[Finding]:
    """A move takes more than one call, so it never blocks one. The finding is at the rule."""
    if comparison.occasion not in (Occasion.LOOK, Occasion.END):
        return
    redeclared = [path for change in comparison.changes for path in _redeclared(change, comparison.before)]
    suspects = [*moves.destinations, *redeclared]
    for entry in index_of(policy).entries if suspects else ():
        if "/" in entry.decision.id:  # It is written for many projects, so it need not fit this one.
            continue
        for place in _places(entry.rule, comparison.before):
            if any(place.holds(comparison.before, path) for path in suspects):
                yield from _finding(policy, entry, place, moves, comparison.inherited)


def _redeclared(change: FileChange, before: Tree) -> list[str]:
    """The files that may go by another name after an edit: its own, or all of a Go module's."""
    if not isinstance(change.before, str) or not isinstance(change.after, str) or change.moved_from:
        return []
    folder, name = posixpath.split(change.path)
    language = languages.language_of(change.path)
    if name != "go.mod" and (language is None or not language.module):
        return []
    if _DECLARATION.findall("\n" + change.before) == _DECLARATION.findall("\n" + change.after):
        return []
    return [path for path in before.paths() if path.startswith(folder)] if name == "go.mod" else [change.path]


def _places(rule: Rule, tree: Tree) -> list[Place]:
    scope = [Place(choice, True) for glob in rule.include_paths for choice in globs.alternatives(glob)]
    guarded = kind_named(rule.kind).guarded_names(rule, tree)
    return [*scope, *(Place(choice, False) for name in guarded for choice in globs.alternatives(name))]


def _finding(policy: Corpus, entry: Entry, place: Place, moves: Moves, sides: Sequence[Tree]) -> Iterator[Finding]:
    _, decision, rule, kind = entry

    def held_in(tree: Tree) -> list[str]:
        files = place.files_in(tree)
        if not place.is_glob:
            return [path for path in files if languages.is_source(path)] or files
        in_scope = [path for path in files if globs.in_scope(rule, path)]
        return [path for path in in_scope if kind.concerns(rule, path)] if reads_text(kind) else in_scope

    moved = moves.out_of(place, held_in(moves.before))
    if not moved or held_in(moves.after) or not all(map(held_in, sides)):
        return
    earlier, later = (_rules_like(rule, decision, policy.as_in(tree)) for tree in (moves.before, moves.after))
    # A name that the change itself brings or drops is meant, or else is a weakening.
    if not all(any(place in _places(each, moves.before) for each in rules) for rules in (earlier, later)):
        return
    others = [other for each in later for other in _places(each, moves.after) if other.is_glob == place.is_glob]
    escaped = [path for path in moved.values() if not any(other.holds(moves.after, path) for other in others)]
    if escaped:
        was_a_folder = place.holds_folder_of(moves.before, next(iter(moved)))
        now = posixpath.commonpath(list(map(posixpath.dirname, escaped)) if was_a_folder else escaped) or "other places"
        advice = (
            f"{place.written} holds no file now, so this rule no longer guards the code that went to {now}. "
            f"Edit the rule in {decision.path} to name the new place. That needs no approval."
        )
        key = f"{place.written} is left empty"
        yield Finding(decision, rule, decision.path, key, key, rule.line, snippet=key, advice=advice)


def _rules_like(rule: Rule, decision: Decision, policy: Corpus) -> list[Rule]:
    return [other for holder, other in policy.rules if holder.id == decision.id and other.kind == rule.kind]
