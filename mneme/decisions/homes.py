"""The homes of rules besides ADR folders. A project's `.mneme` and a person's own folder are laid out alike.

rules.md                  a rule sheet
shared/NAME/source.toml   where `mneme add` took the rest from
shared/NAME/rules.md      that source's sheet
shared/NAME/...           that source's ADRs
"""

from collections.abc import Iterator
from typing import NamedTuple

from mneme.decisions.adrs.folders import adrs_below, noting
from mneme.decisions.policy_files import PolicyFiles
from mneme.model import Problem

PROJECT_HOME = ".mneme"
SHEET_NAME = "rules.md"
SHARED_NAME = "shared"
PROJECT_SHEET = f"{PROJECT_HOME}/{SHEET_NAME}"
PERSONAL_NAMESPACE = "user"


class PolicyFile(NamedTuple):
    path: str
    namespace: str
    is_sheet: bool = False


def files_in_home(files: PolicyFiles, home: str, namespace: str, problems: list[Problem]) -> Iterator[PolicyFile]:
    """`namespace` is that of the home's own sheet."""
    with noting(problems):
        names = files.children(home) or {}
        for name in sorted(filter(_is_sheet, names)):
            yield PolicyFile(f"{home}/{name}", namespace, is_sheet=True)
        shared = files.children(f"{home}/{SHARED_NAME}") if SHARED_NAME in names else None
        for name, is_folder in sorted((shared or {}).items()):
            if is_folder and not name.startswith("."):
                yield from files_in_shared(files, f"{home}/{SHARED_NAME}/{name}", name, problems)


def files_in_shared(files: PolicyFiles, folder: str, name: str, problems: list[Problem]) -> Iterator[PolicyFile]:
    for path in adrs_below(files, folder, problems):
        yield PolicyFile(path, name, is_sheet=path == f"{folder}/{SHEET_NAME}")


def _is_sheet(name: str) -> bool:
    return name.lower() == SHEET_NAME
