"""The peer's project_memory.json, in each of its forms."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct

from mneme import limits
from mneme.decisions.adrs.status import status_of
from mneme.decisions.loaded import Loaded
from mneme.decisions.syntax.directives import suggestion
from mneme.errors import MnemeError
from mneme.model import Decision, Problem, Rule, Severity, Status
from mneme.rules import DIRECTIVES
from mneme.rules.building import build_rule
from mneme.rules.fields import Fields
from mneme.rules.text.phrase import is_prohibition
from mneme.workspace.platforms import native

_MEND = "Mend the file, or restore it from git."
_PATH_RULE = re.compile(r"(?i)(FORBID_PATH) (.*)", re.DOTALL)  # mneme-hq keeps this one among the constraints.


class _Item(Struct):
    id: str
    type: str
    title: str
    content: str
    tags: list[str] = []


class _Decision(Struct):
    id: str
    decision: str
    rationale: str | None = None
    scope: list[str] = []
    constraints: list[str] = []
    anti_patterns: list[str] = []
    rules: list[dict[str, Any]] = []
    status: str = "active"
    source: dict[str, Any] | None = None


class _Record(Struct):
    decision_id: str
    lifecycle_status: str
    active_version_id: str | None = None


class _Version(Struct):
    version_id: str
    statement: str
    rationale: str = ""
    context_scope: list[str] = []
    constraints: list[str] = []
    anti_patterns: list[str] = []


class _IndexedRule(Struct):
    decision_version_id: str
    rule_type: str
    rule_payload: dict[str, Any]
    applicability: dict[str, Any] = {}
    sequence: int = 0


class _Index(Struct):
    decisions: list[_Record] = []
    versions: list[_Version] = []
    rules: list[_IndexedRule] = []


class _File(Struct):
    meta: dict[str, Any] | None = None
    items: list[_Item] = []
    decisions: list[_Decision] = []
    decision_index: _Index | None = None


@lru_cache(maxsize=16)
def read_memory(path: str, text: str) -> Loaded:
    data = text.encode()
    try:
        content = msgspec.json.decode(data, type=_File)
        if content == _File():
            raise MnemeError("it has neither `meta` nor decisions", "Keys are in lower case.")
        entries = list(_indexed(content.decision_index) if content.decision_index else _plain(content))
    except (msgspec.MsgspecError, RecursionError, MnemeError) as error:
        offset = re.search(r"\(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(offset[1])) + 1 if offset else None
        return Loaded((), (Problem(f"the memory file is not valid ({error})", _MEND, path, line),))
    problems: list[Problem] = []
    decisions = [_decision(entry, path, problems) for entry in entries]
    imported = (str(entry.source.get("path")) for entry in content.decisions if entry.source)
    sources = tuple(native.normpath(native.join(os.path.dirname(path), name)) for name in imported)
    return Loaded(tuple(decisions), tuple(problems), sources)


def _decision(entry: _Decision, path: str, problems: list[Problem]) -> Decision:
    status = status_of(entry.status)
    if status is None:
        message = f"the status {entry.status!r} of {entry.id} is not known, so it is not in force"
        problems.append(Problem(message, "Use active, superseded, deprecated or inactive.", path, is_error=False))
    try:
        rules = tuple(_rules(entry))
    except MnemeError as error:
        rules = ()
        problems.append(Problem(f"in {entry.id}, {error.message}", error.remedy, path))
    first_section = (entry.rationale or "").partition("\n## ")[0]
    why = " ".join(re.sub(r"(?m)^#.*", "", first_section).split())
    return Decision(
        entry.id,
        " ".join(entry.decision.split()),
        status or Status.PROPOSED,
        path,
        rules,
        why=why[: limits.WHY_CHARS],
        body=entry.rationale or "",
        tags=tuple(entry.scope),
        guidance=tuple(text for text in entry.constraints if not is_prohibition(text) and not _PATH_RULE.match(text)),
    )


def _plain(content: _File) -> Iterator[_Decision]:
    yield from content.decisions
    for item in content.items:
        if item.type.lower() == "rule":
            yield _Decision(item.id, item.title, "", ["general"], [item.content])
        elif item.type.lower() == "anti_pattern":
            yield _Decision(item.id, f"Avoid: {item.title}", "", ["general"], [item.content], [item.title])


def _indexed(index: _Index) -> Iterator[_Decision]:
    versions = {version.version_id: version for version in index.versions}
    rules: dict[str, list[dict[str, Any]]] = {}
    for rule in sorted(index.rules, key=lambda rule: rule.sequence):
        rules.setdefault(rule.decision_version_id, []).append(
            {"type": rule.rule_type, **rule.rule_payload, **rule.applicability}
        )
    for record in index.decisions:
        version = versions.get(record.active_version_id or "")
        if version is not None:
            yield _Decision(
                record.decision_id,
                version.statement,
                version.rationale,
                version.context_scope,
                version.constraints,
                version.anti_patterns,
                rules.get(version.version_id, []),
                record.lifecycle_status,
            )
        elif record.lifecycle_status == "active":
            raise MnemeError(f"{record.decision_id} has no active version")


def _rules(entry: _Decision) -> Iterator[Rule]:
    among_constraints = filter(None, map(_PATH_RULE.match, entry.constraints))
    paths = [{"type": found[1], "value": found[2]} for found in among_constraints if found[1].isupper()]
    for written in (*entry.rules, *paths):
        kind = str(written.get("type", "")).upper()
        if kind not in DIRECTIVES:
            raise MnemeError(f"{kind!r} is not a kind of rule", suggestion(kind))
        yield build_rule(kind, Fields({name: value for name, value in written.items() if name != "type" and value}))
    yield from (Rule("anti_pattern", text) for text in entry.anti_patterns)
    yield from (Rule("constraint", c.strip(), severity=Severity.WARN) for c in entry.constraints if is_prohibition(c))
