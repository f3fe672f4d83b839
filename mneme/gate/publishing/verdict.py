"""Judging a commit or a push by what it would contain.

It is judged afresh, and not by the open findings, since the index may hold what no look has seen.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse

from mneme.gate import required_runs
from mneme.gate.blame import waits_for_the_end, with_findings
from mneme.gate.calls import Effects
from mneme.gate.marks import subtract
from mneme.gate.publishing.staging import Publication, Staging
from mneme.gate.refspecs import pushed_by
from mneme.gate.watch import Watch
from mneme.model import FileChange, Finding, Report
from mneme.workspace.comparison import Occasion, changes_between
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.repository import Repository
from mneme.workspace.tree import Tree


def judge_publications(watch: Watch, effects: Effects) -> Report:
    """The findings that the line's commits and pushes would take along. The watch must just have looked."""
    repository = watch.project.repository
    if repository is None:
        return Report()
    findings: list[Finding] = []
    stashed = {mark.path for mark in watch.state.stashed}
    for publication in Staging(watch.project.disk(), repository, effects, stashed).publications():
        if publication.verb == "commit":
            findings += _findings_in(publication, watch, repository, effects)
        elif publication.verb == "push":
            findings += _findings_pushed(publication, watch, repository, effects)
        else:  # A merge or a rebase goes on, so the work is not at its end.
            findings += filterfalse(waits_for_the_end, _findings_in(publication, watch, repository, effects))
    return with_findings(Report(), list(dict.fromkeys(findings)))


def _findings_pushed(push: Publication, watch: Watch, repository: Repository, effects: Effects) -> list[Finding]:
    pushed = pushed_by(push.command, repository)
    findings = []
    if pushed.has_head:
        findings += _findings_in(push, watch, repository, effects)
        findings += _open_in_working_tree(push, watch, repository, effects)
    for tip in pushed.other_tips:
        # The rest of another branch may be older than the conversation, and so not its work.
        introduced = _introduced(watch, GitTree.of_commit(watch.root, repository, tip), watch.state.flagged)
        findings += filterfalse(waits_for_the_end, introduced)
    return findings


def _open_in_working_tree(push: Publication, watch: Watch, repository: Repository, effects: Effects) -> list[Finding]:
    """A push hands the work over, so it also waits for the agent's own findings that are not committed yet."""
    tree = watch.project.disk().with_pending(push.working_files)
    working_tree = push._replace(tree=tree, paths={*watch.state.changed, *push.working_files})
    return [
        finding for finding in _findings_in(working_tree, watch, repository, effects) if _is_own(finding, push, watch)
    ]


def _is_own(finding: Finding, publication: Publication, watch: Watch) -> bool:
    return finding.path in publication.command.written_before or watch.blame.is_in_own_work(finding)


def _findings_in(publication: Publication, watch: Watch, repository: Repository, effects: Effects) -> list[Finding]:
    start = watch.baseline.snapshot
    committed_in_turn = repository.changed_between(start.head, watch.state.head)
    paths = {*publication.paths, *committed_in_turn, *start.carried} - publication.from_git
    amended = _last_commits_changes(watch, repository) if publication.amends else []
    introduced = _introduced(watch, publication.tree, paths, effects.changes, amended)
    if introduced:
        introduced = subtract(introduced, _persons_findings(watch, paths))
        introduced = subtract(introduced, subtract(watch.state.mended_excuses, watch.state.open))

    def is_taken_along(finding: Finding) -> bool:
        """It is another's, or only in the index, but this command would publish it."""
        return not waits_for_the_end(finding) and (publication.verb == "push" or finding.path in publication.paths)

    findings = [finding for finding in introduced if _is_own(finding, publication, watch) or is_taken_along(finding)]
    working_tree = watch.project.disk().with_pending(publication.working_files)
    changes = changes_between(watch.baseline.tree, working_tree, paths)
    owed = required_runs.owed_at(publication.command, effects, watch.policy, watch.state, changes)
    return findings + [f for f in owed.findings if not watch.blame.is_approved(f)]


def _last_commits_changes(watch: Watch, repository: Repository) -> list[FileChange]:
    parent = GitTree.of_commit(watch.root, repository, repository.commit_id("HEAD^"))
    head = GitTree.of_head(watch.root, repository)
    return changes_between(parent, head, head.paths_differing_from(parent))


def _introduced(
    watch: Watch, tree: Tree, paths: set[str], pending: Sequence[FileChange] = (), amended: Sequence[FileChange] = ()
) -> list[Finding]:
    """`amended` are the changes of the commit that this one replaces, and so holds too."""
    before = watch.baseline.head_before_findings
    comparison = watch.comparison(before, tree, changes_between(before, tree, paths), Occasion.END, pending)
    found = watch.judge(replace(comparison, earlier_on_branch=lambda: [*comparison.earlier_on_branch(), *amended]))
    # A waiver that was in the working tree when the turn began is a person's.
    open_weakenings = tuple(change for change in found.policy_changes if change in watch.state.weakenings)
    report = watch.blame.unexcused(replace(found, policy_changes=open_weakenings))
    return list(report.findings)


def _persons_findings(watch: Watch, paths: set[str]) -> list[Finding]:
    """What was uncommitted when the turn began, less what another conversation has yet to mend."""
    claimed = [mark for claim in watch.neighbours.live for mark in claim.findings]
    uncommitted = paths & watch.baseline.snapshot.stamps.keys()
    findings = _introduced(watch, watch.baseline.tree, uncommitted)
    return subtract([finding for finding in findings if not waits_for_the_end(finding)], claimed)
