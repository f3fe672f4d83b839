"""What a `git push` sends."""

from typing import NamedTuple

from mneme.gate.publishing.pathspecs import split_arguments
from mneme.model import Command
from mneme.workspace.git.repository import Repository


class Pushed(NamedTuple):
    has_head: bool
    other_tips: list[str]  # Of the local branches that are elsewhere than HEAD.


def pushed_by(command: Command, repository: Repository) -> Pushed:
    """Whatever is not plainly a deletion or another branch is taken for HEAD."""
    options, operands = split_arguments(command.words[2:])
    refspecs = operands[1:]
    if options & {"-d", "--delete"}:
        return Pushed(False, [])
    if not refspecs:
        return Pushed(True, [])
    head = repository.commit_id("HEAD")
    sources = [refspec.removeprefix("+").partition(":")[0].removeprefix("refs/heads/") for refspec in refspecs]
    tips = [repository.commit_id(f"refs/heads/{source}") or head for source in sources if source]
    return Pushed(head in tips, [tip for tip in tips if tip and tip != head])
