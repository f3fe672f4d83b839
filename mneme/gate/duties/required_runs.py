"""Rules that require a command: noting how each run ended, and finding the changes that no run has passed on."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from mneme import limits
from mneme.check.checker import applies, is_exempt
from mneme.commands.wrappers import started_by
from mneme.decisions.corpus import Corpus
from mneme.gate.baseline.snapshot import ctime_of
from mneme.gate.baseline.work import digest_of
from mneme.gate.calls import Effects
from mneme.gate.state import RequiredRun, Untested, WatchState, Written
from mneme.model import Command, Decision, FileChange, Finding, Report, Rule, final_contents
from mneme.rules import kind_named
from mneme.rules.kind import Run, RunKind
from mneme.workspace.git.command import GitCommand
from mneme.workspace.tree import EmptyTree, Tree

_IN_THE_BACKGROUND = "it runs in the background, where nothing says how it ends"
_SET_ASIDE = "it runs while git has set your changes aside"
_HIDDEN_STATUS = "a pipe, `;` or `||` hides its exit status"
# These stand beside a check in many lines, and hardly ever fail.
_BYSTANDERS = ("cd", "pushd", "popd", "export", "set", "source", ".", "echo", "true", "exit", "tail", "head", "tee")

Versions = dict[str, list[str]]  # By path, the digests of some versions of a file.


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


def _run_of(rule: Rule, command: Command, tree: Tree) -> Run | None:
    kind = kind_named(rule.kind)
    return kind.run_of(rule, command, tree) if isinstance(kind, RunKind) else None


def _run_in_line(rule: Rule, command: Command, commands: Sequence[Command], disk: Tree) -> Run | None:
    run = _run_of(rule, command, disk)
    return Run((), _SET_ASIDE) if run and _is_set_aside(command, commands) else run


def _is_set_aside(run: Command, commands: Sequence[Command]) -> bool:
    """As in `git stash && pytest && git stash pop`, which shows how things were before."""
    steps = [(command.position, git) for command in commands if (git := GitCommand.parse(command.words))]
    stashes = [(position, git) for position, git in steps if git.verb == "stash"]
    is_stashed = any(
        position < run.position and git.operands[:1] in ((), ("push",), ("save",)) and not git.has("-k", "--keep-index")
        for position, git in stashes
    )
    returns = [position for position, git in stashes if git.operands[:1] in (("pop",), ("apply",))]
    return is_stashed and bool(returns) and min(returns) > run.position


def _below(folders: Sequence[str], paths: Collection[str]) -> set[str]:
    return {path for path in paths if any(not folder or path.startswith(folder + "/") for folder in folders)}


def checkers_among(effects: Effects, policy: Corpus) -> frozenset[int]:
    """The positions of the commands that some rule requires, whether or not they count, and of their wrappers."""
    rules = [rule for _, rule in policy.rules if isinstance(kind_named(rule.kind), RunKind)]
    runs = [command for command in effects.commands if any(_run_of(rule, command, EmptyTree("")) for rule in rules)]
    wrappers = {words for run in runs for words in run.started_by if started_by(words)}
    return frozenset(command.position for command in effects.commands if command in runs or command.words in wrappers)


def runs_among(effects: Effects, policy: Corpus, state: WatchState, disk: Tree) -> list[RequiredRun]:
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
            _is_alone(command, effects.commands),
            list(run.folders),
            run.flaw,
        )
        for requirement in _requirements(policy, paths)
        for command in effects.commands
        if (run := _run_in_line(requirement.rule, command, effects.commands, disk))
    ]


def _is_alone(run: Command, commands: Sequence[Command]) -> bool:
    for other in commands:
        is_the_same_run = other is run or other.words in run.started_by or run.words in other.started_by
        if other.decides_status and not is_the_same_run and other.words[0] not in _BYSTANDERS:
            return False
    return True


def in_the_background(runs: Sequence[RequiredRun]) -> list[RequiredRun]:
    return [replace(run, flaw=run.flaw or _IN_THE_BACKGROUND) for run in runs]


def has_passed(run: RequiredRun, call_succeeded: bool | None, has_committed: bool) -> bool:
    if run.flaw:
        return False
    if run.guards_a_commit and has_committed:
        return True
    if call_succeeded is None:  # The host does not say, so it is enough that the command ran.
        return run.is_certain or run.decides_status
    return call_succeeded and run.decides_status


def versions_on_disk(state: WatchState, disk: Tree, uncommitted: Collection[str]) -> Versions:
    """The agent's files as a run has just seen them.

    One that someone else has edited since still holds the agent's version. One that is stashed, or is on another
    branch, does not.
    """
    versions = {}
    for path, written in state.written.items():
        is_untouched = written.ctime == ctime_of(f"{disk.root}/{path}")
        versions[path] = [written.digest if is_untouched else digest_of(disk.read(path))]
        if path in uncommitted:
            versions[path].append(written.digest)
    return versions


def note_pass(run: RequiredRun, state: WatchState, seen: Versions, written_later: Collection[str]) -> None:
    """Note the agent's files as the command saw or left them. Earlier versions stay, for a stash that comes back."""
    passed = state.passed_runs.setdefault(run.rule, {})
    for path in _below(run.folders, seen).difference(written_later):
        digests = dict.fromkeys([*passed.get(path, ()), *seen[path]])
        passed[path] = list(digests)[-limits.PASSED_VERSIONS :]
    state.failed_runs.pop(run.rule, None)
    if "" in run.folders:
        state.told_of_runs.clear()


