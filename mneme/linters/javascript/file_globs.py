"""The file patterns of JavaScript's linters, as globs from the project's root."""

import re

from mneme.errors import MnemeError
from mneme.linters import parsing
from mneme.linters.bans import Scope
from mneme.workspace.text_file import TextFile


def as_glob(pattern: str) -> str:
    """`@(a|b)`, `?(x)` and `[jt]` become braces."""
    glob = re.sub(r"[@+]\(([^()]*)\)", lambda choice: "{" + choice[1].replace("|", ",") + "}", pattern)
    glob = re.sub(r"\?\(([^()]*)\)", lambda choice: "{" + choice[1].replace("|", ",") + ",}", glob)
    glob = re.sub(r"\[(\w+)\]", lambda letters: "{" + ",".join(letters[1]) + "}", glob)
    glob = re.sub(r"\{([^{},]*)\}", r"\1", glob)
    if re.search(r"[!*]\(|[?[]", glob):
        raise MnemeError(f"no glob matches what {pattern} does")
    return glob.replace("\\", "")


def scope_of(base: TextFile, patterns: object, at_any_depth: bool = False, with_folders: bool = False) -> Scope:
    """`at_any_depth` is for a pattern with no slash. With `with_folders`, one that matches a folder has its files."""
    listed = []
    for pattern in parsing.texts(patterns):
        negation = "!" if re.match(r"!(?!\()", pattern) else ""
        glob = as_glob(pattern.lstrip("!") if negation else pattern).rstrip("/")
        if at_any_depth and "/" not in glob:
            glob = f"**/{glob}"
        glob = base.beside(glob.lstrip("/"))
        listed.append(f"{negation}{glob}/**".lstrip("/") if with_folders else negation + glob)
    return Scope.of_list(listed)
