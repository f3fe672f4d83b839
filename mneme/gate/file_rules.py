"""Giving an agent the rules that cover a file, when it first reads or writes that file."""

from mneme import limits
from mneme.check.checker import applies, is_exempt
from mneme.decisions.corpus import Corpus
from mneme.gate.state import Told
from mneme.render import context


def untold_rules(policy: Corpus, path: str, told: Told, sent: str) -> str:
    """The file's rules that are not in what this agent has been `sent`, or ""."""
    if path in told.files or is_exempt(policy, path):
        return ""
    told.files = [*told.files, path][-limits.REMEMBERED_FILES :]
    return context.for_file(path, [(decision, rule) for decision, rule in policy.rules if applies(rule, path)], sent)
