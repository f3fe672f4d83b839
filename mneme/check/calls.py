"""Applying the rules that are about what a call reads, which tool it uses, and what messages it writes."""

import json
import os
from collections.abc import Iterator, Sequence

from mneme.check.files import reporting
from mneme.check.messages import check_messages, may_be_completed, parts_judged
from mneme.check.scope import index_of
from mneme.commands.messages import written_by_tool
from mneme.decisions.corpus import Corpus
from mneme.errors import CannotTell
from mneme.model import COMMAND_PATH, Command, Finding, Message, Part, Read, Report, ToolUse, Unevaluated
from mneme.rules.kind import ReadKind, ToolKind
from mneme.workspace.git.command import GitCommand
from mneme.workspace.git.repository import Repository
from mneme.workspace.platforms import native
from mneme.workspace.root import relative_to

_READ_ADVICE = "Do not read it in any other way either. If you need something from it, ask the user."


def check_reads(policy: Corpus, reads: Sequence[Read]) -> Report:
    entries = index_of(policy).read_rules
    findings = []
    for read in dict.fromkeys(reads) if entries else ():
        names = list(_names_of(read, policy.root))
        # Searching a folder reads the files in it, so it is forbidden where any name in it would be.
        inside = "/\0" if os.path.isdir(read.target) else ""
        for _, decision, rule, kind in entries:
            assert isinstance(kind, ReadKind)
            if name := next((name for name in names if kind.forbids_read(rule, name + inside)), None):
                snippet = reporting.shown(f"reads {name}")
                findings.append(Finding(decision, rule, COMMAND_PATH, name, name, snippet=snippet, advice=_READ_ADVICE))
    return Report(tuple(dict.fromkeys(findings)))


def _names_of(read: Read, root: str) -> Iterator[str]:
    """How a rule may name the file: from the root or from the home folder, before or after following links."""
    home = native.expanduser("~")
    folder, name = os.path.split(read.named)
    for path in dict.fromkeys([read.named, native.join(native.realpath(folder), name), read.target]):
        if inside := relative_to(root, path):
            yield inside
        if inside := relative_to(home, path) or relative_to(native.realpath(home), path):
            yield f"~/{inside}"


def check_tool(policy: Corpus, use: ToolUse) -> Report:
    findings, gaps = [], []
    for _, decision, rule, kind in index_of(policy).tool_rules:
        assert isinstance(kind, ToolKind)
        try:
            name = kind.in_tool(rule, use)
        except CannotTell as error:
            gaps.append(Unevaluated(None, str(error), fault=True))
            continue
        if name:
            arguments = json.dumps(use.arguments, ensure_ascii=False, default=str) if use.arguments else ""
            snippet = reporting.shown(f"uses the tool {name} {arguments}".strip())
            findings.append(Finding(decision, rule, COMMAND_PATH, name, name, snippet=snippet))
    return Report(tuple(findings), unevaluated=tuple(gaps))


def check_call_messages(
    policy: Corpus, commands: Sequence[Command], use: ToolUse | None, repository: Repository | None
) -> Report:
    parts = parts_judged(policy)
    if not parts:
        return Report()
    merging = _concluding_a_merge(commands, repository) if Part.COMMIT in parts else []
    messages = [message for command in commands if command not in merging for message in command.messages]
    messages += written_by_tool(use) if use else ()
    judged = [message for message in messages if message.part in parts]
    report = check_messages(policy, [message for message in judged if not _names_a_known_branch(message, repository)])
    is_by_git = any(git and git.verb == "commit" for git in (GitCommand.parse(each.words) for each in commands))
    if repository is None or not is_by_git:
        return report
    return Report(tuple(finding for finding in report.findings if not may_be_completed(finding, repository)))


def _concluding_a_merge(commands: Sequence[Command], repository: Repository | None) -> list[Command]:
    """A merge's message is exempt whoever words it, as it is at a push and in CI."""
    steps = [(command, git) for command in commands if (git := GitCommand.parse(command.words))]
    if repository is None or not any(git.verb == "commit" for _, git in steps):
        return []
    is_merging = os.path.exists(f"{repository.git_dir}/MERGE_HEAD")
    concluding = []
    for command, git in steps:
        if git.verb == "merge":
            is_merging = git.has("--no-commit") and not git.has("--squash")
        elif git.verb == "commit" and is_merging:
            concluding.append(command)
            is_merging = False
    return concluding


def _names_a_known_branch(message: Message, repository: Repository | None) -> bool:
    """Checking out a teammate's branch, or resetting one's own, makes no new name."""
    if message.part is not Part.BRANCH or repository is None:
        return False
    local = repository.lines("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
    remote = repository.lines("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes")
    return message.text in (*local, *remote)