def note_failure(run: RequiredRun, state: WatchState, seen: Versions) -> None:
    """The call failed. If that was surely this run, an earlier pass on the same files no longer counts."""
    if run.flaw or not run.decides_status:
        return
    state.failed_runs[run.rule] = run.is_alone
    passed = state.passed_runs.get(run.rule, {})
    for path in _below(run.folders, passed.keys() & seen.keys()) if run.is_alone else ():
        passed[path] = [digest for digest in passed[path] if digest not in seen[path]]


def not_counted(runs: Sequence[RequiredRun], policy: Corpus, state: WatchState, knows_status: bool) -> list[str]:
    """For each run that has left its rule owed through the way it was written: why, and the cure. Each is said once."""
    digests = {path: [written.digest] for path, written in state.written.items()}
    sentences = []
    for requirement, paths in _requirements(policy, digests).items() if runs else ():
        unseen = _unseen(requirement, state, paths, digests)
        reasons = [_why_not(run, unseen, knows_status) for run in runs if run.rule == requirement.name]
        if unseen and reasons and all(reasons):
            sentences.append(_with_cure(requirement, reasons[-1]))
    untold = [sentence for sentence in sentences if sentence not in state.told_of_runs]
    state.told_of_runs.update(untold)
    return untold


def _why_not(run: RequiredRun, unseen: set[str], knows_status: bool) -> str:
    if run.flaw:
        return run.flaw
    if knows_status and not run.decides_status:
        return _HIDDEN_STATUS
    if not _below(run.folders, unseen) and "" not in run.folders:
        return f"it covers only {', '.join(folder + '/' for folder in run.folders)}"
    return ""


def _with_cure(requirement: _Requirement, reason: str) -> str:
    command = requirement.rule.value
    cure = f"When you are done, run `{command}` as it is, from the project's root."
    if reason == _HIDDEN_STATUS:
        cure = "Run it by itself or before `&&`, or begin the line with `set -o pipefail;` if you pipe it."
    elif reason == _IN_THE_BACKGROUND:
        cure = "Run it in the foreground."
    return (
        f"mneme: this run does not count as the `{command}` that {requirement.decision.id} requires: {reason}. {cure}"
    )


def owed(policy: Corpus, state: WatchState, changes: Sequence[FileChange]) -> Report:
    """A finding at each file that the agent has changed since a required command last passed."""
    own = _own_versions(state, changes)
    findings = []
    for requirement, paths in _requirements(policy, own).items():
        if not requirement.rule.before:
            findings += _findings(requirement, state, _unseen(requirement, state, paths, own))
    return Report(tuple(findings))


