"""The skill that has an agent draft rules from a project's decisions."""

import os
from pathlib import Path

from mneme.hosts.setup.parts import OwnFile

NAME = "mneme-draft"
SOURCE = Path(__file__).parents[1] / "skill" / "SKILL.md"


def skill_in(skills_folder: str) -> OwnFile:
    text = SOURCE.read_text(encoding="utf-8")
    return OwnFile(os.path.join(skills_folder, NAME, "SKILL.md"), text, marker=f"name: {NAME}")
