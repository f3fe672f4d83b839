"""Which decisions have been replaced by others."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mneme.decisions.adrs.names import id_from_name
from mneme.decisions.markup import is_document
from mneme.model import Decision, Problem, Status, id_key
from mneme.workspace.platforms import native


def settle(decisions: Sequence[Decision]) -> tuple[list[Decision], list[Problem]]:
    """Retire what has been superseded, and spell both sides of each link as ids."""
    if not any(decision.supersedes or decision.superseded_by for decision in decisions):
        return list(decisions), []
    links, problems = _links(decisions)
    successors: dict[int, list[int]] = defaultdict(list)
    predecessors: dict[int, list[int]] = defaultdict(list)
    for old, new in sorted(links):
        successors[old].append(new)
        predecessors[new].append(old)
    settled = []
    for number, decision in enumerate(decisions):
        later = [decisions[other] for other in successors[number]]
        earlier = [decisions[other] for other in predecessors[number]]
        status = decision.status
        if _in_cycle(successors, number):
            message = f"{decision.id} is in a circle of supersession, which retires nothing"
            problems.append(Problem(message, "Remove the link that points backwards.", decision.path, is_error=False))
        elif decision.in_force and any(other.status not in (Status.PROPOSED, Status.REJECTED) for other in later):
            status = Status.SUPERSEDED
        if later or earlier or decision.supersedes or decision.superseded_by:
            decision = replace(decision, status=status, supersedes=_ids(earlier), superseded_by=_ids(later))
        settled.append(decision)
    return settled, problems


def _ids(decisions: Sequence[Decision]) -> tuple[str, ...]:
    return tuple(decision.id for decision in decisions)


def _links(decisions: Sequence[Decision]) -> tuple[set[tuple[int, int]], list[Problem]]:
    """Each supersession, as the positions of the old decision and the new."""
    by_name: dict[str, list[int]] = {}
    for number, decision in enumerate(decisions):
        for name in {decision.path, _bare_name(decision.path), id_key(decision.id)}:
            by_name.setdefault(name, []).append(number)
    links, problems = set(), []
    for number, decision in enumerate(decisions):
        for reference in (*decision.supersedes, *decision.superseded_by):
            other = _resolve(by_name, decision, reference)
            if other is None:
                message = f"{decision.id} names {reference} in a supersession, but that is not exactly one decision"
                problems.append(Problem(message, "Correct the id or the link.", decision.path, is_error=False))
            elif reference in decision.supersedes:
                links.add((other, number))
            else:
                links.add((number, other))
    return links, problems


def _bare_name(path: str) -> str:
    name = os.path.basename(path)
    return os.path.splitext(name)[0] if is_document(name) else name


def _resolve(by_name: Mapping[str, list[int]], origin: Decision, reference: str) -> int | None:
    namespace = origin.id[: origin.id.find("/") + 1]
    names = [native.normpath(native.join(os.path.dirname(origin.path), reference)), id_key(namespace + reference)]
    if "/" in reference:
        names += [id_key(reference), _bare_name(reference)]
    else:
        names += [_bare_name(reference), id_key(namespace + id_from_name(reference))]
    found = next((by_name[name] for name in names if name in by_name), [])
    return found[0] if len(found) == 1 else None


def _in_cycle(successors: Mapping[int, list[int]], start: int) -> bool:
    seen: set[int] = set()
    pending = list(successors.get(start, ()))
    while pending:
        number = pending.pop()
        if number not in seen:
            seen.add(number)
            pending += successors.get(number, ())
    return start in seen
