"""A repository as a git command finds it, after the commands before it in the same line."""

from dataclasses import dataclass, replace
from functools import cached_property

from mneme.model import UNKNOWN
from mneme.workspace import files
from mneme.workspace.git.command import GitCommand
from mneme.workspace.git.repository import Repository

HEADS, TAGS, REMOTES = "refs/heads/", "refs/tags/", "refs/remotes/"


@dataclass(frozen=True)
class Checkout:
    repository: Repository
    branch: str  # Empty where HEAD is detached, and UNKNOWN where that is known only when the line runs.
    previous: str | None = None  # The branch that the line has left, to which `-` returns.
    new_settings: tuple[tuple[str, str], ...] = ()
    new_refs: frozenset[str] = frozenset()

    @classmethod
    def of(cls, repository: Repository) -> "Checkout":
        head = files.read_text(repository.git_dir + "/HEAD").strip().removeprefix("ref: ")
        if head == HEADS + ".invalid":  # The refs are kept in a reftable.
            head = "".join(repository.lines("symbolic-ref", "--quiet", "HEAD", accept=(0, 1)))
        return cls(repository, head.removeprefix(HEADS) if head.startswith(HEADS) else "")

    @cached_property
    def refs(self) -> frozenset[str]:
        """The full names of its branches, tags and remote branches."""
        return self.new_refs.union(self.repository.lines("for-each-ref", "--format=%(refname)", HEADS, TAGS, REMOTES))

    @cached_property
    def _settings(self) -> list[tuple[str, str]]:
        settings = []
        for record in self.repository.records("config", "-z", "--list"):
            key, has_value, value = record.partition("\n")
            settings.append((key, value if has_value else "true"))
        return [*settings, *self.new_settings]

    @property
    def remotes(self) -> set[str]:
        urls = [key for key, _ in self._settings if key.startswith("remote.") and key.endswith(".url")]
        return {key.removeprefix("remote.").removesuffix(".url") for key in urls}

    def settings(self, key: str) -> list[str]:
        wanted = _as_listed(key)
        return [value for name, value in self._settings if name == wanted]

    def setting(self, key: str) -> str:
        """The last value counts. It is empty if there is none."""
        values = self.settings(key)
        return values[-1] if values else ""

    def is_on(self, key: str) -> bool:
        return self.setting(key).lower() in ("true", "yes", "on", "1")

    def with_setting(self, key: str, value: str) -> "Checkout":
        return replace(self, new_settings=(*self.new_settings, (_as_listed(key), value)))

    def with_ref(self, ref: str) -> "Checkout":
        return replace(self, new_refs=self.new_refs | {ref})

    def on(self, branch: str) -> "Checkout":
        """The checkout once it has switched to a branch, which may be new."""
        switched = replace(self, branch=branch, previous=self.branch)
        return switched.with_ref(HEADS + branch) if branch and UNKNOWN not in branch else switched

    def seen_by(self, git: GitCommand) -> "Checkout":
        """With the settings that a command gives itself by `-c`."""
        checkout = self
        for option, assignment in git.global_options:
            key, has_value, value = assignment.partition("=")
            if option == "-c":
                checkout = checkout.with_setting(key, value if has_value else "true")
        return checkout


def _as_listed(key: str) -> str:
    """Only the middle of a key, such as a branch's name, keeps its letter case."""
    section, *middle = key.split(".")
    name = middle.pop() if middle else ""
    return ".".join([section.lower(), *middle, name.lower()])
