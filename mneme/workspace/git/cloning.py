"""Fetching another repository with the user's own git, and so with their logins."""

import os
import subprocess

from mneme.errors import MnemeError
from mneme.workspace.git import safety
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.repository import Repository
from mneme.workspace.programs import find_program

_CLONE_SECONDS = 300


def clone_latest(url: str, branch: str, folder: str) -> tuple[GitTree, str]:
    """The files of a branch's or tag's last commit, and its id. Nothing is checked out, so no filter runs."""
    program = find_program("git")
    if program is None:
        raise MnemeError("git is not on PATH", "Install git.")
    options = ["--quiet", "--depth=1", "--no-checkout", "--no-local", *([f"--branch={branch}"] if branch else [])]
    command = [program, *safety.OPTIONS, "clone", *options, "--", url, folder]
    try:
        done = subprocess.run(
            command,
            cwd=os.path.dirname(folder),
            env=os.environ | safety.environment(may_fetch=True),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_CLONE_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise MnemeError(f"it was not fetched within {_CLONE_SECONDS} s", "Try again later.") from error
    if done.returncode:
        cause = _cause(done.stderr.decode(errors="replace"))
        raise MnemeError(f"it cannot be fetched: {cause}", "Check the address, and that `git clone` can read it.")
    repository = Repository(folder, folder)
    commit = repository.commit_id("HEAD")
    if commit is None:
        raise MnemeError("its default branch has no commit", "Push one, or name a branch as URL#BRANCH.")
    return GitTree.of_commit(folder, repository, commit), commit


def _cause(said: str) -> str:
    """What ssh or the server said, and git's first fatal line. The rest is general advice."""
    earlier, _, fatal = said.partition("fatal: ")
    lines = [line for line in earlier.splitlines() if not line.startswith("warning: ")] + fatal.splitlines()[:1]
    return " ".join(" ".join(lines).split())
