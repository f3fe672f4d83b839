"""The git commands that change the index or the working files."""

from collections.abc import Sequence

from mneme.gate.publishing.pathspecs import matching
from mneme.gate.publishing.stage import Stage
from mneme.model import Command, final_contents
from mneme.workspace.git.command import GitCommand
from mneme.workspace.git.commits import Commit
from mneme.workspace.merging import carry_over


def add(stage: Stage, command: Command, git: GitCommand) -> None:
    files = stage.files
    takes_everything = git.options and not git.arguments
    paths = set(files.changed) if takes_everything else stage.changed_matching(command, git.arguments)
    if git.has("-u", "--update"):
        paths = files.tracked(paths)
    if git.has("-f", "--force") and not git.has("-u", "--update"):
        paths |= stage.take_in_ignored(command, git.arguments or [":/"])
    else:
        paths -= stage.disk.ignored(paths & command.written_before)
    if git.has("-N", "--intent-to-add"):
        files.intended |= paths
    else:
        stage.add(paths)


def remove(stage: Stage, command: Command, git: GitCommand) -> None:
    tracked = {*stage.files.changed, *stage.files.head.tree.paths()}
    stage.files.staged |= dict.fromkeys(matching(tracked, git.arguments, stage.disk.root, command.cwd))


def move(stage: Stage, command: Command, git: GitCommand) -> None:
    """`git mv` stages a file under its new name as the index has it, and not as the disk does."""
    moves = {change.moved_from: change.path for change in stage.changes if change.moved_from}
    for old in matching(set(moves), git.arguments, stage.disk.root, command.cwd):
        stage.files.staged |= {moves[old]: stage.files.in_index(old), old: None}


def apply(stage: Stage, _command: Command, git: GitCommand) -> None:
    if git.has("--index", "--cached"):
        stage.files.staged |= final_contents(stage.changes)
        stage.has_unknown_index |= not stage.changes


def clean(stage: Stage, command: Command, git: GitCommand) -> None:
    if git.has("-f", "--force"):
        paths = stage.changed_matching(command, git.arguments or ["."])
        stage.files.write(dict.fromkeys(paths - stage.files.tracked(paths)))


def reset(stage: Stage, command: Command, git: GitCommand) -> None:
    files = stage.files
    target = stage.commit_named(git.operands[0]) if git.operands else None
    pathspecs = git.arguments[1:] if target else git.arguments
    if pathspecs:
        restore_paths(stage, command, pathspecs, target, to_index=True, to_files=False)
        return
    if git.has("--hard", "--merge"):
        files.discard(files.changed)
    if git.has("--hard", "--merge", "--keep"):
        files.check_out(target or files.head)
    else:
        files.move_head(target or files.head)
    if not git.has("--soft"):
        files.unstage(files.staged)
    stage.move_branch()


def restore(stage: Stage, command: Command, git: GitCommand) -> None:
    source = stage.commit_named(git.value("-s", "--source") or "")
    to_index = git.has("-S", "--staged")
    restore_paths(stage, command, git.arguments, source, to_index, git.has("-W", "--worktree") or not to_index)


def restore_paths(
    stage: Stage, command: Command, pathspecs: Sequence[str], source: Commit | None, to_index: bool, to_files: bool
) -> None:
    """With no source, the index is restored from HEAD, and the working files from the index."""
    files = stage.files
    differing = source.paths_differing_from(files.head) if source else set()
    paths = matching(files.tracked(files.changed) | differing, pathspecs, stage.disk.root, command.cwd)
    if source is None and not to_index:
        files.put_back(paths)
        return
    contents = {**dict.fromkeys(paths), **(source or files.head).tree.read_many(paths)}
    files.write(contents if to_files else {path: files.read(path) for path in paths})
    if to_index:
        files.staged |= contents


def stash(stage: Stage, command: Command, git: GitCommand) -> None:
    action, *operands = git.operands or ("push",)
    if action in ("push", "save"):
        pathspecs = [*operands, *git.paths] if action == "push" else []
        _make_stash(stage, git, stage.changed_matching(command, pathspecs) if pathspecs else set(stage.files.changed))
    elif action in ("pop", "apply") and stage.stashes:
        stage.files.write(stage.stashes.pop())
    elif action in ("pop", "apply"):
        name = operands[0] if operands else "0"
        if commit := stage.history.named(f"stash@{{{name}}}" if name.isdigit() else name):
            _take_stash(stage, commit)


def _make_stash(stage: Stage, git: GitCommand, paths: set[str]) -> None:
    files = stage.files
    tracked = files.tracked(paths)
    untracked = paths - tracked if git.has("-u", "--include-untracked", "-a", "--all") else set()
    stage.stashes.append({path: files.read(path) for path in tracked | untracked})
    files.write(dict.fromkeys(untracked))
    if git.has("-k", "--keep-index"):
        files.put_back(tracked)
    else:
        files.discard(tracked)


def _take_stash(stage: Stage, commit: Commit) -> None:
    """A stash is a commit of the tracked files. Its third parent holds the untracked ones."""
    files, base = stage.files, commit.first_parent.tree
    for path in commit.changed_paths:
        files.write({path: carry_over(base.read(path), commit.tree.read(path), files.read(path))})
        if not base.is_file(path):
            files.stage([path])
    for untracked in commit.parents[2:]:
        files.write({**untracked.tree.read_many(untracked.tree.paths())})
