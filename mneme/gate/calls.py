"""Judging a predicted call, before anything has run."""

from dataclasses import replace
from typing import NamedTuple

from mneme.check.calls import check_call_messages, check_reads, check_tool
from mneme.check.guarding import weakening
from mneme.check.judge import judge
from mneme.check.quoting import withheld
from mneme.decisions.corpus import Corpus
from mneme.gate.project import Project
from mneme.model import Command, FileChange, Read, Report, ToolUse, Unevaluated, final_contents
from mneme.predict.prediction import Prediction
from mneme.predict.shell import predict_command
from mneme.rules import kind_named
from mneme.workspace.comparison import Comparison, Occasion, changes_below
from mneme.workspace.platforms import native
from mneme.workspace.root import git_top, relative_to


class Effects(NamedTuple):
    """The part of a prediction that falls within one project, with paths from its root."""

    changes: list[FileChange]
    gaps: list[Unevaluated]
    commands: list[Command]
    hand_written: frozenset[str] = frozenset()
    reads: tuple[Read, ...] = ()  # These keep their absolute paths, since a rule may name files in the home folder.
    tool: ToolUse | None = None

    @property
    def paths(self) -> list[str]:
        return list(final_contents(self.changes))


def effects_in(project: Project, prediction: Prediction, starts_here: bool) -> Effects:
    """The project in which a call starts also answers for the steps that have no known place."""
    root = project.root
    gaps = []
    for gap in prediction.unevaluated:
        if inside := gap.path and relative_to(root, gap.path):
            gaps.append(gap._replace(path=inside))
        elif starts_here and (gap.fault or not gap.path):
            gaps.append(gap)
    commands = []
    for command in prediction.commands:
        cwd = _folder_of(command, project)
        if cwd is not None or (starts_here and command.cwd is None):
            before, after = _inside(root, command.written_before), _inside(root, command.written_after)
            commands.append(command._replace(cwd=cwd, written_before=before, written_after=after))
    changes, hand_written = changes_below(root, prediction.changes), _inside(root, prediction.hand_written)
    return Effects(changes, gaps, commands, hand_written, prediction.reads, prediction.tool if starts_here else None)


def _folder_of(command: Command, project: Project) -> str | None:
    """A command's folder from the root. Git acts on a project from anywhere in its repository."""
    if command.cwd is None:
        return None
    folder = native.realpath(command.cwd)
    inside = relative_to(project.root, folder)
    if inside is not None or command.words[0] != "git":
        return inside
    repository = project.repository
    return native.relpath(folder, project.root) if repository and git_top(folder) == repository.top else None


def _inside(root: str, paths: frozenset[str]) -> frozenset[str]:
    return frozenset(filter(None, (relative_to(root, path) for path in paths)))


def judge_call(project: Project, policy: Corpus, effects: Effects, occasion: Occasion = Occasion.CALL) -> Report:
    """What the effects would introduce on top of the disk, and what they would take from the policy."""
    comparison = Comparison.of_changes(
        project.disk(),
        effects.changes,
        occasion,
        committed=project.head(),
        inherited=project.other_sides(),
        hand_written=effects.hand_written,
        earlier_on_branch=project.branch_changes,
    )
    report = Report.joined(
        [
            judge(policy, comparison, effects.commands, policy_tree=comparison.before),
            check_reads(policy, effects.reads),
            check_tool(policy, effects.tool) if effects.tool else Report(),
            check_call_messages(policy, effects.commands, effects.tool, project.repository),
        ]
    )
    unknown = {gap.path for gap in effects.gaps}
    further_gaps = [gap for gap in report.unevaluated if gap.fault or gap.path not in unknown]
    return replace(
        report,
        checked=tuple(path for path in report.checked if path not in unknown),
        unevaluated=tuple(dict.fromkeys([*effects.gaps, *further_gaps])),
        policy_changes=(*report.policy_changes, *weakening.by_policy_files(policy, comparison)),
    )


def judge_command(project: Project, policy: Corpus, command: str, cwd: str) -> Report:
    prediction = predict_command(command, cwd, native.expanduser("~"))
    effects = effects_in(project, prediction, starts_here=True)
    publishes = any(command.words[:2] in (("git", "commit"), ("git", "push")) for command in effects.commands)
    if publishes and any(kind_named(rule.kind).waits_for_the_end for _, rule in policy.rules):
        effects.gaps.append(Unevaluated(None, "what a commit or push still owes is known only within a conversation"))
    return withheld(judge_call(project, policy, effects), prediction, project.disk())
