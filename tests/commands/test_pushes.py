"""What a push is said to send is what git itself would send."""

import shlex

import pytest

from mneme.commands.git.checkout import Checkout
from mneme.commands.git.pushes import PushedRef, push_of
from mneme.workspace.git.command import GitCommand
from mneme.workspace.git.repository import Repository

SET_UP = """
git branch -M main
for name in origin fork; do git init -q --bare ../$name.git && git remote add $name ../$name.git; done
git push -qu origin main && git push -q origin main:old
git tag v1 && git branch Work && git commit -q --allow-empty -m two
"""


def predicted(folder, line):
    checkout = Checkout.of(Repository.around(str(folder.root)))
    return push_of(GitCommand.parse(shlex.split(line)), checkout)


@pytest.mark.parametrize(
    ("before", "lines"),
    [
        (
            "",
            "git push, git push origin, git push fork, git push -u origin HEAD, git push origin @, "
            "git push origin Work v1, git push origin tag v1, git push origin HEAD:other, git push origin :old, "
            "git push -d origin old, git push --all, git push fork --tags, git push origin main --tags, "
            "git push --repo fork, git push origin HEAD~1:refs/heads/part, git push origin main:heads/old, "
            "git push origin :, git push origin 'refs/heads/*:refs/heads/mine/*' ^refs/heads/mine/Work, "
            "git push --receive-pack git-receive-pack origin Work, git -c remote.pushDefault=fork push, git -c push.default=matching push",
        ),
        ("git config branch.main.pushRemote fork", "git push, git -c remote.pushDefault=origin push"),
        (
            "git switch -q Work && git branch -qu origin/old && git config push.default upstream",
            "git push, git push origin Work, git push origin HEAD, git -c push.default=current push",
        ),
        ("git config remote.origin.push 'refs/heads/*:refs/for/*'", "git push, git push origin main"),
        ("git config remote.origin.push HEAD:refs/heads/review", "git push, git push origin Work"),
        ("git remote remove origin && git config push.default current", "git push"),
        ("git switch -q --detach", "git push origin HEAD:main"),
    ],
)
def test_a_push_sends_what_git_would(folder, before, lines):
    folder.commit({"a": ""})
    folder.sh(SET_UP + before)
    for line in lines.split(", "):
        destination, *rows, _ = folder.sh(f"{line} --dry-run --porcelain").splitlines()
        by_git = {row.split("\t")[1].partition(":")[2] for row in rows if "\t" in row}
        push = predicted(folder, line)
        assert f"To ../{push.remote}.git" == destination, line
        assert {ref.destination for ref in push.refs} == by_git, line


def test_sources_are_named_in_full_and_force_is_kept(folder):
    folder.commit({"a": ""})
    folder.sh(SET_UP)
    assert predicted(folder, "git push origin +HEAD v1 :old HEAD~1:Work").refs == (
        PushedRef("refs/heads/main", "refs/heads/main", is_forced=True),
        PushedRef("refs/tags/v1", "refs/tags/v1"),
        PushedRef("", "refs/heads/old"),
        PushedRef("HEAD~1", "refs/heads/Work"),
    )
