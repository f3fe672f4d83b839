"""What a merge, a rebase or a cherry-pick in progress is bringing in."""

import os
import re

from mneme import limits
from mneme.workspace import files
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.other_side import OtherSide
from mneme.workspace.git.repository import Repository
from mneme.workspace.tree import Tree

Bases = dict[str, str | None]  # Each commit that is being brought in, and the one since which its changes count.

# Git keeps one of these in its folder while it is at work, whichever way it stores its refs.
_SIGNS = ("MERGE_HEAD", "MERGE_MSG", "SQUASH_MSG", "CHERRY_PICK_HEAD", "rebase-merge", "rebase-apply")
_SQUASHED_COMMIT = re.compile(r"^commit ([0-9a-f]{40,64})$", re.MULTILINE)


def other_sides(root: str, repository: Repository) -> tuple[OtherSide, ...]:
    """One tree for each commit that is being brought in. When there is none, git is not run."""
    signs = [f"{repository.git_dir}/{name}" for name in _SIGNS]
    if not any(os.access(sign, os.F_OK) for sign in signs):
        return ()
    return repository.remembered("sides", [*signs, repository.index_file], lambda: _find_sides(root, repository, []))


def other_sides_in_a_hook(root: str, repository: Repository) -> tuple[OtherSide, ...]:
    """Git runs the pre-merge-commit hook before it writes MERGE_HEAD, and names the commits in variables instead."""
    announced = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    return _find_sides(root, repository, announced) if announced else other_sides(root, repository)


def _find_sides(root: str, repository: Repository, announced: list[str]) -> tuple[OtherSide, ...]:
    def tree_of(commit: str | None) -> Tree:
        return GitTree.of_commit(root, repository, commit)

    ours = tree_of(repository.commit_id("HEAD"))
    bases = _merged(repository, announced) or _picked(repository)
    return tuple(OtherSide(tree_of(commit), tree_of(base), ours) for commit, base in bases.items())


def _merged(repository: Repository, announced: list[str]) -> Bases:
    names = files.read_text(repository.git_dir + "/MERGE_HEAD").split() or announced or _squashed(repository)
    bases: Bases = {}
    for commit in filter(None, map(repository.commit_id, names)):
        shared = repository.lines("merge-base", "HEAD", commit, accept=(0, 1, 128))
        bases[commit] = shared[0] if shared else None
    return bases


def _squashed(repository: Repository) -> list[str]:
    """The tips that `git merge --squash` took. It names them only in the message that it prepares."""
    commits = _SQUASHED_COMMIT.findall(files.read_text(repository.git_dir + "/SQUASH_MSG"))
    if not commits:
        return []
    newest = commits[: limits.GIT_ARGUMENT_PATHS]
    return repository.lines("merge-base", "--independent", *newest, accept=(0, 1, 128))


def _picked(repository: Repository) -> Bases:
    """What a cherry-pick or a rebase is applying."""
    commit = repository.commit_id("CHERRY_PICK_HEAD")
    if commit is None:
        # REBASE_HEAD can outlive its rebase, and at an `edit` step its commit has been applied already.
        is_rebasing = any(os.path.isdir(f"{repository.git_dir}/{name}") for name in ("rebase-merge", "rebase-apply"))
        if not is_rebasing:
            return _picked_without_a_commit(repository)
        is_applied = os.path.exists(repository.git_dir + "/rebase-merge/amend")
        commit = None if is_applied else repository.commit_id("REBASE_HEAD")
    return {commit: repository.commit_id(commit + "^")} if commit else {}


def _picked_without_a_commit(repository: Repository) -> Bases:
    """`git cherry-pick --no-commit` leaves only the message of the last commit that it took, and the staged files."""
    subject = files.read_text(repository.git_dir + "/MERGE_MSG").partition("\n")[0]
    if not subject or repository.commit_id("HEAD") is None:
        return {}
    staged = set(repository.records("diff-index", "--cached", "-z", "--name-only", "--no-renames", "HEAD", "--"))
    anywhere = ("--ignore-missing", "--branches", "--remotes", "--tags", "FETCH_HEAD")
    for commit in _not_in_head(repository, "--fixed-strings", f"--grep={subject}", *anywhere):
        has_the_subject = repository.lines("rev-list", "-1", "--format=%B", commit)[1:2] == [subject]
        if has_the_subject and staged & _changed_by(repository, commit):
            return {commit: repository.commit_id(_first_picked(repository, commit, staged) + "^")}
    return {}


def _first_picked(repository: Repository, last: str, staged: set[str]) -> str:
    """Several commits may have been picked. Each earlier one counts if all of its files are staged."""
    first = last
    for commit in _not_in_head(repository, "--first-parent", last)[1:]:
        if not _changed_by(repository, commit) <= staged:
            break
        first = commit
    return first


def _not_in_head(repository: Repository, *selection: str) -> list[str]:
    return repository.lines("rev-list", f"--max-count={limits.PICKED_COMMITS}", *selection, "--not", "HEAD", "--")


def _changed_by(repository: Repository, commit: str) -> set[str]:
    options = ("-r", "-z", "--root", "--name-only", "--no-renames", "--no-commit-id")
    return set(repository.records("diff-tree", *options, commit))
