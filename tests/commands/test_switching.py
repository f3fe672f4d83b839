"""The branch that a line is said to leave checked out is the one that git leaves."""

import pytest

from mneme.predict.shell import predict_command

SET_UP = """
git init -q --bare ../origin && git remote add origin ../origin && git push -q origin main main:theirs
git tag v1 && git switch -qc old && git switch -q main
"""


@pytest.mark.parametrize(
    "line",
    [
        "git checkout -",
        "git switch old && git switch -c new && git checkout @{-1}",
        "git checkout theirs",
        "git checkout --track origin/theirs",
        "git checkout origin/theirs",
        "git checkout v1",
        "git checkout HEAD",
        "git checkout HEAD~0",
        "git checkout old a.txt",
        "git checkout old --",
        "git checkout -- a.txt",
        "git switch --orphan empty",
        "git switch --crea=new",
        "git branch new && git checkout new",
        "git branch -m old older",
        "git branch -M renamed",
        "git rebase main old",
        "git symbolic-ref HEAD refs/heads/old",
        "git worktree add ../side && cd ../side",
        "git worktree add ../side old && cd ../side",
        "git worktree add -b new ../side",
    ],
)
def test_the_branch_after_a_line(folder, line):
    folder.commit({"a.txt": ""}).sh(SET_UP)
    *_, last = predict_command(f"{line} && deploy", str(folder.root), "/").commands
    assert last.branch == folder.sh(f"{{ {line}; }} >&2 && git branch --show-current").strip()
