"""What a change takes away from the policy. New decisions, stricter rules and prose take nothing."""

import re
from collections.abc import Iterator, Sequence

from mneme.check.moved.following import followed
from mneme.check.moved.moves import Moves
from mneme.check.waivers import Waiver
from mneme.decisions.config import CONFIG_FILE
from mneme.decisions.corpus import Corpus
from mneme.model import Decision, FileChange, PartialText, PolicyChange, Rule, Status, final_contents, id_key
from mneme.rules.covering import covers
from mneme.workspace.comparison import Comparison, Occasion

_PLUGIN = re.compile(r"\.[^/]+/plugins/mneme(/|\.\w+$|$)")


def between(old: Corpus, new: Corpus, moves: Moves | None = None) -> Iterator[PolicyChange]:
    """What an agent may not do to a policy unasked: take something from it, or accept a proposal."""
    yield from losses_between(old, new, moves)
    waiting = {(id_key(each.id), each.is_personal): each for each in old.decisions if _waits(each)}
    for decision in new.in_force if waiting else ():
        earlier = waiting.get((id_key(decision.id), decision.is_personal))
        if earlier and (not earlier.in_force or _unplaced(earlier.proposed_rules) & _unplaced(decision.rules)):
            what = "has a proposed rule accepted" if earlier.in_force else "is accepted"
            yield _change("accepted", decision, f"{what}, which is for a person to do")


def _waits(decision: Decision) -> bool:
    is_new = decision.proposed_rules and not _unplaced(decision.proposed_rules) & _unplaced(decision.rules)
    return decision.status is Status.PROPOSED or bool(is_new)


def losses_between(old: Corpus, new: Corpus, moves: Moves | None = None) -> Iterator[PolicyChange]:
    """A rule that only follows one of the `moves` has lost nothing."""
    old = followed(old, new, moves) if moves else old
    broken = {problem.path for problem in new.errors}
    for are_personal in (False, True):  # A person's rule makes up for none of the project's, nor the other way.
        yield from _losses_among(
            [decision for decision in old.in_force if decision.is_personal is are_personal],
            [decision for decision in new.decisions if decision.is_personal is are_personal],
            broken,
        )
    for path in sorted(old.unknown_files - new.unknown_files):
        message = f"{path} is changed or removed, and a git filter or a cipher hides which rules it had"
        yield PolicyChange("unknown", path, message)
    before, after = old.config, new.config
    if (before.mode, after.mode) == ("strict", "warn"):
        cause = "no longer loads" if CONFIG_FILE in broken else "changes the mode from strict to warn"
        yield PolicyChange("configuration", CONFIG_FILE, f"the configuration {cause}, so nothing is blocked")
    elif after.context.max_chars < before.context.max_chars or after.context.min_score > before.context.min_score:
        yield PolicyChange("configuration", CONFIG_FILE, "the configuration tells the model fewer decisions")


def _losses_among(old: list[Decision], new: list[Decision], broken: set[str | None]) -> Iterator[PolicyChange]:
    by_id: dict[str, list[Decision]] = {}
    for decision in new:
        by_id.setdefault(id_key(decision.id), []).append(decision)
    standing = [rule for decision in new if decision.in_force for rule in decision.rules]
    for decision in old:
        namesakes = by_id.get(id_key(decision.id)) or [each for each in new if each.title == decision.title]
        now = max(namesakes, key=lambda other: (other.path == decision.path, other.in_force), default=None)
        if now != decision:
            yield from _losses_of(decision, now, lost_rules(decision, now, standing), decision.path in broken)


def lost_rules(decision: Decision, now: Decision | None, standing: Sequence[Rule]) -> list[Rule]:
    """Those of a decision's rules that neither its new version nor another decision has taken over."""
    unchanged = _unplaced(now.rules) if now and now.in_force else set()
    changed = [rule for rule in decision.rules if rule._replace(line=None) not in unchanged]
    return [rule for rule in changed if not any(covers(other, rule) for other in standing)]


def _unplaced(rules: Sequence[Rule]) -> set[Rule]:
    return {rule._replace(line=None) for rule in rules}


