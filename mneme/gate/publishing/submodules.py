"""The pushes that a push makes in its submodules."""

from collections.abc import Iterator

from mneme.commands.git.checkout import Checkout
from mneme.model import Command
from mneme.predict.prediction import Prediction
from mneme.workspace import files
from mneme.workspace.git.command import GitCommand
from mneme.workspace.git.repository import Repository
from mneme.workspace.platforms import native
from mneme.workspace.root import git_top


def with_submodule_pushes(prediction: Prediction) -> Prediction:
    inner = [push for command in prediction.commands for push in _inner_pushes(command)]
    return prediction._replace(commands=(*prediction.commands, *inner)) if inner else prediction


def _inner_pushes(command: Command) -> Iterator[Command]:
    git = GitCommand.parse(command.words)
    if git is None or git.verb not in ("push", "submodule") or command.cwd is None:
        return
    top = git_top(native.realpath(command.cwd))
    if top is None or files.stamp(f"{top}/.gitmodules") is None:
        return
    repository = Repository(top, top)
    if not _pushes_submodules(git, Checkout.of(repository).seen_by(git)):
        return
    for entry in repository.records("ls-files", "-z", "--stage"):
        fields, _, path = entry.partition("\t")
        if fields.startswith("160000") and git_top(f"{top}/{path}") != top:
            push = command._replace(words=("git", "push", "origin", "HEAD"), cwd=f"{top}/{path}", spellings=())
            yield push
            yield from _inner_pushes(command._replace(cwd=push.cwd))


def _pushes_submodules(git: GitCommand, checkout: Checkout) -> bool:
    if git.verb == "submodule":
        return git.operands[:1] == ("foreach",) and "git push" in " ".join(git.arguments)
    if git.has("--no-recurse-submodules"):
        return False
    default = "on-demand" if checkout.is_on("submodule.recurse") else "no"
    chosen = git.value("--recurse-submodules") or checkout.setting("push.recurseSubmodules") or default
    return chosen in ("on-demand", "only")
