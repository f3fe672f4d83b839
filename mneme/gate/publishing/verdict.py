"""Judging a commit or a push from git alone, by the function that CI uses."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from mneme import limits
from mneme.check.branch import judge_commits
from mneme.check.guarding.target import with_rules_of
from mneme.check.judge import judge
from mneme.check.messages import check_branch_name, check_commits, may_be_completed, parts_judged
from mneme.check.moved.moves import Moves
from mneme.check.quoting import unquoted
from mneme.commands.git.checkout import HEADS
from mneme.commands.messages import SIGN_OFF
from mneme.decisions.corpus import Corpus
from mneme.gate.approval import obstacles
from mneme.gate.approval.obstacles import Obstacle
from mneme.gate.baseline.work import digest_of
from mneme.gate.calls import Effects
from mneme.gate.duties import required_runs
from mneme.gate.publishing.rehearsal import Committing, Pushing, Rehearsal
from mneme.gate.publishing.remotes import Remotes
from mneme.gate.storage.journal import digest
from mneme.gate.watch import Watch
from mneme.model import UNKNOWN, Finding, Part, PolicyChange, Report
from mneme.model.report import COMMIT_PATH
from mneme.rules import kind_named
from mneme.rules.kind import PathKind, ProjectKind, RunKind, TextKind
from mneme.workspace.comparison import Comparison, changes_between
from mneme.workspace.git.commits import Commit, History, Range
from mneme.workspace.tree import Tree


class Verdict(NamedTuple):
    """On all the commits and pushes of one line."""

    obstacles: list[Obstacle]
    whole: Report  # With the notes, the gaps, and what is approved.
    is_known: bool = True  # False if a push would take along what is known only once the line has run.


def judge_publications(watch: Watch, effects: Effects) -> Verdict:
    """The watch must have caught up, since it says which findings are the agent's own."""
    repository = watch.project.repository
    if repository is None:
        return Verdict([], Report())
    history = History(watch.root, repository)
    rehearsal = Rehearsal(watch.project.disk(), history, effects, required_runs.checkers_among(effects, watch.policy))
    verdicts, pushed = [], set()
    for publication in rehearsal.publications():
        if isinstance(publication, Committing):
            verdicts.append(_Judging(watch, effects, publication).commit())
        elif (publication.tip, publication.destination) not in pushed:
            pushed.add((publication.tip, publication.destination))
            verdict = _Judging(watch, effects, publication).push()
            if publication.is_a_guess:  # It may not be the one, so the agent is only asked to name that.
                verdict = Verdict([], Report(), verdict.is_known and not verdict.obstacles)
            verdicts.append(verdict)
    return Verdict(
        list(dict.fromkeys(obstacle for verdict in verdicts for obstacle in verdict.obstacles)),
        Report.joined(verdict.whole for verdict in verdicts),
        all(verdict.is_known for verdict in verdicts) or not _judges_files(watch.policy),
    )


def _judges_files(policy: Corpus) -> bool:
    return any(isinstance(kind_named(rule.kind), TextKind | PathKind | ProjectKind) for _, rule in policy.rules)


