"""Whether the words that a decision quotes are still in the file that it names as their source."""

import posixpath
import re
from dataclasses import replace

from mneme.decisions.policy_files import PolicyFiles
from mneme.errors import MnemeError
from mneme.model import Decision, Problem, Rule, Severity
from mneme.workspace.tree import is_outside

_LINK = re.compile(r"\[([^][]*)\]\(([^()]*)\)")
_PLACE_IN_FILE = re.compile(r"(?i)(:\d+([-:]\d+)?|#[\w-]*|,? \(?lines? \d+(-\d+)?\)?)?\.?$")
_FILE_NAME = re.compile(r"[^\s:~]*[./][^\s:]+|[^\s:~][^:]*\.(mdc?|mdx|rst|adoc|txt)")


def quoted_file(decision: Decision) -> str | None:
    """The project's file that a decision quotes. None for a source such as a meeting or a web page."""
    if not decision.quotation or "/" in decision.id:  # A shared decision's source is in another project.
        return None
    link = _LINK.match(decision.source)
    name = _PLACE_IN_FILE.sub("", (link[2] if link else decision.source).replace("`", ""), count=1)
    if not _FILE_NAME.fullmatch(name):
        return None
    is_from_the_sheet = link is not None and name.startswith("../")
    path = posixpath.join(posixpath.dirname(decision.path), name) if is_from_the_sheet else name
    path = posixpath.normpath(path.replace("\\", "/"))
    return None if is_outside(path) else path


def checked(decision: Decision, files: PolicyFiles, problems: list[Problem]) -> Decision:
    """The decision or, if it is stale, the same with its findings put to a person."""
    path = quoted_file(decision)
    if path is None or not decision.in_force:
        return decision
    try:
        text = files.read(path)
    except MnemeError:
        return decision  # Nothing says that the words are gone.
    if text is not None and has_words(text, decision.quotation):
        return decision
    cause = f"there is no {path}" if text is None else f"the words that it quotes are no longer in {path}"
    message = f"{decision.id} is stale, since {cause}, so its findings are put to a person"
    remedy = "Remove the section if the rule is gone. If it still holds, correct its Source and quotation."
    line = decision.rules[0].line if decision.rules else None
    problems.append(Problem(message, remedy, decision.path, line, is_error=False))
    return replace(decision, rules=tuple(map(_asking, decision.rules)), is_stale=True)


def _asking(rule: Rule) -> Rule:
    return rule if rule.severity is Severity.NOTE else rule._replace(severity=Severity.ASK)


def has_words(text: str, quotation: str) -> bool:
    """Only the words count, so emphasis, punctuation and wrapping may differ. An ellipsis stands for any of them."""
    words = _words(text)
    return all(_words(part) in words for part in re.split(r"\.\.\.|\u2026", quotation))


def _words(text: str) -> str:
    """Each word between spaces. In scripts that have no spaces, each letter is one."""
    words = re.findall(r"[a-z0-9]+|[^\W_]", _LINK.sub(r"\1", text).casefold())
    return " " + "".join(f"{word} " for word in words)
