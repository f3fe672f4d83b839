"""An edit that makes a rule follow a move. It takes nothing from the policy, and makes no old debt new."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from mneme.check.moved.moves import Moves, Place
from mneme.decisions.corpus import Corpus
from mneme.model import Rule
from mneme.rules import kind_named
from mneme.rules.covering import covers
from mneme.rules.imports import own_names
from mneme.workspace import globs

Renames = dict[str, list[str]]  # What takes the place of each name or glob.


def followed(old: Corpus, new: Corpus, moves: Moves) -> Corpus:
    """The old policy, with each rule that the new one has made follow a move in its new form."""
    return _with_rules(old, {rule: successor for rule, successor, _ in _pairs(old, new, moves)})


def with_old_names(policy: Corpus, earlier: Corpus, moves: Moves) -> tuple[Corpus, dict[Rule, Rule]]:
    """The policy, with each rule that has followed a move naming the old place too. And what each such rule was.

    Such a rule finds the same debt before the move as after it.
    """
    widened = {}
    for _, successor, renames in _pairs(earlier, policy, moves):
        both = {name: [name, old] for old, successors in renames.items() for name in successors}
        wide = _renamed(successor, both)
        names_code = kind_named(successor.kind).guarded_names(successor, moves.after)
        options = wide.options if names_code else successor.options
        widened[successor] = wide._replace(value=successor.value, options=options)
    return _with_rules(policy, widened), {wide: rule for rule, wide in widened.items()}


def _with_rules(policy: Corpus, replacements: dict[Rule, Rule]) -> Corpus:
    if not replacements:
        return policy
    decisions = (
        replace(decision, rules=tuple(replacements.get(rule, rule) for rule in decision.rules))
        for decision in policy.decisions
    )
    return replace(policy, decisions=tuple(decisions))


def _pairs(old: Corpus, new: Corpus, moves: Moves) -> Iterator[tuple[Rule, Rule, Renames]]:
    now = {decision.id: decision.rules for decision in new.in_force}
    for decision in old.in_force:
        successors = now.get(decision.id, ())
        for rule in decision.rules if successors != decision.rules else ():
            if any(covers(successor, rule) for successor in successors):
                continue
            for successor in (each for each in successors if each.kind == rule.kind):
                renames = _renames(rule, successor, moves)
                if not renames and moves.since_the_branch_began:
                    renames = _renames(rule, successor, moves.since_the_branch_began)
                if renames and covers(successor, _renamed(rule, renames)):
                    yield rule, successor, renames
                    break


def _renames(old: Rule, new: Rule, moves: Moves) -> Renames:
    renames: Renames = {}
    lost: list[tuple[str, list[str]]] = []
    for field in ("include_paths", "exclude_paths", "options"):
        had, has = (_texts(rule, field) for rule in (old, new))
        gained = [name for name in has if name not in had]
        for name in (name for name in had if name not in has):
            if successors := _successors(name, gained, field, moves):
                renames[name] = successors
            elif not Place(name, field != "options").files_in(moves.before):
                lost.append((name, gained))
    # A name that held nothing, such as an exclusion for generated files, goes along with the folder that it is in.
    starts = [(globs.fixed_start(name), globs.fixed_start(now[0])) for name, now in renames.items()]
    for name, gained in lost:
        alike = [now + name.removeprefix(start) for start, now in starts if start and name.startswith(start)]
        if successors := [each for each in alike if each in gained]:
            renames[name] = successors
    return renames


def _successors(name: str, candidates: list[str], field: str, moves: Moves) -> list[str]:
    """Those of the candidates that stand for the files which the name stood for, if together they have them all."""
    for holder, member in own_names.with_members(name) if field == "options" else [(name, "")]:
        place = Place(holder, field != "options")
        if not place.files_in(moves.before):
            continue
        moved = {} if place.files_in(moves.after) else moves.out_of(place)
        places = [place._replace(written=each.removesuffix(member)) for each in candidates if each.endswith(member)]
        may_be_wider = field == "include_paths"
        fitting = [each for each in places if _takes_over(each, place, moved, moves, may_be_wider)]
        has_all = all(any(each.holds(moves.after, path) for each in fitting) for path in moved.values())
        return [each.written + member for each in fitting] if has_all else []
    return []


def _takes_over(new: Place, old: Place, moved: dict[str, str], moves: Moves, may_be_wider: bool) -> bool:
    taken = {origin: path for origin, path in moved.items() if new.holds(moves.after, path)}
    for origin, path in taken.items():
        had_folder, has_folder = old.holds_folder_of(moves.before, origin), new.holds_folder_of(moves.after, path)
        is_new_folder = not moves.before.is_folder(posixpath.dirname(path))
        if (had_folder and not has_folder and is_new_folder) or (has_folder and not had_folder and not may_be_wider):
            return False
    if may_be_wider or not taken:
        return bool(taken)
    elsewhere = {now for origin, now in moves.destinations.items() if not old.holds(moves.before, origin)}
    others = [path for path in new.files_in(moves.after) if not old.holds(moves.before, path)]
    return not any(path in elsewhere or moves.before.is_file(path) for path in others)


def _texts(rule: Rule, field: str) -> list[str]:
    if field != "options":
        return [choice for glob in getattr(rule, field) for choice in globs.alternatives(glob)]
    texts = dict.fromkeys(_flattened((rule.value, rule.options)))
    return [text for text in texts if text and not re.search(r"\s", text)]


def _flattened(part: Any) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    for item in part if isinstance(part, tuple) else ():
        yield from _flattened(item)


def _renamed(rule: Rule, renames: Renames) -> Rule:
    def in_scope(field: str) -> tuple[str, ...]:
        return tuple(new for glob in _texts(rule, field) for new in renames.get(glob, [glob]))

    def as_one(text: str) -> str:
        names = renames.get(text, [text])
        return "{" + ",".join(names) + "}" if names[1:] else names[0]

    value, options = _mapped((rule.value, rule.options), as_one)
    return rule._replace(
        value=value, options=options, include_paths=in_scope("include_paths"), exclude_paths=in_scope("exclude_paths")
    )


def _mapped(part: Any, change: Callable[[str], str]) -> Any:
    """A rule's options, which are tuples within tuples, with a change made to each text."""
    if isinstance(part, str):
        return change(part)
    if not isinstance(part, tuple):
        return part
    items = [_mapped(item, change) for item in part]
    return part._make(items) if hasattr(part, "_make") else tuple(items)
