"""JSON with comments and trailing commas, as configuration files are written."""

import json
import re
from functools import lru_cache
from typing import Any

from mneme.languages import folders
from mneme.workspace.tree import Tree

_STRING = r'("(?:[^"\\\n]|\\.)*+")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*+[}\]])")


def read(tree: Tree, path: str) -> dict[str, Any] | None:
    """A file's object, which is shared, so do not change it. Empty if the file is missing, None if it is broken."""
    return parsed(tree.derive(folders.text_at, path))


@lru_cache(maxsize=2048)
def parsed(text: str) -> dict[str, Any] | None:
    # Most such files are plain JSON, which is read many times as fast.
    as_written = _object_in(text)
    return _object_in(_LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))) if as_written is None else as_written


def _object_in(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
