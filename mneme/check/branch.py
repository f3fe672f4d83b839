"""Judging commits that are to be published: a branch in CI, and an agent's commit or push."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mneme import limits
from mneme.check.guarding import weakening
from mneme.check.judge import judge
from mneme.check.messages import check_commits
from mneme.check.moved.moves import Moves
from mneme.check.owed import with_new_waivers
from mneme.check.trailers import with_trailers
from mneme.decisions.corpus import Corpus, may_hold_policy
from mneme.model import Finding, PolicyChange, Report, final_contents
from mneme.rules import kind_named
from mneme.workspace.comparison import Comparison
from mneme.workspace.git.commits import Commit, PlannedCommit, Range
from mneme.workspace.tree import Tree

Judge = Callable[[Comparison], Report]


def judge_commits(
    policy: Corpus,
    whole: Comparison,
    span: Range | None,
    policy_tree: Tree,
    target: Tree | None = None,
    owed: Sequence[Finding] = (),
) -> Report:
    """What some commits introduce together, and take from the policy. `whole` leads from before them to after them.

    With no `span`, the change is not committed yet. `owed` are findings that only a conversation knows of.
    """

    def judged(comparison: Comparison) -> Report:
        return judge(policy, comparison, policy_tree=policy_tree, target=target)

    still_owed = with_new_waivers(owed, whole.before, whole.after)
    report = Report.joined([Report(policy_changes=_losses(policy, whole)), judged(whole), still_owed])
    if span is None:
        return report
    # After one commit has made a folder a project of its own, the later ones would not be judged by these rules.
    founds_a_project = any(change.kind == "root" for change in report.policy_changes)
    if 1 < len(span.commits) <= limits.REPLAYED_COMMITS and not founds_a_project:
        report = _without_what_only_moved(report, judged, span.commits)
    made = [commit for commit in span.commits if commit.id]  # A planned one's message is judged with its call.
    report = Report.joined([report, check_commits(policy, made)])
    return with_trailers(report, policy, span.commits)


def _losses(policy: Corpus, comparison: Comparison) -> tuple[PolicyChange, ...]:
    """What the other side of a merge had already given up is no loss of this change's."""
    paths = final_contents(comparison.changes)
    if not any(may_hold_policy(path) or path == policy.memory_file or path in policy.quoted_files for path in paths):
        return ()

    def losses_in(moves: Moves) -> list[PolicyChange]:
        return list(weakening.losses_between(policy.as_in(moves.before), policy.as_in(moves.after), moves))

    losses = losses_in(Moves.of(comparison))
    brought = {loss for side in comparison.inherited if losses for loss in losses_in(Moves(side.base, side))}
    return tuple(loss for loss in losses if loss not in brought)


def _without_what_only_moved(report: Report, judge: Judge, commits: Sequence[Commit]) -> Report:
    """A finding that no single commit introduced is old, so code can move in one and be rewritten in the next."""
    steps = _Steps(judge, commits)
    findings = [finding for finding in report.findings if not can_move(finding) or steps.introduced(finding)]
    return replace(report, findings=tuple(findings), old_debt=report.old_debt + len(report.findings) - len(findings))


def can_move(finding: Finding) -> bool:
    """Whether a finding is about a piece of code, and not about a file or a change as a whole."""
    is_in_code = finding.line is not None and finding.path != finding.decision.path
    return is_in_code and not kind_named(finding.rule.kind).waits_for_the_end


class _Steps:
    """Each commit against its parents. One is judged only when it is asked about, and then once."""

    def __init__(self, judge: Judge, commits: Sequence[Commit]) -> None:
        # A merge that is only planned stands for one with no conflict, which adds nothing of its own.
        self._commits = [
            commit for commit in commits if not isinstance(commit, PlannedCommit) or not commit.parents[1:]
        ]
        self._judge = judge
        self._reports: dict[Commit, Report] = {}

    def introduced(self, finding: Finding) -> bool:
        """Whether some commit broke this rule in a file from which the finding may have come."""
        likeliest_first = sorted(self._origins(finding), key=lambda step: finding.path not in step[0].changed_paths)
        return any(self._breaks(commit, finding, paths) for commit, paths in likeliest_first)

    def _origins(self, finding: Finding) -> Iterator[tuple[Commit, frozenset[str]]]:
        """Going back in time, code may have come from any file that was changed together with its own."""
        paths = frozenset([finding.path, *finding.chain])
        for commit in self._commits:
            yield commit, paths
            if not paths.isdisjoint(commit.changed_paths):
                paths |= commit.changed_paths

    def _breaks(self, commit: Commit, finding: Finding, paths: frozenset[str]) -> bool:
        if commit not in self._reports:
            self._reports[commit] = self._judge(commit.against(commit.parents))
        report = self._reports[commit]
        found = [*report.findings, *(waived.finding for waived in report.waived)]
        if any(other.rule == finding.rule and (other.path in paths or other.chain) for other in found):
            return True
        # What could not be read may have hidden it.
        return any(gap.path in paths and not gap.harmless for gap in report.unevaluated)
