"""Names that match nothing in a project, and plainly mean something that is there.

A name that only matches nothing is fine: a rule may forbid a package, or code that was removed for good.
"""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from mneme.languages import table as languages
from mneme.rules.imports import names
from mneme.rules.kind import Doubt
from mneme.workspace.tree import Tree, folders_of


def doubts_in(kind: str, written: Iterable[str], tree: Tree) -> Iterator[Doubt]:
    for name in written:
        meant = _meant(names.plain(name), tree)
        if meant and not any(names.match_file(name, tree, path) for path in tree.derive(_source_files)):
            yield Doubt(f"{kind} {name} names nothing in this project", f"Did you mean {meant}?")


def _source_files(tree: Tree) -> list[str]:
    return [path for path in tree.paths() if languages.is_source(path)]


def _stems_by_folder(tree: Tree) -> dict[str, set[str]]:
    folders = folders_of(tree.derive(_source_files))
    return {folder: {*children, *(name.partition(".")[0] for name in children)} for folder, children in folders.items()}


def _meant(name: str, tree: Tree) -> str | None:
    is_path = "/" in name
    *outer, last = name.split("/") if is_path else name.split(".")
    if not outer or not re.fullmatch(r"[\w./-]+", name):
        return None
    holder = "/".join(outer)
    stems = tree.derive(_stems_by_folder)
    holders = sorted((folder for folder in stems if f"/{folder}".endswith(f"/{holder}")), key=len)
    for folder in holders:
        if last in stems[folder]:
            # `next/router` may be a package, but `src/db` can only be a path that does not start at the root.
            return f"{folder}/{last}" if is_path and outer[0] in ("src", "app", "lib", "internal") else None
    for folder in holders:
        is_in_place = folder == holder or not is_path
        if is_in_place and (close := get_close_matches(last, stems[folder], n=1, cutoff=0.8)):
            return name.removesuffix(last) + close[0]
    return None
