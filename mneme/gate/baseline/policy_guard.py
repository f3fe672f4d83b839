"""Which policy is in force for a conversation. It follows the disk, unless that has lost something unapproved."""

from collections.abc import Callable, Iterable

from mneme.check.guarding import weakening
from mneme.check.moved.moves import Moves
from mneme.decisions.corpus import Corpus
from mneme.gate.baseline.saved_policy import LoadedPolicy, PolicyTexts, restore_policy
from mneme.gate.project import Project
from mneme.gate.state import WatchState
from mneme.gate.storage import store
from mneme.gate.storage.resources import Resources
from mneme.model import PolicyChange


def policy_on_disk(project: Project, resources: Resources) -> LoadedPolicy:
    return resources.policies.get(project.root, lambda: LoadedPolicy(project.disk()), LoadedPolicy.is_current)


class PolicyGuard:
    def __init__(
        self, state: WatchState, on_disk: LoadedPolicy, resources: Resources, saved_in: str, moves: Callable[[], Moves]
    ) -> None:
        """`moves` are the files that have moved lately. A rule that follows them loses nothing."""
        self.on_disk, self._moves = on_disk, moves
        self._state, self._resources, self._saved_in = state, resources, saved_in

    @property
    def in_force(self) -> Corpus:
        return self._saved(self._state.policy)

    def _saved(self, policy_id: str) -> Corpus:
        if policy_id == self.on_disk.id:
            return self.on_disk.corpus

        def restore() -> Corpus:
            texts = store.decode(self._resources.store.read(f"{self._saved_in}/{policy_id}"), PolicyTexts)
            return restore_policy(self.on_disk.corpus.root, texts) if texts else self.on_disk.corpus

        return self._resources.policies.get((self.on_disk.corpus.root, policy_id), restore)

    def reset(self) -> None:
        """Take the disk's policy as it is, since a person may have changed it."""
        self._note_seen()
        self._state.policy = self.on_disk.id
        self._state.approved_weakenings = []

    def _note_seen(self) -> None:
        path = f"{self._saved_in}/{self.on_disk.id}"
        if self._state.seen_policy != self.on_disk.id and not self._resources.store.has(path):
            self._resources.store.write(path, self.on_disk.saved)
        self._state.seen_policy = self.on_disk.id

    @property
    def has_changed(self) -> bool:
        return self._state.seen_policy != self.on_disk.id

    def losses_since_last_seen(self) -> list[PolicyChange]:
        return list(weakening.between(self._saved(self._state.seen_policy), self.on_disk.corpus, self._moves()))

    def approve(self, changes: Iterable[PolicyChange]) -> None:
        self._state.approved_weakenings = list(dict.fromkeys([*self._state.approved_weakenings, *changes]))

    def follow_disk(self) -> list[PolicyChange]:
        """Put the disk's policy in force if it can be. Otherwise return what it has lost without approval."""
        self._note_seen()
        if self._state.policy == self.on_disk.id:
            return []
        losses = weakening.between(self.in_force, self.on_disk.corpus, self._moves())
        unapproved = [loss for loss in losses if loss not in self._state.approved_weakenings]
        if not unapproved:
            self._state.policy = self.on_disk.id
        return unapproved
