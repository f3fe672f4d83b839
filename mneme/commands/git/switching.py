"""What a git command does to the branch that is checked out, to the refs and to the settings, if it succeeds."""

import os
import posixpath

from mneme.commands.git.checkout import HEADS, REMOTES, TAGS, Checkout
from mneme.model import UNKNOWN
from mneme.workspace.git.command import GitCommand
from mneme.workspace.platforms import native
from mneme.workspace.root import is_within

_CREATING = ("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")


def after(git: GitCommand, checkout: Checkout, cwd: str) -> Checkout:
    match git.verb, git.operands:
        case "switch" | "checkout", _:
            branch = _switched_to(git, checkout, cwd)
            return checkout if branch is None else _tracking(git, checkout.on(branch))
        case "branch", [*old, new] if git.has("-m", "-M", "--move"):
            return checkout.on(new) if old in ([], [checkout.branch]) else checkout.with_ref(HEADS + new)
        case "branch", [name, *_] if not git.options or git.has("-f", "--force"):
            return checkout.with_ref(HEADS + name)
        case "tag", [name, *_] if not git.has("-d", "--delete", "-l", "--list"):
            return checkout.with_ref(TAGS + name)
        case ("rebase", [_, branch]) | ("stash", ["branch", branch, *_]):
            return checkout.on(_branch_named(branch, checkout))
        case "symbolic-ref", ["HEAD", ref]:
            return checkout.on(ref.removeprefix(HEADS))
        case ("config", ["set", key, value]) | ("config", [key, value]) if "." in key and not git.has("--get"):
            return checkout.with_setting(key, value)
        case "remote", ["add", name, url]:
            return checkout.with_setting(f"remote.{name}.url", url)
        case "push", [remote, *_] if git.has("-u", "--set-upstream"):
            return checkout.with_setting(f"branch.{checkout.branch}.remote", remote)
    return checkout


def in_new_worktree(git: GitCommand, checkout: Checkout) -> Checkout:
    """The checkout that `git worktree add FOLDER` makes."""
    _, folder, *start = git.arguments
    if git.has("-d", "--detach"):
        return checkout.on("")
    by_default = _branch_named(start[0], checkout) if start else posixpath.basename(folder.rstrip("/"))
    return checkout.on(git.value("-b", "-B") or by_default)


def is_revision(name: str, checkout: Checkout, cwd: str) -> bool:
    """Whether `git checkout NAME` leaves the files for another commit, and does not restore a path."""
    if _branch_named(name, checkout) or name in ("-", "@{-1}") or TAGS + name in checkout.refs:
        return True
    repository = checkout.repository
    if repository.commit_id(name) is not None:
        return True
    path = native.join(cwd, name)
    if set(name) & set("*?:") or os.path.lexists(path):
        return False
    return not is_within(repository.top, path) or not repository.tracked(native.relpath(path, repository.top))


def _switched_to(git: GitCommand, checkout: Checkout, cwd: str) -> str | None:
    """None if it stays where it is."""
    if created := git.value(*_CREATING):
        return created
    if git.has("-d", "--detach"):
        return ""
    names = git.arguments if git.verb == "switch" else git.operands
    restores = git.verb == "checkout" and (git.paths or git.has("-p", "--patch"))
    if len(names) != 1 or restores or names[0] in ("HEAD", "@"):
        return None
    if git.has("-t", "--track"):
        return names[0].partition("/")[2]
    if git.verb == "checkout" and not is_revision(names[0], checkout, cwd):
        return None
    if branch := _branch_named(names[0], checkout):
        return branch
    is_yet_to_be_fetched = UNKNOWN not in names[0] and checkout.repository.commit_id(names[0]) is None
    return names[0] if is_yet_to_be_fetched and TAGS + names[0] not in checkout.refs else ""


def _branch_named(name: str, checkout: Checkout) -> str:
    """Empty if the name is of no branch, here or on a remote."""
    if name in ("-", "@{-1}"):
        return _previous(checkout)
    on_remotes = {f"{REMOTES}{remote}/{name}" for remote in checkout.remotes}
    return name if UNKNOWN in name or not checkout.refs.isdisjoint({HEADS + name, *on_remotes}) else ""


def _previous(checkout: Checkout) -> str:
    if checkout.previous is not None:
        return checkout.previous
    listed = checkout.repository.lines("rev-parse", "--symbolic-full-name", "@{-1}", accept=(0, 128))
    return listed[0].removeprefix(HEADS) if listed and listed[0].startswith(HEADS) else ""


def _tracking(git: GitCommand, checkout: Checkout) -> Checkout:
    """A branch that starts from a remote's has that as its upstream."""
    start = "".join(git.operands[:1])
    if REMOTES + start not in checkout.refs or git.has("--no-track"):
        return checkout
    remote, _, name = start.partition("/")
    checkout = checkout.with_setting(f"branch.{checkout.branch}.remote", remote)
    return checkout.with_setting(f"branch.{checkout.branch}.merge", HEADS + name)
