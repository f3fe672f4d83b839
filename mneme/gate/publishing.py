"""Judging a `git commit` or a `git push` by what it would contain."""

from collections.abc import Sequence
from dataclasses import replace

from mneme.gate import required_runs
from mneme.gate.blame import waits_for_the_end, with_findings
from mneme.gate.calls import Effects
from mneme.gate.marks import Mark, subtract
from mneme.gate.staging import Publication, Staging
from mneme.gate.watch import Watch
from mneme.model import FileChange, Finding, Report, final_contents
from mneme.workspace.comparison import Occasion, changes_between
from mneme.workspace.git import Repository
from mneme.workspace.tree import Tree


def judge_publications(watch: Watch, effects: Effects) -> Report:
    """The findings that the line's commits and pushes would take along. The watch must just have looked."""
    repository = watch.project.repository
    if repository is None:
        return Report()
    findings: list[Finding] = []
    for publication in Staging(watch.project.disk(), repository, effects).publications():
        findings += _findings_in(publication, watch, repository, effects)
        if publication.is_push:
            findings += _open_in_working_tree(publication, watch, repository, effects)
    return with_findings(Report(), list(dict.fromkeys(findings)))


def _open_in_working_tree(push: Publication, watch: Watch, repository: Repository, effects: Effects) -> list[Finding]:
    """A push hands the work over, so it also waits for the agent's own findings that are not committed yet."""
    written = final_contents(effects.changes)
    working_tree = Publication(
        push.command, watch.project.disk().with_pending(written), {*watch.state.changed, *written}
    )
    findings = _findings_in(working_tree, watch, repository, effects)
    return [finding for finding in findings if finding.path in written or watch.blame.is_in_own_work(finding)]


def _findings_in(publication: Publication, watch: Watch, repository: Repository, effects: Effects) -> list[Finding]:
    start = watch.baseline.snapshot
    committed_in_turn = repository.changed_between(start.head, watch.state.head)
    paths = {*publication.paths, *committed_in_turn, *start.carried}
    findings = _introduced(watch, publication.tree, paths, effects.changes)
    if findings:
        findings = subtract(findings, _persons_findings(watch, paths))

    written = final_contents(effects.changes)
    own = []
    for finding in findings:
        if finding.path in written or watch.blame.is_in_own_work(finding):
            own.append(finding)
        elif not waits_for_the_end(finding) and (publication.is_push or finding.path in publication.paths):
            own.append(finding)  # It is another's, or only in the index, but this command would publish it.

    changes = changes_between(watch.baseline.tree, watch.project.disk().with_pending(written), paths)
    owed = required_runs.owed_at(publication.command, effects, watch.policy, watch.state, changes)
    return own + [
        finding for finding in (*owed.violations, *owed.needs_approval) if not watch.blame.is_approved(finding)
    ]


def _introduced(watch: Watch, tree: Tree, paths: set[str], pending: Sequence[FileChange] = ()) -> list[Finding]:
    before = watch.baseline.published
    found = watch.judge(watch.comparison(before, tree, changes_between(before, tree, paths), Occasion.END, pending))
    # A waiver that was in the working tree when the turn began is a person's.
    open_weakenings = tuple(change for change in found.policy_changes if change in watch.state.weakenings)
    report = watch.blame.unexcused(replace(found, policy_changes=open_weakenings))
    return [*report.violations, *report.needs_approval]


def _persons_findings(watch: Watch, paths: set[str]) -> list[Finding]:
    """What was uncommitted when the turn began, less what another conversation has yet to mend."""
    claimed: list[Mark] = [mark for claim in watch.neighbours.live for mark in claim.findings]
    uncommitted = paths & watch.baseline.snapshot.stamps.keys()
    findings = _introduced(watch, watch.baseline.tree, uncommitted)
    return subtract([finding for finding in findings if not waits_for_the_end(finding)], claimed)
