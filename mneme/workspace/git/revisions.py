"""A branch or the index, as a comparison."""

from mneme.errors import MnemeError
from mneme.model import FileChange
from mneme.workspace.comparison import Comparison, Occasion, changes_between
from mneme.workspace.disk_tree import DiskTree
from mneme.workspace.git.git_tree import GitTree
from mneme.workspace.git.merges import other_sides_in_a_hook
from mneme.workspace.git.repository import Repository

_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_INTEGRATION_BRANCHES = ("develop", "development", "dev", "next", "trunk")


def require_commit(repository: Repository, revision: str) -> str:
    if commit := repository.commit_id(revision):
        return commit
    if ".." in revision:
        raise MnemeError(f"{revision!r} is a range", "Name its start alone, since the merge base is found from that.")
    raise MnemeError(
        f"git knows no commit called {revision!r}",
        "Check the spelling, or fetch it. In CI, check out the whole history (fetch-depth: 0, GIT_DEPTH: 0).",
    )


def merge_base(repository: Repository, revision: str) -> str | None:
    """None for HEAD in a repository with no commit."""
    if revision == "HEAD":
        return repository.commit_id("HEAD")
    if found := repository.lines("merge-base", require_commit(repository, revision), "HEAD", accept=(0, 1)):
        return found[0]
    if repository.lines("rev-parse", "--is-shallow-repository") == ["true"]:
        raise MnemeError(
            f"this shallow clone has no merge base between HEAD and {revision}",
            "Run `git fetch --unshallow`, or check out the whole history (fetch-depth: 0, GIT_DEPTH: 0).",
        )
    raise MnemeError(f"HEAD and {revision} have no merge base", "Name a branch that shares history with this one.")


def working_tree_against(disk: DiskTree, repository: Repository, base: str | None) -> Comparison:
    head, dirty = repository.status()
    before = GitTree.of_commit(disk.root, repository, base)
    committed = before if head == base else GitTree.of_commit(disk.root, repository, head)
    # Clean files come from HEAD, because a sparse checkout does not have them all on disk.
    after = committed.with_pending(dict.fromkeys(dirty) | disk.read_many(dirty))
    paths = {*dirty, *repository.changed_between(base, head)}
    return Comparison.between(
        before,
        after,
        paths,
        Occasion.END,
        inherited=other_sides_in_a_hook(disk.root, repository),
        earlier_on_branch=lambda: branch_changes(disk.root, repository, base),
    )


def index_against_head(root: str, repository: Repository) -> Comparison:
    head = repository.commit_id("HEAD")
    before, after = GitTree.of_commit(root, repository, head), GitTree.of_index(root, repository)
    return Comparison.between(
        before,
        after,
        after.paths_differing_from(before),
        Occasion.END,
        inherited=other_sides_in_a_hook(root, repository),
        earlier_on_branch=lambda: branch_changes(root, repository, head),
    )


def branch_changes(root: str, repository: Repository, tip: str | None) -> list[FileChange]:
    """What the commits up to `tip` have changed since their branch left the default one, or one such as `develop`."""
    if tip is None:
        return []
    trunks = [*filter(None, map(repository.commit_id, _DEFAULT_BRANCHES)), *_integration_tips(repository)]
    forks = repository.lines("merge-base", tip, *trunks, accept=(0, 1)) if trunks else []
    if not forks:
        return []
    fork, latest = GitTree.of_commit(root, repository, forks[0]), GitTree.of_commit(root, repository, tip)
    return changes_between(fork, latest, repository.changed_between(forks[0], tip))


def _integration_tips(repository: Repository) -> list[str]:
    """The tips of `develop` and the like. One that is checked out is left out, since it may be a person's own."""
    refs = [f"refs/{place}/{name}" for place in ("heads", "remotes/origin") for name in _INTEGRATION_BRANCHES]
    listed = repository.lines("for-each-ref", "--format=%(objectname) %(refname)%(HEAD)", *refs)
    tips = {ref.strip(): commit for commit, _, ref in (line.partition(" ") for line in listed)}
    current = [ref.removeprefix("refs/heads/").removesuffix("*") for ref in tips if ref.endswith("*")]
    return [commit for ref, commit in tips.items() if ref in refs and ref.rpartition("/")[2] not in current]
