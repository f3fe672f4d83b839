"""Judging a branch by its target's rules as well as its own, so that it cannot drop the rule that it breaks."""

from dataclasses import replace

from mneme.check.guarding.weakening import lost_rules
from mneme.check.moved.following import followed
from mneme.check.moved.moves import Moves
from mneme.decisions.corpus import Corpus
from mneme.decisions.markup import is_document
from mneme.model import Decision, id_key
from mneme.rules.covering import covers
from mneme.workspace.tree import Tree


def with_rules_of(own: Corpus, target: Tree, moves: Moves | None = None) -> Corpus:
    """A branch's policy, with each rule of the target's that it lacks or has relaxed, not just to follow a move."""
    theirs = followed(own.as_in(target), own, moves) if moves else own.as_in(target)
    if not theirs.has_own_decisions:
        return own
    standing = [rule for decision in own.in_force if not decision.is_personal for rule in decision.rules]
    decisions = list(own.decisions)
    by_id = {decision.id: decision for decision in own.decisions if not decision.is_personal}
    for decision in theirs.in_force:
        if not decision.is_personal and (kept := lost_rules(decision, by_id.get(decision.id), standing)):
            decisions = _with_kept(decisions, replace(decision, rules=tuple(kept)))
    if not decisions:  # A branch that removes the last decision is still judged.
        decisions = [replace(decision, rules=()) for decision in theirs.decisions]
    mode = "strict" if "strict" in (own.config.mode, theirs.config.mode) else "warn"
    return replace(
        own,
        decisions=tuple(decisions),
        config=replace(own.config, mode=mode),
        folders=tuple(dict.fromkeys([*own.folders, *theirs.folders])),
        sources=theirs.sources | frozenset(filter(is_document, own.sources)),  # Rules pass over these files.
    )


def _with_kept(decisions: list[Decision], kept: Decision) -> list[Decision]:
    """A kept rule takes the place of its relaxed form, so that one breach gives one finding."""
    namesakes = [other for other in decisions if id_key(other.id) == id_key(kept.id) and other.path == kept.path]
    if not namesakes:
        return [*decisions, kept]
    namesake = namesakes[0]
    rules = namesake.rules if namesake.in_force else ()
    others = tuple(rule for rule in rules if not any(covers(stricter, rule) for stricter in kept.rules))
    joined = replace(kept, rules=(*kept.rules, *others))
    return [joined if decision is namesake else decision for decision in decisions]
