"""A command in its plain form: with git's aliases expanded, and in the folder that its own options name."""

import posixpath
from typing import NamedTuple

from mneme import limits
from mneme.commands.git import aliases
from mneme.commands.git.completion import completed
from mneme.commands.invocation import Words
from mneme.commands.programs import usual_name
from mneme.commands.spellings import other_spellings, without_folder_option
from mneme.errors import CannotTell, MnemeError, OverLimit
from mneme.model import UNKNOWN
from mneme.predict.shell.state import Shell
from mneme.workspace.git.command import GitCommand
from mneme.workspace.root import is_within


class Restated(NamedTuple):
    words: Words
    cwd: str | None
    spellings: tuple[Words, ...]


def restated(shell: Shell, typed: Words) -> Restated:
    spellings = [typed, _with_star(typed, shell.starred)]
    words, cwd = _in_its_folder(shell, _as_git_reads_it(shell, typed), shell.cwd)
    git = GitCommand.parse(words)
    for _ in range(limits.COMMAND_DEPTH):
        alias = alias_at(shell, git, _in_its_checkout(shell, git, cwd)) if git else ""
        if not alias or alias.startswith("!"):
            break
        spellings.append(words)
        words, cwd = _in_its_folder(shell, aliases.expanded(words, alias), cwd)
        git = GitCommand.parse(words)
    if git:
        cwd = _in_its_checkout(shell, git, cwd)
        spellings.append(_completed(shell, git, cwd))
    spellings += other_spellings(words)
    return Restated(words, cwd, tuple(each for each in dict.fromkeys(spellings) if each and each != words))


def alias_at(shell: Shell, git: GitCommand, cwd: str | None) -> str:
    try:
        return aliases.alias_of(git, shell.checkout_at(cwd))
    except MnemeError:  # Git cannot read the repository, so the command will fail too.
        return ""


def _completed(shell: Shell, git: GitCommand, cwd: str | None) -> Words:
    checkout = shell.checkout_at(cwd)
    try:
        return completed(git, checkout, cwd) if checkout and cwd else ()
    except MnemeError:
        return ()


def _as_git_reads_it(shell: Shell, words: Words) -> Words:
    """Settings in the environment are the same as `-c`."""
    if usual_name(words[0]) != "git":
        return words
    environment = shell.environment
    settings: list[str] = []
    for name, key in environment.items() if "GIT_CONFIG_COUNT" in environment else ():
        if name.startswith("GIT_CONFIG_KEY_"):
            settings += ["-c", f"{key}={environment.get(name.replace('KEY', 'VALUE'), UNKNOWN)}"]
    return ("git", *settings, *words[1:])


def _with_star(words: Words, starred: Words) -> Words:
    """The words with a lone `*` back in place of the names that it stands for."""
    if not starred or starred[0] not in words:
        return words
    start = words.index(starred[0])
    end = start + len(starred)
    return (*words[:start], "*", *words[end:]) if words[start:end] == starred else words


def _in_its_folder(shell: Shell, words: Words, cwd: str | None) -> tuple[Words, str | None]:
    words, folders = without_folder_option(words)
    for name in folders:
        cwd = folder_from(shell, cwd, name)
    return words, cwd


def _in_its_checkout(shell: Shell, git: GitCommand, cwd: str | None) -> str | None:
    """Git acts on the work tree that it is given, or else on the checkout whose git folder it is given."""
    given = dict(git.global_options)
    work_tree = given.get("--work-tree") or shell.environment.get("GIT_WORK_TREE")
    git_folder = given.get("--git-dir") or shell.environment.get("GIT_DIR")
    named = work_tree or git_folder
    if not named:
        return cwd
    top = folder_from(shell, cwd, named)
    if top and not work_tree and posixpath.basename(top) == ".git":
        top = posixpath.dirname(top)
    return cwd if top and cwd and is_within(top, cwd) else top


def folder_from(shell: Shell, cwd: str | None, name: str) -> str | None:
    """None where it is known only when the line runs."""
    moved = shell.copy()
    moved.cwd = cwd
    try:
        return moved.path(name)
    except OverLimit:
        raise
    except CannotTell:
        return None
