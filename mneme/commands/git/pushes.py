"""Which refs a `git push` sends, and where to. The remote is not asked."""

from collections.abc import Iterator
from typing import NamedTuple

from mneme.commands.git.checkout import HEADS, REMOTES, TAGS, Checkout
from mneme.model import UNKNOWN
from mneme.workspace.git.command import GitCommand


class PushedRef(NamedTuple):
    """Either name may hold UNKNOWN."""

    source: str  # A local ref's full name, or else a revision as it was typed. Empty for a deletion.
    destination: str  # A full name on the remote.
    is_forced: bool = False


class Push(NamedTuple):
    remote: str  # A name, or a URL.
    refs: tuple[PushedRef, ...]


def push_of(git: GitCommand, checkout: Checkout) -> Push:
    """A dry run is given as the push that it tries out."""
    checkout = checkout.seen_by(git)
    remote = git.arguments[0] if git.arguments else git.value("--repo") or _default_remote(checkout)
    refspecs = _typed_refspecs(git, remote, checkout) or _default_refspecs(remote, checkout)
    left_out = [refspec.removeprefix("^") for refspec in refspecs if refspec.startswith("^")]
    refs = []
    for refspec in refspecs:
        for ref in _named_by(refspec, remote, checkout):
            if all(_starred_part(pattern, ref.destination) is None for pattern in left_out):
                refs.append(ref._replace(is_forced=ref.is_forced or git.has("-f", "--force")))
    return Push(remote, tuple(dict.fromkeys(refs)))


def _default_remote(checkout: Checkout) -> str:
    keys = (f"branch.{checkout.branch}.pushRemote", "remote.pushDefault")
    return next(filter(None, map(checkout.setting, keys)), "") or fetch_remote(checkout)


def fetch_remote(checkout: Checkout) -> str:
    fallback = min(checkout.remotes) if len(checkout.remotes) == 1 else "origin"
    return checkout.setting(f"branch.{checkout.branch}.remote") or fallback


def _typed_refspecs(git: GitCommand, remote: str, checkout: Checkout) -> list[str]:
    refspecs = []
    words = iter(git.arguments[1:])
    for word in words:
        name = TAGS + next(words, "") if word == "tag" else word
        refspecs.append(f":{name}" if git.has("-d", "--delete") else _with_destination(name, remote, checkout))
    if git.has("--mirror"):
        refspecs.append("+refs/*")
    if git.has("--all", "--branches"):
        refspecs.append(HEADS + "*")
    if git.has("--tags"):
        refspecs.append(TAGS + "*")
    return refspecs


def _with_destination(refspec: str, remote: str, checkout: Checkout) -> str:
    """The settings say where a ref goes that is named by itself."""
    ref = _full_name(refspec, checkout)
    if ref not in checkout.refs:
        return refspec
    for mapping in checkout.settings(f"remote.{remote}.push"):
        source, _, destination = mapping.removeprefix("+").partition(":")
        part = _starred_part(source, ref)
        if destination and part is not None:
            force = "+" if mapping.startswith("+") else ""
            return f"{force}{ref}:{destination.replace('*', part)}"
    upstream = _upstream_to_push_to(ref.removeprefix(HEADS), checkout)
    return f"{ref}:{upstream}" if upstream else refspec


def _default_refspecs(remote: str, checkout: Checkout) -> list[str]:
    """Where `simple` makes git refuse, the push is given as it would be with `current`."""
    if checkout.is_on(f"remote.{remote}.mirror"):
        return ["+refs/*"]
    if configured := checkout.settings(f"remote.{remote}.push"):
        return configured
    mode = checkout.setting("push.default")
    if mode == "matching":
        return [":"]
    if mode == "nothing" or not checkout.branch:
        return []
    upstream = _upstream_to_push_to(checkout.branch, checkout)
    return [f"HEAD:{upstream}" if upstream else "HEAD"]


def _upstream_to_push_to(branch: str, checkout: Checkout) -> str:
    follows_upstream = checkout.setting("push.default") in ("upstream", "tracking")
    return checkout.setting(f"branch.{branch}.merge") if follows_upstream else ""


def _named_by(refspec: str, remote: str, checkout: Checkout) -> Iterator[PushedRef]:
    is_forced = refspec.startswith("+")
    source, _, destination = refspec.removeprefix("+").partition(":")
    if refspec.startswith("^"):
        return
    if not source and not destination:  # The branches that both sides have.
        for ref in sorted(checkout.refs):
            if ref.startswith(HEADS) and f"{REMOTES}{remote}/{ref.removeprefix(HEADS)}" in checkout.refs:
                yield PushedRef(ref, ref, is_forced)
    elif "*" in source:
        for ref in sorted(checkout.refs):
            part = _starred_part(source, ref)
            if part is not None:
                yield PushedRef(ref, (destination or source).replace("*", part), is_forced)
    else:
        is_current_branch = source in ("HEAD", "@") and checkout.branch
        ref = HEADS + checkout.branch if is_current_branch else _full_name(source, checkout)
        yield PushedRef(ref, _full_destination(destination or ref, ref, checkout), is_forced)


def _full_name(name: str, checkout: Checkout) -> str:
    if UNKNOWN in name:
        return name
    return next((prefix + name for prefix in ("refs/", TAGS, HEADS) if prefix + name in checkout.refs), name)


def _full_destination(name: str, source: str, checkout: Checkout) -> str:
    if name.startswith("refs/"):
        return name
    if name.startswith(("heads/", "tags/")):
        return "refs/" + name
    is_tag = source.startswith(TAGS) if source else TAGS + name in checkout.refs
    return TAGS + name if is_tag else HEADS + name


def _starred_part(pattern: str, ref: str) -> str | None:
    """What the pattern's star stands for in a ref. None if it does not match."""
    start, star, end = pattern.partition("*")
    if not star:
        return "" if pattern == ref else None
    if ref.startswith(start) and ref.removeprefix(start).endswith(end):
        return ref.removeprefix(start).removesuffix(end)
    return None
