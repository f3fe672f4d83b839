"""Which decisions have been replaced by others."""

import os
from collections.abc import Sequence
from dataclasses import replace

from mneme.decisions.adr import id_from_name
from mneme.model import Decision, Problem, Status, id_key


def settle(decisions: Sequence[Decision]) -> tuple[list[Decision], list[Problem]]:
    """Retire what has been superseded, and spell both sides of each link as ids."""
    by_name: dict[str, list[int]] = {}
    for number, decision in enumerate(decisions):
        for name in {decision.path, os.path.splitext(os.path.basename(decision.path))[0], id_key(decision.id)}:
            by_name.setdefault(name, []).append(number)
    successors: dict[int, set[int]] = {}
    problems = []
    for number, decision in enumerate(decisions):
        for reference in (*decision.supersedes, *decision.superseded_by):
            if (other := _resolve(by_name, decision, reference)) is None:
                message = f"{decision.id} names {reference} in a supersession, but that is not exactly one decision"
                problems.append(Problem(message, "Correct the id or the link.", decision.path, is_error=False))
            else:
                old, new = (other, number) if reference in decision.supersedes else (number, other)
                successors.setdefault(old, set()).add(new)
    predecessors: dict[int, list[str]] = {}
    for old, news in sorted(successors.items()):
        for new in news:
            predecessors.setdefault(new, []).append(decisions[old].id)
    settled = []
    for number, decision in enumerate(decisions):
        later = [decisions[n] for n in sorted(successors.get(number, ()))]
        status = decision.status
        if _in_cycle(successors, number):
            message = f"{decision.id} is in a circle of supersession, which retires nothing"
            problems.append(Problem(message, "Remove the link that points backwards.", decision.path, is_error=False))
        elif decision.in_force and any(d.status not in (Status.PROPOSED, Status.REJECTED) for d in later):
            status = Status.SUPERSEDED
        if later or decision.supersedes or decision.superseded_by or number in predecessors:
            earlier = tuple(predecessors.get(number, ()))
            decision = replace(decision, status=status, supersedes=earlier, superseded_by=tuple(d.id for d in later))
        settled.append(decision)
    return settled, problems


def _resolve(by_name: dict[str, list[int]], origin: Decision, reference: str) -> int | None:
    namespace = origin.id[: origin.id.find("/") + 1]
    stem = os.path.basename(reference).removesuffix(".md")
    names = (
        os.path.normpath(os.path.join(os.path.dirname(origin.path), reference)),
        id_key(namespace + reference),
        *([id_key(reference)] if "/" in reference else []),
        stem,
        *([id_key(namespace + id_from_name(reference))] if "/" not in reference else []),
    )
    found = next((by_name[name] for name in names if name in by_name), [])
    return found[0] if len(found) == 1 else None


def _in_cycle(successors: dict[int, set[int]], start: int) -> bool:
    seen: set[int] = set()
    pending = list(successors.get(start, ()))
    while pending:
        if (number := pending.pop()) not in seen:
            seen.add(number)
            pending += successors.get(number, ())
    return start in seen
