"""A git command with what it leaves to the repository spelt out, so that `git push` is `git push origin main`."""

from mneme.commands.git.checkout import HEADS, Checkout
from mneme.commands.git.pushes import fetch_remote, push_of
from mneme.commands.git.switching import is_revision
from mneme.commands.invocation import Words
from mneme.workspace.git.command import GitCommand


def completed(git: GitCommand, checkout: Checkout, cwd: str) -> Words:
    """Nothing where there is nothing to add."""
    arguments = _arguments(git, checkout.seen_by(git), cwd)
    if not arguments:
        return ()
    options = []
    for name, value in git.options:
        options.append(f"{name}={value}" if value else name)
    return ("git", git.verb, *options, *arguments)


def _arguments(git: GitCommand, checkout: Checkout, cwd: str) -> list[str]:
    match git.verb:
        case "push":
            push = push_of(git, checkout)
            refspecs = [f"{'+' if ref.is_forced else ''}{ref.source}:{ref.destination}" for ref in push.refs]
            return [] if push.remote.startswith("-") else [push.remote, *refspecs]
        case "pull":
            return [*_way_of_pulling(git, checkout), *_pulled(git, checkout)]
        case "fetch" if not git.arguments and not git.has("--all"):
            return [fetch_remote(checkout)]
        case "checkout" if git.operands and not git.paths and not git.has("-b", "-B", "--orphan", "-t", "--track"):
            count = 1 if is_revision(git.operands[0], checkout, cwd) else 0
            return [*git.operands[:count], "--", *git.operands[count:]] if git.operands[count:] else []
    return []


def _pulled(git: GitCommand, checkout: Checkout) -> list[str]:
    remote = fetch_remote(checkout)
    upstream = checkout.setting(f"branch.{checkout.branch}.merge").removeprefix(HEADS)
    return [remote, upstream] if upstream and git.arguments in ((), (remote,)) else list(git.arguments)


def _way_of_pulling(git: GitCommand, checkout: Checkout) -> list[str]:
    if git.has("-r", "--rebase", "--no-rebase", "--ff", "--no-ff", "--ff-only"):
        return []
    if checkout.setting("pull.ff") == "only":
        return ["--ff-only"]
    rebases = checkout.setting(f"branch.{checkout.branch}.rebase") or checkout.setting("pull.rebase")
    return [] if rebases.lower() in ("", "false", "no", "off", "0") else ["--rebase"]