def _own_versions(state: WatchState, changes: Sequence[FileChange]) -> Versions:
    """A pass on the agent's version will do, and so will one on the version at hand."""
    own = (change for change in changes if change.path in state.written)
    return {change.path: [state.written[change.path].digest, digest_of(change.after)] for change in own}


def owed_at(
    publishing: Command, effects: Effects, policy: Corpus, state: WatchState, changes: Sequence[FileChange], disk: Tree
) -> Report:
    """What is owed for the files that a commit or push holds, which may depend on a run earlier in its line."""
    own, paths = _own_versions(state, changes), {change.path for change in changes}
    for path, content in final_contents(effects.changes).items():
        if path in paths and path in publishing.written_before:
            own[path] = [digest_of(content)]
    findings = []
    for requirement, covered in _requirements(policy, own).items():
        if requirement.rule.before:
            continue
        unseen = _unseen(requirement, state, covered, own)
        flaw = ""
        for command in effects.commands:
            is_earlier = command.position < publishing.position
            run = _run_in_line(requirement.rule, command, effects.commands, disk) if is_earlier else None
            if run and command.position in publishing.guarded_by:
                unseen -= _below(run.folders, covered) - (command.written_after & publishing.written_before)
                flaw = run.flaw
        findings += _findings(requirement, state, unseen, flaw)
    return Report(tuple(findings))


def unfinished(policy: Corpus, state: WatchState) -> dict[str, Untested]:
    """The agent's files that some run is still owed for, as the next conversation is to take them over."""
    own = {path: [written.digest] for path, written in state.written.items()}
    requirements = _requirements(policy, own) if own else {}
    unseen = {path for each, paths in requirements.items() for path in _unseen(each, state, paths, own)}
    return {path: Untested(own[path][0], _passed_on(path, own[path][0], state)) for path in sorted(unseen)}


def _passed_on(path: str, digest: str, state: WatchState) -> list[str]:
    return [rule for rule, passed in state.passed_runs.items() if digest in passed.get(path, ())]


def take_over(files: Mapping[str, Untested], state: WatchState, disk: Tree, uncommitted: Collection[str]) -> None:
    """What an earlier conversation left untested is still owed a run, while it lies there as it was left."""
    for path, (digest, passed_rules) in files.items():
        if path in uncommitted and digest_of(disk.read(path)) == digest:
            state.written[path] = Written(ctime_of(f"{disk.root}/{path}"), digest)
            for rule in passed_rules:
                state.passed_runs.setdefault(rule, {})[path] = [digest]


def is_untried(subject: object, state: WatchState) -> bool:
    """Whether it is a finding that the agent need only run its command for, since no run of that has failed."""
    if not isinstance(subject, Finding) or not isinstance(kind_named(subject.rule.kind), RunKind):
        return False
    return _Requirement(subject.decision, subject.rule).name not in state.failed_runs


def _unseen(requirement: _Requirement, state: WatchState, paths: set[str], versions: Versions) -> set[str]:
    seen = state.passed_runs.get(requirement.name, {})
    return {path for path in paths if set(versions[path]).isdisjoint(seen.get(path, ()))}


def _findings(requirement: _Requirement, state: WatchState, paths: set[str], flaw: str = "") -> list[Finding]:
    """`flaw` is why a run earlier in the same line will not count."""
    decision, rule = requirement
    trigger = f"changed since `{rule.value}` last passed"
    advice = (
        f"Run `{rule.value}` as it is, from the project's root, and see it pass. Run it by itself or before `&&`: "
        "a pipe, `;` or `||` after it hides its exit status."
    )
    if flaw:
        advice = f"The run in this line does not count: {flaw}. {advice}"
    elif requirement.name in state.failed_runs:
        failed = "its last run" if state.failed_runs[requirement.name] else "the last line that ran it"
        trigger = f"`{rule.value}` has not passed on it: {failed} failed"
        advice = f"Mend what fails, and run `{rule.value}` again."
    return [Finding(decision, rule, path, "not run", trigger, advice=advice) for path in sorted(paths)]
