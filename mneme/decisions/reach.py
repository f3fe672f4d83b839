"""What a policy may be read from besides its project: folders that the person trusts, and their own rules."""

import json
from typing import NamedTuple

from mneme.errors import MnemeError
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.root import user_folder

TRUST_FORMAT = 1


class Reach(NamedTuple):
    needs_trust: bool  # Whether a folder outside the project counts only after `mneme trust`.
    has_personal_rules: bool


AGENT = Reach(needs_trust=True, has_personal_rules=True)
LIBRARY = Reach(needs_trust=True, has_personal_rules=False)
CHECK = Reach(needs_trust=False, has_personal_rules=False)  # The same answer for every person, and for CI.
PERSON = Reach(needs_trust=False, has_personal_rules=True)


def personal_folder() -> str:
    """It is to a person what `.mneme` is to a project."""
    return native.spelt(user_folder("XDG_CONFIG_HOME"))


def trust_file() -> str:
    return f"{personal_folder()}/trusted.json"


def trusted_folders(root: str) -> list[str]:
    """The folders outside that this project may read in an agent, with their links resolved."""
    return _trusted().get(root, [])


def set_trusted_folders(root: str, folders: list[str]) -> None:
    from mneme.workspace.saving import replace_atomically

    projects = {project: listed for project, listed in (_trusted() | {root: folders}).items() if listed}
    replace_atomically(trust_file(), json.dumps({"format": TRUST_FORMAT, "projects": projects}, indent=2) + "\n")


def _trusted() -> dict[str, list[str]]:
    try:
        stored = json.loads(files.read_text(trust_file()).removeprefix("\ufeff") or "null")
    except ValueError:
        stored = {}
    match stored:
        case None:
            return {}
        case {"format": int(version), "projects": dict(projects)} if version == TRUST_FORMAT:
            return {root: list(map(str, listed)) for root, listed in projects.items() if isinstance(listed, list)}
    remedy = "Upgrade mneme, or delete the file and run `mneme trust` again."
    raise MnemeError("the list of trusted folders is damaged, or from a later mneme", remedy, path=trust_file())