class _Judging:
    def __init__(self, watch: Watch, effects: Effects, publication: Committing | Pushing) -> None:
        self._watch, self._effects, self._publication = watch, effects, publication

    def commit(self) -> Verdict:
        """A commit is compared with its parents, as `mneme check --staged` does."""
        assert isinstance(self._publication, Committing)
        commit = self._publication.commit
        amended = self._publication.amended  # What it already held is for the push to judge.
        comparison = commit.against([commit.first_parent, *commit.parents[1:], *filter(None, [amended])])
        comparison = replace(comparison, inherited=(*comparison.inherited, *self._watch.project.other_sides()))
        span = Range(commit, [commit], list(commit.parents))
        report = self._judged(self._watch.policy, comparison, span)
        if self._publication.continues:
            findings = [finding for finding in report.findings if not kind_named(finding.rule.kind).waits_for_the_end]
            report = replace(report, findings=tuple(findings))
        found = self._obstacles(report, self._watch.policy, comparison)
        others = [each for each in found if not _is_trailer(each.subject)]
        return Verdict([*others, *self._trailers(report, commit)], report)

    def _trailers(self, report: Report, commit: Commit) -> list[Obstacle]:
        """A trailer is approved for this one change, however often it is tried or reworded.

        That settles what it waives, in the turn and at the push.
        """
        trailers = [change for change in report.policy_changes if _is_trailer(change)]
        if not trailers:
            return []
        comparison = commit.against([commit.first_parent])
        waived = [each.finding for each in report.waived if each.finding.line is None]
        settled = obstacles.in_tree(
            Report(tuple(waived), policy_changes=tuple(trailers)), comparison.after, self._watch.policy
        )
        change = [(each.path, digest_of(each.before), digest_of(each.after)) for each in comparison.changes]
        implied = tuple(each.seal for each in settled)
        return [Obstacle(trailer, digest(trailer.message, change), implies=implied) for trailer in trailers]

    def push(self) -> Verdict:
        """A push is compared with what the remote is known to hold, as `mneme check --base` does."""
        assert isinstance(self._publication, Pushing)
        watch, push = self._watch, self._publication
        history = push.tip.history
        remotes = Remotes(history.repository)
        known = remotes.known_for(push.remote, push.destination) or watch.state.first_tips or []
        span = history.range(push.tip, known)
        is_new_branch = push.destination.startswith(HEADS) and not remotes.has(push.remote, push.destination)
        name = push.destination.removeprefix(HEADS)
        named = check_branch_name(watch.policy, name) if is_new_branch and UNKNOWN not in name else Report()
        if not span.commits:
            return Verdict(self._obstacles(named, watch.policy, push.tip.against([push.tip])), named, push.is_known)

        comparison = push.tip.against(span.bases)
        own_policy = with_rules_of(watch.policy, push.tip.tree, Moves(push.tip.tree, watch.project.disk()))
        default = remotes.default_of(push.remote)
        target = history.commit(default).tree if default else comparison.before
        policy = with_rules_of(own_policy, target, Moves.of(comparison))
        report = self._judged(policy, comparison, span, target)
        findings = [f for f in report.findings if not self._is_under_a_rule_given_up(f, own_policy, comparison)]
        planned = [commit for commit in span.commits if not commit.id and commit.message]
        report = replace(report, findings=(*findings, *named.findings, *self._in_reused_messages(policy, planned)))
        is_known = push.is_known and not _hide_a_message(policy, planned)
        return Verdict(self._obstacles(report, policy, comparison), report, is_known)

    def _in_reused_messages(self, policy: Corpus, planned: Sequence[Commit]) -> tuple[Finding, ...]:
        """A cherry-pick or an amendment takes over a message that the line does not spell out."""
        spelt_out = {message.text for command in self._effects.commands for message in command.messages}
        return check_commits(policy, [commit for commit in planned if commit.message not in spelt_out]).findings

    def _is_under_a_rule_given_up(self, finding: Finding, own_policy: Corpus, comparison: Comparison) -> bool:
        """The target's rule holds against the branch, unless a person has approved its loss."""
        if any(rule == finding.rule for _, rule in own_policy.rules):
            return False
        loss = PolicyChange("removed", finding.decision.path, "", finding.decision.id)
        return self._watch.approvals.has(obstacles.seal_of(loss, comparison.after, own_policy))

    def _judged(self, policy: Corpus, comparison: Comparison, span: Range, target: Tree | None = None) -> Report:
        watch = self._watch
        owed = required_runs.owed_at(
            self._publication.command, self._effects, policy, watch.state, comparison.changes, watch.project.disk()
        )
        return obstacles.to_publish(
            judge_commits(policy, comparison, span, watch.project.disk(), target, owed.findings)
        )

    def _obstacles(self, report: Report, policy: Corpus, comparison: Comparison) -> list[Obstacle]:
        published_policy = policy.as_in(comparison.after) if report.policy_changes else policy
        found = self._watch.unapproved(report, comparison.after, published_policy)
        findings = obstacles.report_of(found).findings
        own = self._own_among(findings, policy, comparison) if findings else set()
        marked = [each._replace(is_own=each.subject in own) for each in found]
        # `git add --force` can bring a file into the commit that git still ignores now.
        ignored = self._watch.project.disk().ignored([finding.path for finding in findings if finding.line])
        marked = [_unquoted_in(ignored, each) for each in marked]
        # A person's own rules are for their agent, and not for their colleagues.
        return [each for each in marked if each.is_own or not _is_personal(each.subject)]

    def _own_among(self, findings: Iterable[Finding], policy: Corpus, comparison: Comparison) -> set[Finding]:
        """The findings that the published tree would not have without the agent's work."""
        watch, tree = self._watch, comparison.after
        work = watch.baseline.work
        originals = work.originals_of({change.path: change.after for change in comparison.changes})
        # What a person had not committed may have been moved out of a file that the commits leave as it was.
        published, on_disk = tree.read_many(work.originals), watch.project.disk().read_many(work.originals)
        published_as_it_is = [path for path in work.originals if published.get(path) == on_disk.get(path)]
        originals = work.read({path: work.originals[path] for path in published_as_it_is}) | originals
        for change in self._effects.changes:
            if change.path in self._publication.command.written_before:
                originals.setdefault(change.path, None if change.moved_from else change.before)
        before = tree.with_pending(originals)
        changes = changes_between(before, tree, originals)
        report = judge(policy, replace(comparison, before=before, changes=changes), policy_tree=watch.project.disk())
        introduced = {*report.findings, *(waived.finding for waived in report.waived)}
        places = {(finding.rule, finding.path) for finding in introduced}
        own_commits = tuple(commit[: limits.COMMIT_ID_CHARS] for commit in work.commits)
        own_paths = {change.path for change in changes}

        def is_own(finding: Finding) -> bool:
            if finding.path == COMMIT_PATH:
                return finding.snippet.startswith(own_commits)
            kind = kind_named(finding.rule.kind)
            if isinstance(kind, RunKind):
                return finding.path in own_paths
            # One about a whole file is worded for all that was done to it, by the agent and by others.
            return finding in introduced or (kind.waits_for_the_end and (finding.rule, finding.path) in places)

        return set(filter(is_own, findings))


def _hide_a_message(policy: Corpus, planned: Sequence[Commit]) -> bool:
    is_unknown = any(UNKNOWN in commit.message.replace(SIGN_OFF, "") for commit in planned)
    if is_unknown and Part.COMMIT in parts_judged(policy):
        return True
    lacking = check_commits(policy, planned).findings
    return any(may_be_completed(finding, planned[0].history.repository) for finding in lacking)


def _unquoted_in(paths: set[str], obstacle: Obstacle) -> Obstacle:
    if isinstance(obstacle.subject, Finding) and obstacle.subject.path in paths:
        return obstacle._replace(subject=unquoted(obstacle.subject))
    return obstacle


def _is_trailer(subject: Finding | PolicyChange) -> bool:
    return isinstance(subject, PolicyChange) and subject.kind == "trailer"


def _is_personal(subject: Finding | PolicyChange) -> bool:
    return isinstance(subject, Finding) and subject.decision.is_personal
