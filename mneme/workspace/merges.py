"""What a merge, a rebase or a cherry-pick in progress is bringing in."""

import os

from mneme.workspace import files
from mneme.workspace.git import Repository
from mneme.workspace.git_tree import GitTree
from mneme.workspace.other_side import OtherSide
from mneme.workspace.tree import Tree

# Git keeps one of these in its folder while it is at work, whichever way it stores its refs.
_SIGNS = ("MERGE_HEAD", "MERGE_MSG", "CHERRY_PICK_HEAD", "rebase-merge", "rebase-apply")


def other_sides(root: str, repository: Repository) -> tuple[Tree, ...]:
    """One tree for each commit that is being brought in. When there is none, git is not run."""
    signs = [f"{repository.git_dir}/{name}" for name in _SIGNS]
    if not any(os.access(sign, os.F_OK) for sign in signs):
        return ()
    return repository.remembered("sides", [*signs, repository.index_file], lambda: _find_sides(root, repository, []))


def other_sides_in_a_hook(root: str, repository: Repository) -> tuple[Tree, ...]:
    """Git runs the pre-merge-commit hook before it writes MERGE_HEAD, and names the commits in variables instead."""
    announced = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    return _find_sides(root, repository, announced) if announced else other_sides(root, repository)


def _find_sides(root: str, repository: Repository, announced: list[str]) -> tuple[Tree, ...]:
    def tree_of(commit: str | None) -> Tree:
        return GitTree.of_commit(root, repository, commit)

    head = repository.commit_id("HEAD")
    ours = tree_of(head)
    merged = files.read_text(repository.git_dir + "/MERGE_HEAD").split() or announced
    bases: dict[str, str | None] = {}
    for commit in filter(None, map(repository.commit_id, merged)):
        shared = repository.lines("merge-base", "HEAD", commit, accept=(0, 1, 128))
        bases[commit] = shared[0] if shared else None
    if not bases:
        picked = _picked_commit(repository)
        bases = {picked: repository.commit_id(picked + "^")} if picked else {}
    return tuple(OtherSide(tree_of(commit), tree_of(base), ours) for commit, base in bases.items())


def _picked_commit(repository: Repository) -> str | None:
    """The commit that a cherry-pick or a rebase is applying."""
    if picked := repository.commit_id("CHERRY_PICK_HEAD"):
        return picked
    # REBASE_HEAD can outlive its rebase, and at an `edit` step its commit has been applied already.
    is_rebasing = any(os.path.isdir(f"{repository.git_dir}/{name}") for name in ("rebase-merge", "rebase-apply"))
    is_applied = os.path.exists(repository.git_dir + "/rebase-merge/amend")
    return repository.commit_id("REBASE_HEAD") if is_rebasing and not is_applied else None
