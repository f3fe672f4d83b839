"""What stands in the way in a checkout: what agents have been stopped for, and what git shows that they would be."""

from collections.abc import Iterator

from mneme.check.branch import judge_commits
from mneme.check.guarding.target import with_rules_of
from mneme.check.moved.moves import Moves
from mneme.commands.git.checkout import HEADS, Checkout
from mneme.gate.approval import obstacles
from mneme.gate.approval.approvals import Approvals, Request
from mneme.gate.approval.obstacles import Obstacle
from mneme.gate.project import Project
from mneme.gate.publishing.remotes import Remotes
from mneme.workspace.git import revisions
from mneme.workspace.git.commits import History


def requests_in(project: Project, approvals: Approvals) -> list[Request]:
    requests = approvals.waiting()
    listed = {seal for request in requests for seal in request.seals}
    for obstacle in _shown_by_git(project):
        if obstacle.seal not in listed and not approvals.has(obstacle.seal):
            listed.add(obstacle.seal)
            requests.append(Request.of(project.root, [obstacle], obstacles.report_of([obstacle])))
    return requests


def _shown_by_git(project: Project) -> Iterator[Obstacle]:
    """In a commit of the whole working tree, and in a push of the current branch."""
    repository, policy, disk = project.repository, project.corpus, project.disk()
    if repository is None:
        return
    history = History(project.root, repository)
    head = history.commit(repository.commit_id("HEAD"))
    uncommitted = revisions.working_tree_against(disk, repository, head.id)
    report = judge_commits(policy, uncommitted, None, disk)
    yield from obstacles.in_tree(obstacles.to_publish(report), uncommitted.after, policy)

    remotes, checkout = Remotes(repository), Checkout.of(repository)
    remote = checkout.setting(f"branch.{checkout.branch}.remote") or "origin"
    known = remotes.known_for(remote, HEADS + checkout.branch)
    span = history.range(head, known) if known else None
    if span and span.commits:
        unpushed = head.against(span.bases)
        report = judge_commits(
            with_rules_of(policy, unpushed.before, Moves.of(unpushed)), unpushed, span, disk, unpushed.before
        )
        yield from obstacles.in_tree(obstacles.to_publish(report), head.tree, policy.as_in(head.tree))
