"""What the remotes are known to hold. They are never asked: it is what the last fetch or push left here."""

from mneme.commands.git.checkout import HEADS, REMOTES, Checkout
from mneme.workspace.git.repository import Repository

_DEFAULT_BRANCHES = ("main", "master")


class Remotes:
    def __init__(self, repository: Repository) -> None:
        self._tips: dict[str, str] = {}
        named_by_head, named_as_usual = [], []
        for line in repository.lines("for-each-ref", "--format=%(refname) %(objectname) %(symref)", REMOTES):
            ref, commit, target = line.split(" ")
            self._tips[ref] = commit
            if target:
                named_by_head.append(target)
            elif ref.removeprefix(REMOTES).partition("/")[2] in _DEFAULT_BRANCHES:
                named_as_usual.append(ref)
        self._defaults = [ref for ref in (*named_by_head, *named_as_usual) if ref in self._tips]

    def has(self, remote: str, destination: str) -> bool:
        return _tracking(remote, destination) in self._tips

    def default_of(self, remote: str) -> str | None:
        """The commit of a remote's default branch."""
        return next((self._tips[ref] for ref in self._defaults if ref.startswith(f"{REMOTES}{remote}/")), None)

    def known_for(self, remote: str, destination: str) -> list[str]:
        """The commits that a push need not answer for.

        For a default branch, those are the default branches' own. What lies on a colleague's has not passed CI.
        """
        refs = self._defaults if _tracking(remote, destination) in self._defaults else self._tips
        return sorted({self._tips[ref] for ref in refs})


def _tracking(remote: str, destination: str) -> str:
    return f"{REMOTES}{remote}/{destination.removeprefix(HEADS)}"


def upstream_of(checkout: Checkout) -> str:
    """The ref that the current branch pulls from, or ""."""
    remote, merge = (checkout.setting(f"branch.{checkout.branch}.{key}") for key in ("remote", "merge"))
    return merge if remote in (".", "") else _tracking(remote, merge)


def may_fetch_unpublished(name: str, checkout: Checkout) -> bool:
    """Whether merging a ref that the line has just fetched may bring what a push of this branch must answer for."""
    remote, _, branch = name.removeprefix(REMOTES).partition("/")
    if remote not in checkout.remotes:
        return name.startswith(REMOTES) or name == "FETCH_HEAD"
    is_on_default = checkout.branch in _DEFAULT_BRANCHES
    return is_on_default and branch not in (*_DEFAULT_BRANCHES, "HEAD")
