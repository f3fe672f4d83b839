"""One ADR file as a Decision."""

import re
from functools import lru_cache

from mneme.decisions import excerpts, relations
from mneme.decisions.constraints import read_constraints
from mneme.decisions.document import Document, parse
from mneme.decisions.loaded import Loaded
from mneme.decisions.names import id_from_name, may_be_an_index
from mneme.decisions.status import stated_status
from mneme.errors import MnemeError
from mneme.model import Decision, Problem, Status

# Between the markers are our side, perhaps the common ancestor, and their side.
_CONFLICT = re.compile(r"(?m)^<{7,} .*\n(?P<ours>(?:(?![<|=]{7}).*\n)*+)(?:(?![<>]{7}).*\n)++>{7,} .*\n?")


@lru_cache(maxsize=8192)
def read_adr(path: str, text: str, namespace: str = "") -> Loaded:
    if not text.strip():
        return Loaded((), (Problem("the file is empty", "Write the decision, or remove the file.", path),))
    conflict = _CONFLICT.search(text)
    try:
        document = parse(_CONFLICT.sub(_our_side, text), path)
    except MnemeError as error:
        return Loaded((), (Problem(error.message, error.remedy, path, error.line),))
    rules, guidance, problems, hints = read_constraints(document, path)
    if may_be_an_index(path) and not (rules or problems or excerpts.has_a_decision(document)):
        return Loaded((), ())
    if conflict:
        message = "it has a merge conflict, so only the current branch's side of that is read"
        line = text.count("\n", 0, conflict.start()) + 1
        problems.append(Problem(message, "Resolve it, or indent it if it is an example.", path, line, is_error=False))
    stated = stated_status(document)
    if stated.status is None:
        message = f"the status {stated.written[:60]!r} is not known, so the decision is not in force"
        remedy = "Start it with accepted, proposed, superseded, deprecated or rejected."
        problems.append(Problem(message, remedy, path, stated.line, is_error=False))
    elif rules and not stated.written:
        message = "no status was found, so the decision counts as accepted and its rules are enforced"
        hints.append(Problem(message, "State one in a Status section, or in the front matter.", path, is_error=False))
    own_id = _own_id(document, path)
    # A broken ADR may be half saved, and then none of its rules can be trusted.
    is_broken = any(problem.is_error for problem in problems)
    decision = Decision(
        id=f"{namespace}/{own_id}" if namespace else own_id,
        title=excerpts.title(document, path, own_id),
        status=stated.status or Status.PROPOSED,
        path=path,
        rules=() if is_broken else tuple(rules),
        summary=excerpts.summary(document),
        why=excerpts.why(document),
        body=document.body,
        tags=(*_listed(document, "scope"), *_listed(document, "tags")),
        guidance=tuple(guidance),
        supersedes=relations.supersedes(document),
        superseded_by=relations.superseded_by(document),
    )
    return Loaded((decision,), tuple(problems), hints=tuple(hints))


def _our_side(conflict: re.Match[str]) -> str:
    """It has as many lines as the conflict, so that places stay true."""
    ours = "\n" + conflict["ours"]
    return ours + "\n" * (conflict[0].count("\n") - ours.count("\n"))


def _own_id(document: Document, path: str) -> str:
    written = document.fields.get("id")
    name = " ".join(written.split()) if isinstance(written, str) else ""
    if name.isdigit():
        return f"ADR-{name}"
    return name or id_from_name(path)


def _listed(document: Document, name: str) -> list[str]:
    written = document.fields.get(name) or []
    return [str(entry) for entry in written] if isinstance(written, list) else [str(written)]
