"""What rules would do if they were in force: today, and to past commits. Nothing is changed."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from mneme import limits
from mneme.check.audit import audit
from mneme.check.linting.coverage import Coverage, coverage
from mneme.check.linting.examples import example_problems
from mneme.check.scope import message_parts
from mneme.decisions.corpus import Corpus
from mneme.decisions.syntax.directives import Directive, read_rule
from mneme.drafting import history
from mneme.drafting.proposals import as_if_accepted
from mneme.errors import MnemeError, place
from mneme.model import Decision, Finding, Part, Report, Rule, Severity, Status
from mneme.render import phrases
from mneme.rules import FOLLOW_LINTER, kind_named
from mneme.rules.imports.linter import followed
from mneme.rules.kind import PathKind, ProjectKind, TextKind
from mneme.workspace import globs
from mneme.workspace.tree import Tree

Progress = Callable[[str, int, int], None]  # What is being counted, how many are done, and how many there are.


class Stopped(NamedTuple):
    commit: history.Commit
    findings: list[Finding]


@dataclass
class Trial:
    """What one rule would do."""

    coverage: Coverage
    problems: list[str]  # Its failing examples, and any reason to doubt it.
    bans: list[str]  # What a followed linter's settings ban.
    debt: list[Finding] | None = None  # None if time ran out.
    commits_tried: int = 0
    stopped: list[Stopped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What could not be tried.

    @property
    def rule(self) -> Rule:
        return self.coverage.rule

    def own(self, report: Report) -> list[Finding]:
        """A followed linter's finding has the rule as one of its bans fills it in, so rules are told by their place."""

        def position(decision: Decision, rule: Rule) -> tuple[object, ...]:
            return decision.path, rule.line, rule.kind, rule.value

        own = position(self.coverage.decision, self.rule)
        return [finding for finding in report.findings if position(finding.decision, finding.rule) == own]

    def to_dict(self, most: int | None = None) -> dict[str, Any]:
        """`most` cuts each list short. The counts stay whole."""
        covered = self.coverage
        stopped = [
            {"commit": commit.id, "subject": commit.subject, "findings": [_brief(f) for f in findings[:most]]}
            for commit, findings in self.stopped[:most]
        ]
        return {
            "decision_id": covered.decision.id,
            "rule": self.rule.to_dict(),
            "meaning": phrases.whole_rule(self.rule),
            "files": {
                "covered": covered.covered,
                "readable": covered.readable,
                "unreadable": covered.unreadable[:most],
            },
            "problems": self.problems,
            "debt_count": None if self.debt is None else len(self.debt),
            "debt": [_brief(finding) for finding in (self.debt or [])[:most]],
            "commits_tried": self.commits_tried,
            "stopped_count": len(self.stopped),
            "stopped": stopped,
            "notes": self.notes,
        }


def _brief(finding: Finding) -> dict[str, Any]:
    return {"path": finding.path, "line": finding.line, "snippet": finding.snippet.strip() or finding.trigger}


class _OutOfTime(Exception):
    pass


def subject_of(corpus: Corpus, text: str) -> Decision:
    """The decision with this id, or else one that holds this rule alone."""
    directive = Directive.of(text.strip())
    if directive is None or not (directive.has_colon or directive.is_meant_as_rule):
        if " " in text.strip() and not any(decision.id == text.strip() for decision in corpus.decisions):
            remedy = "Write a kind and a value, as in 'FORBID_COMMAND: npm'. `mneme draft --reference` lists the kinds."
            raise MnemeError(f"{text.strip()!r} is no rule, and no decision's id", remedy)
        found = corpus.find(text.strip())
        decision = replace(found, rules=found.rules + found.proposed_rules)
        if not decision.rules:
            raise MnemeError(
                f"{decision.id} has no rules to try", "Give a rule, such as 'FORBID_DEPENDENCY: requests'."
            )
        return decision
    return Decision("TRIAL", "A rule on trial", Status.PROPOSED, "<rule>", (read_rule(text.strip()),))


