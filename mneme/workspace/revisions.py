"""The changes that a branch or the index holds."""

from mneme.errors import MnemeError
from mneme.model import FileChange
from mneme.workspace import files
from mneme.workspace.git import Repository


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


def working_changes(repository: Repository, root: str, base: str | None) -> list[FileChange]:
    head, dirty = repository.status()
    # Clean files come from HEAD, because a sparse checkout does not have them all on disk.
    committed = set(repository.changed_between(base, head)).difference(dirty)
    after = repository.texts(head, committed) | {path: files.read(f"{root}/{path}") for path in dirty}
    paths = committed.union(dirty)
    before = repository.texts(base, paths)
    return [FileChange(p, before.get(p), after.get(p)) for p in sorted(paths) if before.get(p) != after.get(p)]


def staged_changes(repository: Repository, head: str | None) -> list[FileChange]:
    old, new = repository.tree(head), repository.index()
    paths = sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))
    before, after = repository.contents(old, paths), repository.contents(new, paths)
    return [FileChange(p, before.get(p), after.get(p)) for p in paths if before.get(p) != after.get(p)]
