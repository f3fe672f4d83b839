"""Rules that require a command: noting when it has passed, and finding the changes that it has not seen."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from mneme import limits
from mneme.check.checker import applies, is_exempt
from mneme.decisions.corpus import Corpus
from mneme.gate.baseline.work import digest_of
from mneme.gate.calls import Effects
from mneme.gate.state import RequiredRun, WatchState
from mneme.model import Command, Decision, FileChange, Finding, Report, Rule, final_contents
from mneme.rules import kind_named
from mneme.rules.kind import RunKind
from mneme.workspace.git.command import GitCommand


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


def checkers_among(effects: Effects, policy: Corpus) -> frozenset[int]:
    """The positions of the commands that some rule requires."""
    rules = [rule for _, rule in policy.rules if isinstance(kind_named(rule.kind), RunKind)]
    return frozenset(c.position for c in effects.commands if any(_is_run(rule, c) for rule in rules))


def runs_among(effects: Effects, policy: Corpus, state: WatchState) -> list[RequiredRun]:
    if not effects.commands:
        return []
    paths = {*state.written, *(change.path for change in effects.changes)}
    commits = [
        command for command in effects.commands if (git := GitCommand.parse(command.words)) and git.verb == "commit"
    ]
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


def note_pass(run: RequiredRun, state: WatchState, written_later: Collection[str]) -> None:
    """Note the agent's files as the command saw or left them. Earlier versions stay, for a stash that comes back."""
    passed = state.passed_runs.setdefault(run.rule, {})
    for path, written in state.written.items():
        if path not in written_later:
            digests = dict.fromkeys([*passed.get(path, ()), written.digest])
            passed[path] = list(digests)[-limits.PASSED_VERSIONS :]


def owed(policy: Corpus, state: WatchState, changes: Sequence[FileChange]) -> Report:
    """A finding at each file that the agent has changed since a required command last passed."""
    own = {change.path: state.written[change.path].digest for change in changes if change.path in state.written}
    findings = []
    for requirement, paths in _requirements(policy, own).items():
        findings += _findings(requirement, _unseen(requirement, state, paths, own))
    return Report(tuple(findings))


def owed_at(publishing: Command, effects: Effects, policy: Corpus, state: WatchState, paths: Collection[str]) -> Report:
    """What is owed for the files that a commit or push holds, which may depend on a run earlier in its line."""
    own = {path: state.written[path].digest for path in paths if path in state.written}
    for path, content in final_contents(effects.changes).items():
        if path in paths and path in publishing.written_before:
            own[path] = digest_of(content)
    guards = [command for command in effects.commands if command.position in publishing.guarded_by]
    findings = []
    for requirement, covered in _requirements(policy, own).items():
        if runs := [command for command in guards if _is_run(requirement.rule, command)]:
            unseen = covered & runs[-1].written_after & publishing.written_before
        else:
            unseen = _unseen(requirement, state, covered, own)
        findings += _findings(requirement, unseen)
    return Report(tuple(findings))


def _unseen(requirement: _Requirement, state: WatchState, paths: set[str], digests: Mapping[str, str]) -> set[str]:
    seen = state.passed_runs.get(requirement.name, {})
    return {path for path in paths if digests[path] not in seen.get(path, ())}


def _findings(requirement: _Requirement, paths: set[str]) -> list[Finding]:
    decision, rule = requirement
    trigger = f"changed since `{rule.value}` last passed"
    advice = (
        f"Run `{rule.value}` and see it pass. Run it by itself or before `&&`: "
        "a pipe, `;` or `||` after it hides its exit status."
    )
    return [Finding(decision, rule, path, "not run", trigger, advice=advice) for path in sorted(paths)]
