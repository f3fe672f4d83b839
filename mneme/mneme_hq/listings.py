"""Decisions in the layouts that scripts written for mneme-hq read."""

from collections.abc import Iterator, Sequence

from mneme.model import Decision, Rule

# The kinds that its listings do not show as typed rules: the list that each goes in, and its text there.
_ENTRIES = {
    "anti_pattern": ("avoid", "{}"),
    "constraint": ("constraints", "{}"),
    "FORBID_DEPENDENCY": ("constraints", "no {}"),
    "FORBID_PATH": ("constraints", "FORBID_PATH {}"),
}


def _parts(decision: Decision) -> tuple[list[str], list[str], list[Rule]]:
    """The decision's constraints, what it says to avoid, and its typed rules."""
    lists: dict[str, list[str]] = {"constraints": [], "avoid": []}
    typed = []
    for rule in decision.rules:
        if rule.kind in _ENTRIES and not rule.is_scoped:
            name, text = _ENTRIES[rule.kind]
            lists[name].append(text.format(rule.value))
        else:
            typed.append(rule)
    return [*lists["constraints"], *decision.guidance], lists["avoid"], typed


def _labelled(*rows: tuple[str, Sequence[str]]) -> Iterator[str]:
    return (label + ", ".join(values) for label, values in rows if values)


def listing(decision: Decision) -> Iterator[str]:
    constraints, avoid, rules = _parts(decision)
    yield f"[{decision.id}] {decision.title}"
    yield from _labelled(("    scope: ", decision.tags), ("    constraints: ", constraints), ("    avoid: ", avoid))
    for rule in rules:
        yield f"    rule: {rule.kind} {rule.value}"
        yield from _labelled(("      applies to: ", rule.include_paths), ("      except: ", rule.exclude_paths))


def injected(decision: Decision) -> Iterator[str]:
    constraints, avoid, rules = _parts(decision)
    yield f"DECISION [{decision.id}]: {decision.title}"
    if decision.why:
        yield f"  Why:          {decision.why}"
    yield from _labelled(("  Scope:        ", decision.tags))
    for label, items in (("Constraints", constraints), ("Avoid", avoid)):
        if items:
            yield f"  {label}:"
            yield from (f"    - {item}" for item in items)
    if rules:
        yield "  Typed rules:"
    for rule in rules:
        yield f"    - {rule.kind}: {rule.value}"
        yield from _labelled(("      Applies to: ", rule.include_paths), ("      Except: ", rule.exclude_paths))
