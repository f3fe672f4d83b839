"""What a change takes away from the policy. New decisions, stricter rules and prose take nothing."""

import re
from collections.abc import Iterator, Sequence

from mneme.check.waivers import Waiver
from mneme.decisions.config import CONFIG_FILE
from mneme.decisions.corpus import Corpus, load_corpus
from mneme.decisions.policy_files import PolicyFiles
from mneme.model import Decision, FileChange, PartialText, PolicyChange, Rule, Severity, Status, final_contents, id_key
from mneme.rules import kind_named
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison, Occasion

_SERIOUSNESS = (Severity.NOTE, Severity.ASK, Severity.WARN, Severity.FAIL)
_PLUGIN = re.compile(r"\.[^/]+/plugins/mneme(/|\.\w+$|$)")


def between(old: Corpus, new: Corpus) -> Iterator[PolicyChange]:
    """What an agent may not do to a policy unasked: take something from it, or accept a proposal."""
    yield from losses_between(old, new)
    proposed = {id_key(decision.id) for decision in old.decisions if decision.status is Status.PROPOSED}
    for decision in new.in_force if proposed else ():
        if id_key(decision.id) in proposed:
            message = f'{decision.id} "{decision.title}" is accepted, which is for a person to do'
            yield PolicyChange("accepted", decision.path, message, decision.id)


def losses_between(old: Corpus, new: Corpus) -> Iterator[PolicyChange]:
    by_id: dict[str, list[Decision]] = {}
    for decision in new.decisions:
        by_id.setdefault(id_key(decision.id), []).append(decision)
    broken = {problem.path for problem in new.errors}
    for decision in old.in_force:
        namesakes = by_id.get(id_key(decision.id)) or [each for each in new.decisions if each.title == decision.title]
        now = max(namesakes, key=lambda other: (other.path == decision.path, other.in_force), default=None)
        if now != decision:
            yield from _losses_of(decision, now, new, is_broken=decision.path in broken)
    before, after = old.config, new.config
    if (before.mode, after.mode) == ("strict", "warn"):
        cause = "no longer loads" if CONFIG_FILE in broken else "changes the mode from strict to warn"
        yield PolicyChange("configuration", CONFIG_FILE, f"the configuration {cause}, so nothing is blocked")
    elif after.context.max_chars < before.context.max_chars or after.context.min_score > before.context.min_score:
        yield PolicyChange("configuration", CONFIG_FILE, "the configuration tells the model fewer decisions")


def _losses_of(decision: Decision, now: Decision | None, policy: Corpus, is_broken: bool) -> Iterator[PolicyChange]:
    """What one decision has lost. A rule that another decision has taken over is not lost."""

    def change(kind: str, what: str) -> PolicyChange:
        return PolicyChange(kind, decision.path, f'{decision.id} "{decision.title}" {what}', decision.id)

    lost = [rule for rule in decision.rules if not any(covers(other, rule) for _, other in policy.rules)]
    with_rules = f", with {', '.join(map(_named, lost))}" if lost else ""
    if is_broken and (now is None or lost):
        yield change("broken", f"no longer loads{with_rules}")
    elif now is None:
        yield change("deleted", f"is removed{with_rules}")
    elif not now.in_force:
        yield change("retired", f"becomes {now.status}{with_rules}")
    else:
        remaining = {_named(rule) for rule in now.rules}
        for name in map(_named, lost):
            yield change("narrowed", f"narrows {name}") if name in remaining else change("removed", f"loses {name}")


def _named(rule: Rule) -> str:
    return f"{rule.kind} {rule.value}"


def covers(new: Rule, old: Rule) -> bool:
    """Whether `new` plainly finds all that `old` does, and takes it as seriously."""
    return (
        new.kind == old.kind
        and kind_named(new.kind).is_as_strict(new, old)
        and _within(old.include_paths or ("**",), new.include_paths or ("**",))
        and _within(new.exclude_paths, old.exclude_paths)
        and _SERIOUSNESS.index(new.severity) >= _SERIOUSNESS.index(old.severity)
    )


def _within(inner: Sequence[str], outer: Sequence[str]) -> bool:
    return all(any(globs.contains(wide, narrow) for wide in outer) for narrow in inner)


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
    if not any(map(policy.is_policy_file, touched)):
        return []
    known = {path: content for path, content in touched.items() if not isinstance(content, PartialText)}
    changed = load_corpus(PolicyFiles(comparison.before.with_pending(known)), policy.memory_file)
    compare = between if comparison.occasion is Occasion.CALL else losses_between
    return list(compare(policy, changed))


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