def _losses_of(decision: Decision, now: Decision | None, lost: list[Rule], is_broken: bool) -> Iterator[PolicyChange]:
    with_rules = f", with {', '.join(map(_named, lost))}" if lost else ""
    if is_broken and (now is None or lost):
        yield _change("broken", decision, f"no longer loads{with_rules}")
    elif now is None:
        yield _change("deleted", decision, f"is removed{with_rules}")
    elif not now.in_force:
        yield _change("retired", decision, f"becomes {now.status}{with_rules}")
    elif lost and now.is_stale and not decision.is_stale:
        yield _change("stale", decision, f"goes stale and only asks, since the words that it quotes leave {now.source}")
    else:
        old_rules = _unplaced(decision.rules)
        changed = [rule for rule in now.rules if rule._replace(line=None) not in old_rules]
        # Of two rules with one name, the one that has changed is the one that was narrowed.
        remaining = {_named(rule): rule for rule in (*now.rules, *changed)}
        for rule in lost:
            if narrowed := remaining.get(_named(rule)):
                yield _change("narrowed", decision, f"narrows {_named(rule)}{_how_narrowed(rule, narrowed)}")
            else:
                yield _change("removed", decision, f"loses {_named(rule)}")


def _how_narrowed(old: Rule, new: Rule) -> str:
    ways = []
    if new.include_paths and new.include_paths != old.include_paths:
        ways.append(f"covers only {', '.join(new.include_paths)}")
    if excluded := [glob for glob in new.exclude_paths if glob not in old.exclude_paths]:
        ways.append(f"leaves out {', '.join(excluded)}")
    if new.severity is not old.severity:
        ways.append(f"has the severity {new.severity.value.lower()}")
    return f", which now {' and '.join(ways)}" if ways else ""


def _change(kind: str, decision: Decision, what: str) -> PolicyChange:
    message = f'{decision.id} "{decision.title}" {what}'
    return PolicyChange("personal" if decision.is_personal else kind, decision.path, message, decision.id)


def _named(rule: Rule) -> str:
    return f"{rule.kind} {rule.value}"


def by_waivers(corpus: Corpus, path: str, now: list[Waiver], earlier: list[list[Waiver]]) -> Iterator[PolicyChange]:
    """Waivers that were added, or made to last longer. `earlier` has those of each earlier version of the file."""
    waived = {id_key(waiver.decision_id) for waiver in now}
    for decision in corpus.in_force if waived else ():
        if not decision.rules or id_key(decision.id) not in waived:
            continue
        ends = _ends(now, decision)
        if not any(_outlast(_ends(waivers, decision), ends) for waivers in earlier):
            message = f'a waiver excuses {path} from {decision.id} "{decision.title}"'
            yield PolicyChange("waiver", path, message, decision.id)


def _ends(waivers: list[Waiver], decision: Decision) -> list[str]:
    """When a decision's waivers end, the latest first. "never" sorts after any date."""
    return sorted((waiver.until or "never" for waiver in waivers if waiver.is_for(decision.id)), reverse=True)


def _outlast(old_ends: list[str], new_ends: list[str]) -> bool:
    return len(old_ends) >= len(new_ends) and all(old >= new for old, new in zip(old_ends, new_ends, strict=False))


def by_policy_files(policy: Corpus, comparison: Comparison) -> list[PolicyChange]:
    """What pending changes would take from the policy. Text that is only partly known is left to the look."""
    touched = final_contents(comparison.changes)
    if not any(map(policy.depends_on, touched)):
        return []
    known = {path: content for path, content in touched.items() if not isinstance(content, PartialText)}
    changed = policy.as_in(comparison.before.with_pending(known))
    compare = between if comparison.occasion is Occasion.CALL else losses_between
    moves = Moves(comparison.committed or comparison.before, comparison.after, None, comparison.earlier_on_branch)
    return list(compare(policy, changed, moves))


def is_gates_plugin(path: str) -> bool:
    """Whether a file belongs to the gate's own plugin, in a host's folder at the root."""
    return _PLUGIN.match(path) is not None


def by_placement(corpus: Corpus, changes: Sequence[FileChange]) -> Iterator[PolicyChange]:
    """Changes that get round the policy without touching a decision."""
    for change in changes:
        for path in filter(None, (change.path, change.moved_from)):
            if is_gates_plugin(path) and "/__pycache__/" not in path:
                yield PolicyChange("plugin", path, f"{path} changes the gate's own plugin")
        inner, marker, _ = change.path.partition("/.mneme/")
        if marker and change.before is None and change.after is not None and corpus.governs:
            yield PolicyChange("root", change.path, f"{inner} becomes a project of its own")
