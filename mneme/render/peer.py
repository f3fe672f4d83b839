"""Decisions in the layouts that scripts written for mneme-hq read."""

from collections.abc import Iterator, Sequence

from mneme.model import Decision, Rule


def _as_constraint(rule: Rule) -> str | None:
    if rule.include_paths or rule.exclude_paths:
        return None
    forms = {
        "constraint": rule.value,
        "FORBID_DEPENDENCY": f"no {rule.value}",
        "FORBID_PATH": f"FORBID_PATH {rule.value}",
    }
    return forms.get(rule.kind)


def _parts(decision: Decision) -> tuple[list[str], list[str], list[Rule]]:
    constraints = [*filter(None, map(_as_constraint, decision.rules)), *decision.guidance]
    avoid = [rule.value for rule in decision.rules if rule.kind == "anti_pattern"]
    return constraints, avoid, [rule for rule in decision.rules if rule.typed and not _as_constraint(rule)]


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
    yield from _labelled(("  Why:          ", [decision.why] * bool(decision.why)), ("  Scope:        ", decision.tags))
    for label, items in (("Constraints", constraints), ("Avoid", avoid)):
        yield from [f"  {label}:", *(f"    - {item}" for item in items)] * bool(items)
    yield from ["  Typed rules:"] * bool(rules)
    for rule in rules:
        yield f"    - {rule.kind}: {rule.value}"
        yield from _labelled(("      Applies to: ", rule.include_paths), ("      Except: ", rule.exclude_paths))
