"""Drafts and trials for a person at a terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from mneme import limits
from mneme.check.scope import message_parts
from mneme.decisions.writing.composing import as_bullet
from mneme.drafting.draft import Draft
from mneme.drafting.proposals import by_origin
from mneme.drafting.trial import Trial, commits_tried, shows_in_commits, stopped_commits
from mneme.model import Decision, Severity
from mneme.render.phrases import counted, escaped, one_line, sample, where, whole_rule
from mneme.rules import kind_named


def drafts(found: Sequence[Draft]) -> Iterator[str]:
    for origin, group in by_origin(found).items():
        yield one_line(f"{origin}: {origin.title}")
        if origin.quotation:
            yield f'  "{one_line(origin.quotation, 200)}"'
        for draft in group:
            yield from map(escaped, textwrap.indent(as_bullet(draft.text), "  ").split("\n"))
        yield ""


def policy_trial(trials: Sequence[Trial], proposals: Sequence[Decision]) -> Iterator[str]:
    """Each rule's trial under its decision, and then what they would have done together."""
    waiting = {(proposal.id, proposal.rules) for proposal in proposals}
    untried = []
    for decision, own in groupby(trials, key=lambda tried: tried.coverage.decision):
        remark = " (proposed)" if (decision.id, decision.rules) in waiting else ""
        heading = one_line(f"{decision.id}{remark}: {decision.title}")
        telling = [tried for tried in own if tried.problems or shows_in_commits(tried.rule)]
        if not telling:
            untried.append(f"  {heading}")
            continue
        yield heading
        yield from (f"  {line}" for tried in telling for line in trial(tried, limits.PLACES_IN_REVIEW))
        yield ""
    if untried:
        yield from ("These judge what an agent does, which files and commits do not show:", *untried, "")
    rules, stopped = counted(len(trials), "rule"), len(stopped_commits(trials)) or "none"
    if commits := commits_tried(trials):
        yield f"In all, {rules} would have stopped {stopped} of the last {counted(commits, 'commit')}."
    else:
        yield f"In all, {rules}, of which none was tried on a commit."


def trial(tried: Trial, most: int = limits.PLACES_SHOWN) -> Iterator[str]:
    yield f"{tried.rule.kind} ({tried.rule.severity.lower()}): {whole_rule(tried.rule)}"
    if tried.bans:
        yield f"  It stands for {counted(len(tried.bans), 'ban')} today:"
        yield from (f"    {one_line(ban, 200)}" for ban in tried.bans[:most])
        yield from _more(len(tried.bans), most)
    yield from (f"  Problem: {one_line(problem, 1000)}" for problem in tried.problems)
    covered = tried.coverage
    if covered.reads_files:
        yield f"  Reads {counted(covered.readable, 'file')}."
    elif covered.covered or kind_named(tried.rule.kind).named_paths(tried.rule):
        yield f"  Covers {counted(covered.covered, 'file')}."
    if covered.unreadable:
        yield f"  Has no reader for {len(covered.unreadable):,} more, such as {one_line(covered.unreadable[0])}."
    if shows_in_commits(tried.rule):
        yield from _debt(tried, most)
        yield from _history(tried, most)
    elif message_parts(tried.rule):
        yield "  It judges new branches or pull requests, which files and commits do not show."
    else:
        yield "  It judges an agent's calls, which files and commits do not show."
    yield from (f"  {note}" for note in tried.notes)


def _debt(tried: Trial, most: int) -> Iterator[str]:
    if not tried.debt:
        yield "  No debt today."
        return
    files = counted(len({finding.path for finding in tried.debt}), "file")
    yield f"  Debt today, which never blocks: {counted(len(tried.debt), 'finding')} in {files}."
    for finding in sample(tried.debt, most):
        yield f"    {where(finding)}: {one_line(finding.snippet.strip() or finding.trigger, 80)}"
    yield from _more(len(tried.debt), most)


def _history(tried: Trial, most: int) -> Iterator[str]:
    if not tried.commits_tried:
        yield "  No commit was tried."
        return
    verb = "remarked on" if tried.rule.severity is Severity.NOTE else "stopped"
    yield f"  Would have {verb} {len(tried.stopped) or 'none'} of the last {counted(tried.commits_tried, 'commit')}."
    for commit, findings in tried.stopped[:most]:
        yield f"    {commit.id[:8]} {one_line(commit.subject, 60)} ({where(findings[0])})"
    yield from _more(len(tried.stopped), most)


def _more(total: int, most: int) -> Iterator[str]:
    if total > most:
        yield f"    ... and {total - most:,} more"
