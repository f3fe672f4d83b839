"""Which files instruct agents, and which of them a host loads by itself."""

import glob
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from mneme import limits
from mneme.workspace import files
from mneme.workspace.platforms import native
from mneme.workspace.root import ancestors, git_top

_INSTRUCTIONS = re.compile(
    r"""/(?:
        (?:AGENTS?|CLAUDE|GEMINI|HERMES|QWEN)(?:\.local|\.override)?\.md
      | \.hermes\.md | copilot-instructions\.md | \.(?:cursor|windsurf|cline)rules
      | (?:\.github/instructions | \.(?:cursor|claude|windsurf)/rules | \.clinerules)/.+
      | \.\w+/rules/.+\.mdc?
    )$""",
    re.VERBOSE | re.IGNORECASE,
)
_IMPORT = re.compile(r"(?<!\S)@([\w./-]*\w)")
_FOR_SOME_PATHS = re.compile(r"\A---\s*\n(.*\n)*?paths\s*:")


def is_instruction_file(path: str) -> bool:
    return _INSTRUCTIONS.search("/" + path) is not None


class Loading(NamedTuple):
    """The instructions that a host gives its model unasked, from the working folder and those above it."""

    globs: tuple[str, ...] = ()  # Of `A|B`, only the first that is there is loaded.
    follows_imports: bool = False  # `@path` in such a file brings in that one too.

    def files_for(self, cwd: str) -> set[str]:
        """Their absolute paths, with links resolved."""
        waiting = [
            path for folder in _up_to_the_top(cwd) for choice in self.globs for path in _first_of(choice, folder)
        ]
        loaded: set[str] = set()
        while waiting and len(loaded) < limits.FILES_READ:
            path = waiting.pop()
            text = files.read_text(native.realpath(path))
            if not text or native.realpath(path) in loaded or _FOR_SOME_PATHS.match(text):
                continue
            loaded.add(native.realpath(path))
            if self.follows_imports:
                waiting += [native.join(os.path.dirname(path), name) for name in _IMPORT.findall(text)]
        return loaded


NO_LOADING = Loading()


def _up_to_the_top(cwd: str) -> Iterator[str]:
    top = git_top(cwd) or cwd
    for folder in ancestors(cwd):
        yield folder
        if folder == top:
            return


def _first_of(choice: str, folder: str) -> list[str]:
    for pattern in choice.split("|"):
        if names := glob.glob(pattern, root_dir=folder, recursive=True):
            return [native.join(folder, name) for name in names]
    return []
