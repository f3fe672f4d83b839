"""One ADR file as a Decision."""

from functools import lru_cache

from mneme.decisions.adrs import excerpts, relations
from mneme.decisions.adrs.names import id_from_name, may_be_an_index
from mneme.decisions.adrs.status import stated_status
from mneme.decisions.loaded import Loaded
from mneme.decisions.syntax.constraints import read_constraints
from mneme.decisions.syntax.document import Document, parse, without_conflicts
from mneme.errors import MnemeError
from mneme.model import Decision, Problem, Status


@lru_cache(maxsize=8192)
def read_adr(path: str, text: str, namespace: str = "") -> Loaded:
    if not text.strip():
        return Loaded((), (Problem("the file is empty", "Write the decision, or remove the file.", path),))
    text, conflicts = without_conflicts(text, path)
    try:
        document = parse(text, path)
    except MnemeError as error:
        return Loaded((), (Problem(error.message, error.remedy, path, error.line),))
    found = read_constraints(document.blocks, path)
    rules, problems, hints = found.rules, found.problems, found.hints
    if may_be_an_index(path) and not (rules or problems or excerpts.has_a_decision(document)):
        return Loaded((), ())
    problems += conflicts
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
    status = stated.status or Status.PROPOSED
    if status is Status.PROPOSED:
        rules = [*rules, *found.proposed]
    decision = Decision(
        id=f"{namespace}/{own_id}" if namespace else own_id,
        title=excerpts.title(document, path, own_id),
        status=status,
        path=path,
        rules=() if is_broken else tuple(rules),
        summary=excerpts.summary(document),
        why=excerpts.why(document),
        body=document.body,
        tags=(*_listed(document, "scope"), *_listed(document, "tags")),
        guidance=tuple(found.guidance),
        supersedes=relations.supersedes(document),
        superseded_by=relations.superseded_by(document),
        proposed_rules=tuple(found.proposed) if status is Status.ACCEPTED else (),
        rejected_rules=tuple(found.rejected),
    )
    return Loaded((decision,), tuple(problems), hints=tuple(hints))


def _own_id(document: Document, path: str) -> str:
    written = document.fields.get("id")
    name = " ".join(written.split()) if isinstance(written, str) else ""
    if name.isdigit():
        return f"ADR-{name}"
    return name or id_from_name(path)


def _listed(document: Document, name: str) -> list[str]:
    written = document.fields.get(name) or []
    return [str(entry) for entry in written] if isinstance(written, list) else [str(written)]
