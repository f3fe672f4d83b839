"""The git commands that move HEAD or a ref."""

from mneme.commands.git.checkout import HEADS, REMOTES, TAGS
from mneme.gate.publishing.file_commands import restore_paths
from mneme.gate.publishing.remotes import may_fetch_unpublished, upstream_of
from mneme.gate.publishing.stage import Stage
from mneme.model import UNKNOWN, Command
from mneme.workspace.git.command import GitCommand
from mneme.workspace.git.commits import Commit, Contents, PlannedCommit


def name_a_commit(stage: Stage, _command: Command, git: GitCommand) -> None:
    """`branch`, `tag` and `update-ref`."""
    if not git.operands or git.has("-d", "-D", "--delete", "-l", "--list", "-u", "--set-upstream-to"):
        return
    name, start = (*git.operands, "HEAD")[:2]
    if git.verb == "branch" and git.has("-m", "-M", "--move") and len(git.operands) == 1:
        stage.checkout = stage.checkout.on(name)
    elif git.verb == "branch" and git.has("-m", "-M", "--move", "-c", "-C", "--copy") and git.operands[1:]:
        name, start = start, name
    if commit := stage.commit_named(start):
        stage.set_ref({"branch": HEADS, "tag": TAGS}.get(git.verb, "") + name, commit)


def fetch(stage: Stage, _command: Command, _git: GitCommand) -> None:
    stage.has_fetched = True


def switch(stage: Stage, command: Command, git: GitCommand) -> None:
    """`switch`, and `checkout` of a branch or of files."""
    new_branch = git.value("-b", "-B", "-c", "-C", "--create", "--force-create")
    name = git.operands[0] if git.operands else "HEAD"
    named = stage.commit_named(name)
    target = named or stage.commit_named(f"{REMOTES}origin/{name}")
    if git.verb == "checkout" and new_branch is None and (git.paths or git.operands[1:] or target is None):
        source = target if git.operands else None
        pathspecs = git.arguments[1:] if source else git.arguments
        restore_paths(stage, command, pathspecs, source, to_index=source is not None, to_files=True)
        stage.has_unknown_head |= UNKNOWN in name and not git.paths
    elif target is None:
        stage.has_unknown_head |= UNKNOWN in name or stage.has_fetched
    elif new_branch is None or HEADS + new_branch not in stage.checkout.refs or git.has("-B", "-C", "--force-create"):
        if git.has("-f", "--force", "--discard-changes"):
            stage.files.discard(stage.files.changed)
        branch = new_branch or (_branch_called(stage, name, git) if named else name)
        _go_to(stage, target, branch)


def _go_to(stage: Stage, commit: Commit, branch: str) -> None:
    stage.move_branch()
    stage.files.check_out(commit)
    stage.checkout = stage.checkout.on(branch)
    stage.move_branch()


def _branch_called(stage: Stage, name: str, git: GitCommand) -> str:
    """The branch that a switch ends on, or "" for a detached HEAD."""
    checkout = stage.checkout
    if git.has("--detach", "-d"):
        return ""
    if name in ("HEAD", "@"):
        return checkout.branch
    if name in ("-", "@{-1}") and checkout.previous is not None:
        return checkout.previous
    if name in ("-", "@{-1}"):
        earlier = checkout.repository.lines("rev-parse", "--symbolic-full-name", "@{-1}", accept=(0, 128))
        return "".join(earlier).removeprefix(HEADS)
    if git.has("-t", "--track"):
        return name.partition("/")[2]
    return name if HEADS + name in checkout.refs else ""


def merge(stage: Stage, _command: Command, git: GitCommand) -> None:
    for name in git.operands or [upstream_of(stage.checkout)]:
        _merge_in(stage, name, git)


def pull(stage: Stage, _command: Command, git: GitCommand) -> None:
    """What it fetches is taken to be what was fetched last."""
    stage.has_fetched = True
    remote, *refspecs = git.operands or ("",)
    prefix = "" if remote == "." else f"{REMOTES}{remote}/"
    for name in [prefix + refspec.partition(":")[0] for refspec in refspecs] or [upstream_of(stage.checkout)]:
        _merge_in(stage, name, git)


def rebase(stage: Stage, _command: Command, git: GitCommand) -> None:
    """It ends with the files that a merge would, and keeps what each of its commits changes."""
    stage.has_unknown_head |= git.has("--onto", "-i", "--interactive", "-x", "--exec")
    upstream, *branch = git.operands or (upstream_of(stage.checkout),)
    if branch and (commit := stage.commit_named(branch[0])):
        _go_to(stage, commit, _branch_called(stage, branch[0], git))
    _merge_in(stage, upstream, git)


def _merge_in(stage: Stage, name: str, git: GitCommand) -> None:
    files = stage.files
    stage.has_unknown_head |= UNKNOWN in name or (stage.has_fetched and may_fetch_unpublished(name, stage.checkout))
    theirs = stage.commit_named(name)
    base = stage.history.merge_base(files.head, theirs) if theirs else None
    if theirs is None or base is None or base is theirs:
        return
    if git.has("--squash", "--no-commit"):
        _leave_uncommitted(stage, files.take_over(base, theirs))
        stage.merging += [] if git.has("--squash") else [theirs]
    elif base is files.head:
        files.check_out(theirs)
    elif not git.has("--ff-only"):
        files.check_out(PlannedCommit(files.head, files.take_over(base, theirs), [files.head, theirs]))
    stage.move_branch()


def _leave_uncommitted(stage: Stage, contents: Contents) -> None:
    stage.files.write(contents)
    stage.files.staged |= contents


def pick(stage: Stage, _command: Command, git: GitCommand) -> None:
    """`cherry-pick` and `revert`."""
    files, reverts = stage.files, git.verb == "revert"
    for commit in _picked(stage, git):
        old, new = (commit, commit.first_parent) if reverts else (commit.first_parent, commit)
        contents = files.take_over(old, new)
        if git.has("-n", "--no-commit"):
            _leave_uncommitted(stage, contents)
        else:
            files.check_out(PlannedCommit(files.head, contents, [files.head], "" if reverts else commit.message))
    stage.move_branch()


def _picked(stage: Stage, git: GitCommand) -> list[Commit]:
    """In the order in which they are applied."""
    picked: list[Commit] = []
    for operand in git.operands:
        start, is_range, end = operand.partition("..")
        first, last = stage.commit_named(start or "HEAD"), stage.commit_named(end or "HEAD")
        if first is None or last is None or (stage.has_fetched and "/" in operand):
            stage.has_unknown_head = True
        elif is_range:
            newest_first = stage.history.range(last, [str(first.anchor.id)]).commits
            picked += newest_first if git.verb == "revert" else newest_first[::-1]
        else:
            picked.append(first)
    return picked


def rewrite(stage: Stage, _command: Command, _git: GitCommand) -> None:
    """A command that makes commits which cannot be foreseen."""
    stage.has_unknown_head = True
