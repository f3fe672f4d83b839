"""Judging a prediction, before anything has run."""

import os
from dataclasses import replace
from typing import NamedTuple

from mneme.check.checker import COMMAND_PATH, check_commands
from mneme.decisions.corpus import Corpus
from mneme.gate.project import Project
from mneme.model import Command, FileChange, Report, Unevaluated
from mneme.predict.prediction import Prediction
from mneme.predict.shell import predict_command
from mneme.workspace.root import is_within, relative_to, seen_from


class Share(NamedTuple):
    """The part of a prediction that falls within one project, with paths from its root."""

    changes: list[FileChange]
    gaps: list[Unevaluated]
    commands: list[Command]


def share_of(prediction: Prediction, root: str, is_home: bool) -> Share:
    """`is_home` says that the call starts in this project, which then answers for whatever has no place."""
    changes = []
    for change in prediction.changes:
        if is_within(root, change.path):
            changes.append(seen_from(root, change))
        elif origin := change.moved_from and relative_to(root, change.moved_from):
            changes.append(FileChange(origin, change.before, None))
    gaps = []
    for gap in prediction.unevaluated:
        if inside := gap.path and relative_to(root, gap.path):
            gaps.append(gap._replace(path=inside))
        elif is_home and (gap.fault or not gap.path):
            gaps.append(gap)
    commands = []
    for command in prediction.commands:
        cwd = None if command.cwd is None else relative_to(root, os.path.realpath(command.cwd))
        if cwd is not None or (is_home and command.cwd is None):
            commands.append(command._replace(cwd=cwd))
    return Share(changes, gaps, commands)


def judge(project: Project, corpus: Corpus, share: Share) -> Report:
    committed = project.committed_at()
    # Branches of a condition give one path several versions, and each is judged.
    report = Report.joined([project.check(corpus, share.changes, committed), check_commands(corpus, share.commands)])
    ignored = _ignored(project, report)
    unknown = {gap.path for gap in share.gaps}
    gaps = [*share.gaps, *(gap for gap in report.unevaluated if gap.fault or gap.path not in unknown)]
    weakened = [change for change in report.policy_changes if change.kind != "waiver" or change.path not in ignored]
    return replace(
        report,
        violations=tuple(dict.fromkeys(finding for finding in report.violations if finding.path not in ignored)),
        checked=tuple(dict.fromkeys(path for path in report.checked if path not in unknown | ignored)),
        unevaluated=tuple(dict.fromkeys(gaps)),
        policy_changes=tuple(dict.fromkeys([*weakened, *project.weakening_by(share.changes, corpus)])),
    )


def judge_command(project: Project, corpus: Corpus, command: str, cwd: str) -> Report:
    prediction = predict_command(command, cwd, os.path.expanduser("~"))
    return judge(project, corpus, share_of(prediction, project.root, is_home=True))


def _ignored(project: Project, report: Report) -> set[str]:
    """What git ignores never reaches CI, so the gate leaves it alone too."""
    paths = {f.path for f in report.violations if f.path != COMMAND_PATH} | {c.path for c in report.policy_changes}
    inside_git = {path for path in paths if path.startswith(".git/")}
    repository = project.repository if paths else None
    return inside_git | (repository.ignored(paths - inside_git) if repository else set())
