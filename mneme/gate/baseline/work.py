"""The agent's work, kept as what each file that it changed would hold without it."""

import hashlib
from collections.abc import Collection, Mapping

from msgspec import Struct, field, structs

from mneme import limits
from mneme.gate.baseline.snapshot import Kept, Snapshot, keep, restore
from mneme.gate.state import keep_latest
from mneme.model import Content, FileChange
from mneme.workspace.merging import carry_over

Originals = dict[str, str]  # By path, the digest of a content in `Work.contents`.


def digest_of(content: Content | None) -> str:
    """It is the same in the working tree and in git, which may store other line ends."""
    plain = "text " + content.replace("\r\n", "\n") if isinstance(content, str) else ascii(content)
    return hashlib.sha256(plain.encode(errors="surrogatepass")).hexdigest()[:16]


class Work(Struct):
    seen: Snapshot = field(default_factory=Snapshot)  # The working tree at the last look.
    reflog_length: int = 0  # HEAD's, at that time.
    is_merging: bool = False

    originals: Originals = {}
    since_clean: Originals = {}  # The same for only what the agent has done since a look last found nothing.
    unsure: Originals = {}  # The same for what a call that seemed interrupted may have done.
    # The original of each version that the agent has made, so that it is known again in a stash, index or commit.
    versions: Originals = {}
    contents: dict[str, Kept] = {}
    commits: list[str] = []  # Those that the agent has made, the latest last.

    def copy(self) -> "Work":
        """One that can be changed, since a saved one is shared."""
        return structs.replace(
            self,
            originals=dict(self.originals),
            since_clean=dict(self.since_clean),
            unsure=dict(self.unsure),
            versions=dict(self.versions),
            contents=dict(self.contents),
        )

    def read(self, originals: Originals) -> dict[str, Content | None]:
        return {path: restore(self.contents[digest]) for path, digest in originals.items()}

    def originals_of(self, files: Mapping[str, Content | None]) -> dict[str, Content | None]:
        """What these versions of files would hold without the agent's work, for those in which it had a hand."""
        digests = {}
        for path, content in files.items():
            if digest := self.versions.get(_version(path, content)) or self.originals.get(path):
                digests[path] = digest
        return self.read(digests)

    def note_own(self, change: FileChange) -> None:
        for originals in (self.originals, self.since_clean):
            if change.path not in originals:
                originals[change.path] = self._keep(change.before)
        self._note_current_version(change)

    def note_others(self, change: FileChange) -> None:
        """The same change is made to the baseline."""
        for originals in (self.originals, self.since_clean, self.unsure):
            if change.path in originals:
                original = restore(self.contents[originals[change.path]])
                originals[change.path] = self._keep(carry_over(change.before, change.after, original))
        self._note_current_version(change)

    def note_unsure(self, change: FileChange) -> None:
        earlier = self.unsure.get(change.path) or self.originals.get(change.path) or self._keep(change.before)
        self.note_others(change)
        self.unsure[change.path] = earlier

    def claim_unsure(self) -> list[str]:
        """Those changes were the agent's after all. Returns their paths."""
        claimed, self.unsure = self.unsure, {}
        self.originals |= claimed
        self.since_clean |= claimed
        return list(claimed)

    def take_back(self, change: FileChange) -> bool:
        """If a change brings back a version that the agent made, as `git stash pop` can, it is its work again."""
        original = self.versions.get(_version(change.path, change.after))
        if original is not None:
            self.originals[change.path] = self.since_clean[change.path] = original
        return original is not None

    def note_version(self, change: FileChange) -> None:
        """Note a change of the agent's that the working tree does not have, such as one on another branch."""
        self.versions.setdefault(_version(change.path, change.after), self._keep(change.before))

    def _note_current_version(self, change: FileChange) -> None:
        if self.originals.get(change.path) not in (None, digest_of(change.after)):
            self.versions[_version(change.path, change.after)] = self.originals[change.path]

    def keep_only(self, paths: Collection[str]) -> None:
        """The agent's work in any other file becomes part of the baseline."""
        self.originals = {path: digest for path, digest in self.originals.items() if path in paths}
        self.since_clean = {path: digest for path, digest in self.since_clean.items() if path in paths}

    def tidy(self) -> None:
        keep_latest(self.versions, limits.REMEMBERED_VERSIONS)
        self.commits = self.commits[-limits.REMEMBERED_COMMITS :]
        tables = (self.originals, self.since_clean, self.unsure, self.versions)
        needed = {digest for table in tables for digest in table.values()}
        self.contents = {digest: kept for digest, kept in self.contents.items() if digest in needed}

    def _keep(self, content: Content | None) -> str:
        digest = digest_of(content)
        if digest not in self.contents:
            self.contents[digest] = keep(content)
        return digest


def _version(path: str, content: Content | None) -> str:
    return f"{digest_of(content)} {path}"
