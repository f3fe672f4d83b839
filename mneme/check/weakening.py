"""What a change takes away from the policy. New decisions, stricter rules and prose take nothing."""

import re
from collections.abc import Iterator, Sequence

from mneme.check.waivers import Waiver
from mneme.decisions.config import CONFIG_FILE
from mneme.decisions.corpus import Corpus, load_corpus
from mneme.decisions.policy_files import PolicyFiles
from mneme.model import Decision, FileChange, PartialText, PolicyChange, Rule, Severity, final_contents, id_key
from mneme.rules import kind_named
from mneme.workspace import globs
from mneme.workspace.comparison import Comparison

_SERIOUSNESS = (Severity.ASK, Severity.WARN, Severity.FAIL)
_PLUGIN = re.compile(r"\.[^/]+/plugins/mneme(/|\.\w+$|$)")


def between(old: Corpus, new: Corpus) -> Iterator[PolicyChange]:
    by_id: dict[str, list[Decision]] = {}
    for decision in new.decisions:
        by_id.setdefault(id_key(decision.id), []).append(decision)
    broken = {problem.path for problem in new.errors}
    for decision in old.in_force:
        namesakes = by_id.get(id_key(decision.id)) or [d for d in new.decisions if d.title == decision.title]
        now = max(namesakes, key=lambda other: (other.path == decision.path, other.in_force), default=None)
        if now == decision:
            continue
        name = f'{decision.id} "{decision.title}"'
        lost = [rule for rule in decision.rules if not any(covers(other, rule) for _, other in new.rules)]
        with_rules = f", with {', '.join(map(_named, lost))}" if lost else ""
        if decision.path in broken and (now is None or lost):
            yield PolicyChange("broken", decision.path, f"{name} no longer loads{with_rules}", decision.id)
        elif now is None:
            yield PolicyChange("deleted", decision.path, f"{name} is removed{with_rules}", decision.id)
        elif not now.in_force:
            yield PolicyChange("retired", decision.path, f"{name} becomes {now.status}{with_rules}", decision.id)
        else:
            for rule in lost:
                remains = any(other[:2] == rule[:2] for other in now.rules)
                kind, verb = ("narrowed", "narrows") if remains else ("removed", "loses")
                yield PolicyChange(kind, decision.path, f"{name} {verb} {_named(rule)}", decision.id)
    before, after = old.config, new.config
    if (before.mode, after.mode) == ("strict", "warn"):
        cause = "no longer loads" if CONFIG_FILE in broken else "changes the mode from strict to warn"
        yield PolicyChange("configuration", CONFIG_FILE, f"the configuration {cause}, so nothing is blocked")
    elif after.context.max_chars < before.context.max_chars or after.context.min_score > before.context.min_score:
        yield PolicyChange("configuration", CONFIG_FILE, "the configuration tells the model fewer decisions")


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
    """Waivers that were added, or made to last longer."""

    def expiries(waivers: list[Waiver], decision: Decision) -> list[tuple[str, int]]:
        return sorted(((w.until or "never", w.line) for w in waivers if w.covers(decision.id, None)), reverse=True)

    for decision in (decision for decision in corpus.in_force if decision.rules):
        olds = [expiries(waivers, decision) for waivers in earlier]
        for index, (until, _) in enumerate(expiries(now, decision)):
            if not any(index < len(old) and old[index][0] >= until for old in olds):
                message = f'a waiver excuses {path} from {decision.id} "{decision.title}"'
                yield PolicyChange("waiver", path, message, decision.id)
                break


def by_policy_files(policy: Corpus, comparison: Comparison) -> list[PolicyChange]:
    """What pending changes would take from the policy. Text that is only partly known is left to the look."""
    touched = final_contents(comparison.changes)
    if not any(map(policy.is_policy_file, touched)):
        return []
    known = {path: content for path, content in touched.items() if not isinstance(content, PartialText)}
    changed = load_corpus(PolicyFiles(comparison.before.with_pending(known)), policy.memory_file)
    return list(between(policy, changed))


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
