"""Applying the rules about commit messages, branch names and pull requests."""

import re
from collections.abc import Iterable, Sequence

from mneme import limits
from mneme.check.files import reporting
from mneme.check.scope import index_of
from mneme.decisions.corpus import Corpus
from mneme.model import Finding, Message, Part, Report
from mneme.model.report import BRANCH_PATH, COMMIT_PATH, PULL_REQUEST_PATH
from mneme.rules.kind import MessageKind
from mneme.workspace.git.commits import Commit
from mneme.workspace.git.hooks import has_hook
from mneme.workspace.git.repository import Repository

_PATHS = {
    Part.COMMIT: COMMIT_PATH,
    Part.BRANCH: BRANCH_PATH,
    Part.PR_TITLE: PULL_REQUEST_PATH,
    Part.PR_BODY: PULL_REQUEST_PATH,
}
_WRITTEN_BY_GIT = re.compile(
    r"""(fixup|squash|amend)!\ | (Revert|Reapply)\ " | Squashed\ commit\ of\ the\ following:
      | Merge\ (remote-tracking\ )?(branch|branches|tag|tags|commit|commits)\ '""",
    re.VERBOSE,
)
_TRUNKS = ("main", "master")


def parts_judged(policy: Corpus) -> frozenset[Part]:
    """The messages that some rule is about. The others are not worth asking git for."""
    return frozenset(index_of(policy).message_rules)


def check_commits(policy: Corpus, commits: Sequence[Commit]) -> Report:
    """Judge the messages of commits, which come newest first. A merge's is exempt."""
    if Part.COMMIT not in parts_judged(policy):
        return Report()
    messages = []
    for commit in reversed(commits):
        # A project in a subfolder answers only for the commits that touch it.
        is_the_projects = not commit.history.repository.prefix or commit.changed_paths
        if len(commit.parents) < 2 and is_the_projects:
            messages.append(Message(Part.COMMIT, commit.message, commit.id or ""))
    return check_messages(policy, messages)


def check_branch_name(policy: Corpus, name: str) -> Report:
    return check_messages(policy, [Message(Part.BRANCH, name)] if name not in _TRUNKS else [])


def check_messages(policy: Corpus, messages: Iterable[Message]) -> Report:
    findings = []
    for written in messages:
        entries = index_of(policy).message_rules.get(written.part)
        if not entries:
            continue
        message = written._replace(text=_tidied(written.text))
        if message.part is Part.COMMIT and _WRITTEN_BY_GIT.match(message.text):
            continue
        commit = message.commit[: limits.COMMIT_ID_CHARS]
        advice = (
            f"Reword commit {commit}: with `git commit --amend` if it is the last, or by a rebase." if commit else ""
        )
        for _, decision, rule, kind in entries:
            assert isinstance(kind, MessageKind)
            for text in kind.in_message(rule, message):
                trigger = reporting.shown(text)
                snippet = f"{commit} {trigger}".strip()
                # The key leaves the commit out, so that a finding stays the same one through a rebase.
                findings.append(
                    Finding(decision, rule, _PATHS[message.part], trigger, trigger, snippet=snippet, advice=advice)
                )
    return Report(tuple(dict.fromkeys(findings)))


def may_be_completed(finding: Finding, repository: Repository) -> bool:
    """Whether a git hook may add what a commit's message lacks, as Gerrit's adds a `Change-Id`."""
    if finding.path != COMMIT_PATH or finding.rule.kind != "REQUIRE_PATTERN":
        return False
    is_about_the_body = "commit_message" in finding.rule.options.places
    return has_hook(repository, "prepare-commit-msg") or (is_about_the_body and has_hook(repository, "commit-msg"))


def _tidied(text: str) -> str:
    """As git stores a message: with no blank space at the end of a line, and no blank lines before or after."""
    lines = text.removeprefix("\ufeff").split("\n")
    return "\n".join(line.rstrip() for line in lines).strip("\n")
