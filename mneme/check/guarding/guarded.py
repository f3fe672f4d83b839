"""What only a person may do: run the commands that change a policy, and change their own rules or their trust."""

import os
import re
from collections.abc import Iterator, Mapping

from mneme.check.guarding import weakening
from mneme.decisions import reach
from mneme.decisions.corpus import Corpus, load_personal
from mneme.decisions.homes import SHEET_NAME
from mneme.decisions.policy_files import PolicyFiles
from mneme.model import Command, Content, PartialText, PolicyChange, final_contents
from mneme.predict.prediction import Prediction
from mneme.workspace.platforms import native
from mneme.workspace.root import is_within, relative_to
from mneme.workspace.tree import Children, EmptyTree

_TRUSTS = "decisions from outside the project are trusted, which is for a person to do"
_CHANGES_PERSONAL_RULES = "the user's own rules are changed, which hold in every repository"
_APPROVALS = re.compile(r"/mneme/(.*/)?approvals[^/]*\.json$")
_FOR_A_PERSON = {
    "accept": "a proposed decision is accepted, which is for a person to do",
    "allow": "what stands in the agent's way is approved, which is for a person to do",
    "update": "shared rules are replaced by their source's latest, which may drop some",
    "remove": "shared rules are removed",
}


def threatened_by(prediction: Prediction) -> Iterator[PolicyChange]:
    for command in prediction.commands:
        yield from _by_command(command)
    gone = dict.fromkeys(filter(os.path.isdir, prediction.removed))
    if written := gone | final_contents(prediction.changes):
        yield from _by_writes(written)


def _by_command(command: Command) -> Iterator[PolicyChange]:
    """What such a command takes from the policy is known only once it has run, so approval covers all of that."""
    match command.words:
        case ("mneme", name, *arguments) if not {"-h", "--help"} & set(arguments):
            if name == "trust":
                yield PolicyChange("personal", "", _TRUSTS)
            if name in _FOR_A_PERSON:
                yield PolicyChange("acceptance", "", _FOR_A_PERSON[name])
            if name in ("new", "add", "update", "remove") and any(word.startswith("--u") for word in arguments):
                yield PolicyChange("personal", "", _CHANGES_PERSONAL_RULES)


def _by_writes(written: Mapping[str, Content | None]) -> Iterator[PolicyChange]:
    home, trust_file = reach.personal_folder(), reach.trust_file()
    # Resolving links is slow. While the person's folder does not exist there are none to resolve, and
    # each file that is guarded here has "/mneme" in its path.
    if not native.exists(home) and not any("/mneme" in path.lower() for path in written):
        return
    real_home = native.realpath(home)
    if _real_path_in(real_home, os.path.basename(trust_file)) in written:
        yield PolicyChange("personal", trust_file, _TRUSTS)
    if any(content is not None and _APPROVALS.search(path) for path, content in written.items()):
        yield PolicyChange("acceptance", "", _FOR_A_PERSON["allow"])
    sheet = _real_path_in(real_home, SHEET_NAME)  # It may be a link to the person's dotfiles.
    is_written = any(is_within(real_home, path) for path in written)
    is_replaced = any(is_within(path, place) for path in written for place in (home, sheet) if os.path.lexists(place))
    if is_written or is_replaced:
        # Text that is only partly known is left to the look afterwards.
        known = {path: content for path, content in written.items() if not isinstance(content, PartialText)}
        yield PolicyChange("personal", "", _CHANGES_PERSONAL_RULES)
        yield from weakening.between(_personal_policy({}), _personal_policy(known))


def _real_path_in(real_folder: str, name: str) -> str:
    path = f"{real_folder}/{name}"
    return native.realpath(path) if os.path.islink(path) else path


def _personal_policy(pending: Mapping[str, Content | None]) -> Corpus:
    return load_personal(_FilesAfterCall(pending))


class _FilesAfterCall(PolicyFiles):
    """The person's files, as a call would leave them."""

    def __init__(self, pending: Mapping[str, Content | None]) -> None:
        super().__init__(EmptyTree(native.join(reach.personal_folder(), "no project")))
        self._pending = pending

    def _read_outside(self, place: str) -> Content | None:
        return self._pending[place] if place in self._pending else super()._read_outside(place)

    def children(self, folder: str) -> Children | None:
        children = dict(super().children(folder) or {})
        for path, content in self._pending.items():
            if content is None and (is_within(path, folder) or is_within(path, self.locate(folder))):
                return None
            inside = relative_to(self.locate(folder), path)
            if inside and content is not None:
                children[inside.partition("/")[0]] = "/" in inside
            elif inside:
                children.pop(inside, None)
        return children
