"""Which of git's hooks a repository has. None of them is ever run."""

import os

from mneme.workspace.git.repository import Repository
from mneme.workspace.platforms import native


def has_hook(repository: Repository, name: str) -> bool:
    folder = _folder_of(repository)
    if folder.endswith(".husky/_"):  # Husky has a stub there for every hook, and the real ones above it.
        folder = os.path.dirname(folder)
    return os.path.isfile(f"{folder}/{name}")


def _folder_of(repository: Repository) -> str:
    # The last setting is mneme's own, which keeps its git commands from running any hook.
    *chosen, _ = repository.lines("config", "--get-all", "--type=path", "core.hooksPath")
    return native.join(repository.top, chosen[-1]).rstrip("/") if chosen else f"{repository.common_dir}/hooks"
