"""The skill that has an agent draft rules from a project's decisions."""

from pathlib import Path

from mneme.hosts.setup.ownership import sealed
from mneme.hosts.setup.parts import OwnFile
from mneme.workspace.platforms import native

NAME = "mneme-draft"
SOURCE = Path(__file__).parents[1] / "skill" / "SKILL.md"


def skill_in(skills_folder: str) -> OwnFile:
    text = sealed(SOURCE.read_text(encoding="utf-8"), "<!-- {} -->")
    return OwnFile(native.join(skills_folder, NAME, "SKILL.md"), text, marker=f"name: {NAME}")
