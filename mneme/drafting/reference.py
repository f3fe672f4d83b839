"""How each kind of rule is written, for whoever drafts one."""

from importlib import resources


def text() -> str:
    return resources.files(__package__).joinpath("reference.md").read_text(encoding="utf-8")
