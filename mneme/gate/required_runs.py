"""Rules that require a command: noting when it has passed, and finding the changes that it has not seen."""

import hashlib
from collections.abc import Collection, Sequence
from typing import NamedTuple

from mneme import limits
from mneme.check.checker import applies, is_exempt
from mneme.decisions.corpus import Corpus
from mneme.gate.blame import with_findings
from mneme.gate.calls import Effects
from mneme.gate.state import RequiredRun, WatchState
from mneme.model import Command, Decision, FileChange, Finding, Report, Rule
from mneme.rules import kind_named
from mneme.rules.kind import RunKind

PassedRuns = dict[str, dict[str, list[str]]]


class _Requirement(NamedTuple):
    """A rule as it holds for some files, which its value may name."""

    decision: Decision
    rule: Rule

    @property
    def name(self) -> str:
        return f"{self.decision.id} {self.rule.value}"


def _requirements(policy: Corpus, paths: Collection[str]) -> dict[_Requirement, set[str]]:
    """What these files call for, and which of them call for each."""
    requirements: dict[_Requirement, set[str]] = {}
    for decision, rule in policy.rules:
        kind = kind_named(rule.kind)
        if not isinstance(kind, RunKind):
            continue
        for path in paths:
            if applies(rule, path) and not is_exempt(policy, path):
                requirements.setdefault(_Requirement(decision, kind.for_file(rule, path)), set()).add(path)
        requirements.setdefault(_Requirement(decision, rule), set())  # A run may change files that it then covers.
    return requirements


def _is_run(rule: Rule, command: Command) -> bool:
    kind = kind_named(rule.kind)
    return isinstance(kind, RunKind) and kind.is_required_run(rule, command)


def _digest(change: FileChange) -> str:
    return hashlib.sha256(ascii(change.after).encode()).hexdigest()[:16]


def only_for(passed_runs: PassedRuns, paths: Collection[str]) -> PassedRuns:
    return {name: {path: seen[path] for path in paths if path in seen} for name, seen in passed_runs.items()}


def runs_among(effects: Effects, policy: Corpus, state: WatchState) -> list[RequiredRun]:
    if not effects.commands:
        return []
    paths = {*state.changed, *(change.path for change in effects.changes)}
    commits = [command for command in effects.commands if command.words[:2] == ("git", "commit")]
    return [
        RequiredRun(
            requirement.name,
            command.decides_status,
            command.is_certain,
            any(command.position in commit.guarded_by for commit in commits),
            sorted(command.written_after),
            command.unknown_writes_after,
        )
        for requirement in _requirements(policy, paths)
        for command in effects.commands
        if _is_run(requirement.rule, command)
    ]


def has_passed(run: RequiredRun, call_succeeded: bool | None, has_committed: bool) -> bool:
    if run.guards_a_commit and has_committed:
        return True
    if call_succeeded is None:  # The host does not say, so it is enough that the command ran.
        return run.is_certain or run.decides_status
    return call_succeeded and run.decides_status


def note_pass(
    run: RequiredRun, state: WatchState, changes: Sequence[FileChange], written_later: Collection[str]
) -> None:
    """Note the files as the command saw or left them. Earlier versions stay, for a return to another branch."""
    passed = state.passed_runs.setdefault(run.rule, {})
    for change in changes:
        if change.path not in written_later:
            digests = dict.fromkeys([*passed.get(change.path, ()), _digest(change)])
            passed[change.path] = list(digests)[-limits.PASSED_VERSIONS :]


def owed(policy: Corpus, state: WatchState, changes: Sequence[FileChange]) -> Report:
    """A finding at each file that the agent has changed since a required command last passed."""
    own = {change.path: change for change in changes if change.path in state.own_files}
    findings = []
    for requirement, paths in _requirements(policy, own).items():
        findings += _findings(requirement, _unseen(requirement, state, [own[path] for path in paths]))
    return with_findings(Report(), findings)


def owed_at(
    publishing: Command, effects: Effects, policy: Corpus, state: WatchState, changes: Sequence[FileChange]
) -> Report:
    """What is owed when a line reaches its commit or push, which may depend on a run earlier in that line."""
    own = {c.path: c for c in changes if c.path in state.own_files or c.path in publishing.written_before}
    guards = [command for command in effects.commands if command.position in publishing.guarded_by]
    findings = []
    for requirement, paths in _requirements(policy, own).items():
        if runs := [command for command in guards if _is_run(requirement.rule, command)]:
            unseen = paths & runs[-1].written_after & publishing.written_before
        else:
            unseen = _unseen(requirement, state, [own[path] for path in paths])
        findings += _findings(requirement, unseen)
    return with_findings(Report(), findings)


def _unseen(requirement: _Requirement, state: WatchState, changes: Sequence[FileChange]) -> set[str]:
    seen = state.passed_runs.get(requirement.name, {})
    return {change.path for change in changes if _digest(change) not in seen.get(change.path, ())}


def _findings(requirement: _Requirement, paths: set[str]) -> list[Finding]:
    decision, rule = requirement
    trigger = f"changed since `{rule.value}` last passed"
    advice = (
        f"Run `{rule.value}` and see it pass. Run it by itself or before `&&`: "
        "a pipe, `;` or `||` after it hides its exit status."
    )
    return [Finding(decision, rule, path, "not run", trigger, advice=advice) for path in sorted(paths)]
