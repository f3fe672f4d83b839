"""One FOLLOW_LINTER for each linter whose settings ban something."""

from collections.abc import Collection, Iterator

from mneme.decisions.syntax.directives import read_rule
from mneme.drafting.draft import Draft, Origin, Untranslated
from mneme.linters import LINTERS
from mneme.rules import FOLLOW_LINTER
from mneme.rules.imports.linter import followed
from mneme.workspace.tree import Tree

_NAMES = {name for linter in LINTERS.values() for name in linter.settings}


def is_settings_file(path: str) -> bool:
    return path.rpartition("/")[2] in _NAMES


def from_settings(tree: Tree, paths: Collection[str]) -> Iterator[Draft | Untranslated]:
    for name, linter in LINTERS.items():
        settings = [path for path in paths if path.rpartition("/")[2] in linter.settings]
        if not settings:
            continue
        found, unfollowed = followed(read_rule(f"{FOLLOW_LINTER}: {name}"), tree, near=settings)
        yield from (Untranslated(entry.path, entry.line, entry.reason) for entry in unfollowed)
        if found:
            first = found[0].ban
            why = f"{linter.title} would reject it later. Its settings are the one place where the bans are kept."
            origin = Origin(first.path, first.line, f"Keep the bans of {linter.title}", why=why)
            yield Draft(origin, FOLLOW_LINTER, {"value": name})
