"""Regular expressions over paths as globs, where they are plain enough to have one."""

import re

from mneme import limits
from mneme.errors import MnemeError
from mneme.workspace.tree import Tree

_ANYTHING = "\0"  # Stands for `.*` while a pattern is being rewritten.
_GROUP = re.compile(r"(?<!\\)\((?:\?:)?([^()]*)\)(\?)?")
_LETTERS = re.compile(r"(?<!\\)\[(\w+)\](\?)?")
_OPTIONAL_LETTER = re.compile(r"(?<!\\)(\w)(\?)")


def as_globs(pattern: str, tree: Tree) -> list[str]:
    simplified = re.sub(r"\[\^/\][*+]", "\1", pattern)
    simplified = re.sub(r"(?<!\\)\.[*+]", _ANYTHING, simplified).replace("[.]", ".").replace("\\/", "/")
    spellings = [spelling for branch in _spelt_out(simplified) for spelling in branch.split("|")]
    globs = [glob for spelling in spellings for glob in _globs(spelling, tree)]
    if any(re.search(rf"[][()+?\\^${{}}{_ANYTHING}]", glob) for glob in globs):
        raise MnemeError(f"no glob matches what {pattern} does")
    return list(dict.fromkeys(globs))


def _spelt_out(pattern: str) -> list[str]:
    """The pattern with each of its choices made, in every way."""
    done, pending = [], [pattern]
    while pending:
        current = pending.pop(0)
        choice = _GROUP.search(current) or _LETTERS.search(current) or _OPTIONAL_LETTER.search(current)
        if choice is None:
            done.append(current)
            continue
        options = list(choice[1]) if choice.re is _LETTERS else choice[1].split("|")
        if choice[2]:
            options.append("")
        pending += [current[: choice.start()] + option + current[choice.end() :] for option in options]
        if len(done) + len(pending) > limits.PATTERN_SPELLINGS:
            raise MnemeError("a path pattern has too many alternatives")
    return done


def _globs(spelling: str, tree: Tree) -> list[str]:
    body = spelling.removeprefix("^") if spelling.startswith("^") else _ANYTHING + spelling
    body = body.removesuffix("$") if body.endswith("$") else body + _ANYTHING
    body = re.sub(f"{_ANYTHING}+", _ANYTHING, body).replace("\\.", ".").replace("\\-", "-").replace("\1", "*")
    is_open = body.endswith(_ANYTHING)
    body = body.removesuffix(_ANYTHING)
    body = re.sub(f"(^|/){_ANYTHING}/", r"\1*/**/", body)  # The slash needs a folder before it.
    body = re.sub(f"(^|/){_ANYTHING}\\*?", r"\1**/*", body)
    if not is_open:
        return [body]
    if not body or body.endswith("/"):
        return [body + "**"]
    folder, _, start = body.rpartition("/")
    namesakes = [name for name in tree.children(folder) or {} if name.startswith(start)]
    if namesakes == [start]:
        return [f"{body}/**" if tree.is_folder(body) else body]
    return [body.removesuffix("*") + "*/**"]  # It matches a file of that name too.
