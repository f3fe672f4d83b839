"""The messages that `mneme check` judges besides files: a branch's name, a pull request, and a commit being made."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from mneme.check.messages import check_branch_name, check_messages, parts_judged
from mneme.decisions.corpus import Corpus
from mneme.errors import MnemeError
from mneme.model import UNKNOWN, Message, Part, Report, Unevaluated

if TYPE_CHECKING:
    from mneme.workspace.git.repository import Repository

_GITLAB_DRAFT = re.compile(r"(?i)^(draft:|\[draft\]|\(draft\))\s*")


class _Head(msgspec.Struct):
    ref: str


class PullRequest(msgspec.Struct):
    """As GitHub's API has it. In a file of one's own, `branch` may stand for `head`."""

    title: str
    body: str | None = None
    branch: str = ""
    head: _Head | None = None

    def __post_init__(self) -> None:
        if self.head:
            self.branch = self.head.ref


class _GitHubEvent(msgspec.Struct):
    pull_request: PullRequest | None = None


def read_pull_request(source: str) -> PullRequest | None:
    """None where the service's pipeline is not for a pull request."""
    if source == "gitlab":
        return _from_gitlab()
    path = os.environ.get("GITHUB_EVENT_PATH") if source == "github" else source
    if not path:
        return None
    try:
        if source == "github":
            return msgspec.json.decode(_text_of(path), type=_GitHubEvent).pull_request
        return msgspec.json.decode(_text_of(path), type=PullRequest)
    except msgspec.DecodeError as error:
        remedy = 'Give JSON such as {"title": "...", "body": "...", "branch": "..."}.'
        raise MnemeError(f"it does not describe a pull request ({error})", remedy, path=path) from error


def _from_gitlab() -> PullRequest | None:
    title = os.environ.get("CI_MERGE_REQUEST_TITLE")
    if title is None:
        return None
    body = os.environ.get("CI_MERGE_REQUEST_DESCRIPTION", "")
    if os.environ.get("CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED") == "true":
        body += UNKNOWN
    return PullRequest(_GITLAB_DRAFT.sub("", title), body, os.environ.get("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", ""))


def judge_pull_request(policy: Corpus, request: PullRequest) -> Report:
    body = request.body or ""
    reports = [check_messages(policy, [Message(Part.PR_TITLE, request.title), Message(Part.PR_BODY, body)])]
    if request.branch:
        reports.append(check_branch_name(policy, request.branch))
    if UNKNOWN in body and Part.PR_BODY in parts_judged(policy):
        reports.append(Report(unevaluated=(Unevaluated(None, "GitLab gives only the start of a long description"),)))
    return Report.joined(reports)


def judge_current_branch(policy: Corpus, repository: "Repository", base: str) -> Report:
    """Its name is new, unless it is the default branch or is compared with itself, as with `origin/NAME`."""
    if Part.BRANCH not in parts_judged(policy):
        return Report()
    name = _branch_named(repository, "HEAD")
    old_names = (_branch_named(repository, re.split(r"[~^]", base)[0]), _branch_named(repository, "origin/HEAD"))
    return check_branch_name(policy, name) if name and name not in old_names else Report()


def _branch_named(repository: "Repository", revision: str) -> str:
    """The branch's name, less any remote's. It is "" for a revision that is no branch."""
    command = ("rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision)
    found = re.fullmatch(r"refs/(heads|remotes/[^/]+)/(.+)", "".join(repository.lines(*command, accept=(0, 1))))
    return found[2] if found else ""


def judge_commit_message(policy: Corpus, repository: "Repository | None", path: str) -> Report:
    """`path` is the file that git gives its commit-msg hook."""
    text = _text_of(path)
    if repository and repository.commit_id("MERGE_HEAD"):
        return Report()
    # Git tells its hooks in this way that no editor was used. It then keeps the lines that look like comments.
    if os.environ.get("GIT_EDITOR") != ":":
        marks = repository.lines("config", "core.commentChar", accept=(0, 1)) if repository else []
        mark = marks[0] if marks and marks != ["auto"] else "#"
        above_the_diff = re.split(rf"(?m)^{re.escape(mark)} -+ >8 -+$", text)[0]
        text = "\n".join(line for line in above_the_diff.split("\n") if not line.startswith(mark))
    return check_messages(policy, [Message(Part.COMMIT, text)] if text.strip() else [])


def _text_of(path: str) -> str:
    data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
