"""What a call does besides writing files and running commands."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple


class Read(NamedTuple):
    """A file whose content a call would read by name. Both paths are absolute."""

    named: str
    target: str  # Where its links lead.
    is_shown: bool = True  # The model is given the text as it is. A search or a copy is not that.


class ToolUse(NamedTuple):
    """A host's tool, and what it is given."""

    # An MCP tool is `server/tool`. It has several names where the host does not show where the server's name ends.
    # Where the host does not name the server at all, it is `/tool`.
    names: tuple[str, ...]
    arguments: Mapping[str, Any]


class Part(StrEnum):
    """What a message belongs to."""

    COMMIT = "commit"
    BRANCH = "branch"
    PR_TITLE = "pr_title"
    PR_BODY = "pr_body"


class Message(NamedTuple):
    """Text that goes with the work, and lies in no file. It may hold UNKNOWN."""

    part: Part
    text: str
    commit: str = ""  # The id of its commit, once that has been made.