def whole_policy(corpus: Corpus) -> list[Decision]:
    """The decisions in force that have rules, and then the proposals."""
    decisions = [*(decision for decision in corpus.in_force if decision.rules), *corpus.proposals]
    if not decisions:
        remedy = "Give one, such as 'FORBID_DEPENDENCY: requests', or run `mneme init`."
        raise MnemeError("the project has no rule to try", remedy)
    return decisions


def commits_tried(trials: Sequence[Trial]) -> int:
    return max((trial.commits_tried for trial in trials), default=0)


def stopped_commits(trials: Sequence[Trial]) -> set[history.Commit]:
    """Those that some rule would have refused or put to a person. A note stops nothing."""
    return {
        commit
        for trial in trials
        for commit, findings in trial.stopped
        if any(finding.rule.severity is not Severity.NOTE for finding in findings)
    }


def try_out(
    corpus: Corpus,
    tree: Tree,
    decisions: Sequence[Decision],
    commits: int = limits.TRIAL_COMMITS,
    progress: Progress | None = None,
    seconds: float = math.inf,
    history_seconds: float = math.inf,
) -> list[Trial]:
    """A trial of each rule of these decisions. All of them share one pass over the files and one over the commits."""
    deadline = time.monotonic() + seconds

    def step(noun: str, done: int, total: int) -> None:
        if time.monotonic() > deadline:
            raise _OutOfTime
        if progress:
            progress(noun, done, total)

    policy = as_if_accepted(corpus, decisions)
    repository = tree.checkout()
    is_in_commits = any(shows_in_commits(rule) for _, rule in policy.rules)
    past = history.recent_commits(repository, commits) if repository and is_in_commits else []
    with history.judged(policy, tree.root, past) as reports:
        trials = [
            Trial(entry, _problems(corpus, tree, entry), _bans(tree, entry.rule)) for entry in coverage(policy, tree)
        ]
        in_commits = [trial for trial in trials if shows_in_commits(trial.rule)]
        try:
            today = audit(policy, tree, progress=lambda done, total: step("files", done, total))
            for trial in trials:
                trial.debt = trial.own(today)
            deadline = min(deadline, time.monotonic() + history_seconds)
            _try_history(in_commits, past, reports, step)
        except _OutOfTime:
            for trial in in_commits:
                trial.notes.append("Time ran out. The command `mneme try` has no such limit.")
    return trials


def shows_in_commits(rule: Rule) -> bool:
    """False for a rule about calls, about how a file was written, or about branches and pull requests."""
    if rule.before:
        return False
    if parts := message_parts(rule):
        return Part.COMMIT in parts
    kind = kind_named(rule.kind)
    if isinstance(kind, PathKind):
        return not kind.needs_the_call
    return isinstance(kind, TextKind | ProjectKind)


def _problems(corpus: Corpus, tree: Tree, entry: Coverage) -> list[str]:
    rule, kind = entry.rule, kind_named(entry.rule.kind)
    paths = list(tree.paths())
    found = [f"{doubt.message}. {doubt.remedy}" for doubt in (*kind.doubts(rule), *kind.doubts_in(rule, tree))]
    found += [f"{p.message}. {p.remedy}" for p in example_problems(corpus, tree, entry.decision, rule, paths)]
    if entry.reads_files and not entry.readable:
        found.append("It can read no file, so it would never fire.")
    elif rule.include_paths and not any(globs.in_scope(rule, path) for path in paths):
        found.append("Its scope matches no file.")
    return found


def _bans(tree: Tree, rule: Rule) -> list[str]:
    found = followed(rule, tree)[0] if rule.kind == FOLLOW_LINTER else []
    return [f"{place(each.ban.path, each.ban.line)}: {each.demand}" for each in found]


def _try_history(
    trials: list[Trial], commits: Sequence[history.Commit], reports: Iterator[Report | None], step: Progress
) -> None:
    unread = 0
    for done, commit in enumerate(commits):
        step("commits", done, len(commits))
        report = next(reports)
        if report is None:
            unread += 1
            continue
        for trial in trials:
            trial.commits_tried += 1
            if findings := trial.own(report):
                trial.stopped.append(Stopped(commit, findings))
    if unread:
        for trial in trials:
            trial.notes.append(f"Git lacks the files of {phrases.counted(unread, 'commit')}.")
