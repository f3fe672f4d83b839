"""Giving an agent the rules that cover a file, when it first reads or writes that file."""

from mneme import limits
from mneme.check.checker import applies, is_exempt
from mneme.decisions.corpus import Corpus
from mneme.gate.state import Told
from mneme.gate.storage.journal import digest
from mneme.render import context


def untold_rules(policy: Corpus, path: str, told: Told) -> str:
    """The file's rules that this agent has not been given yet, or ""."""
    if path in told.files or is_exempt(policy, path):
        return ""
    told.files = [*told.files, path][-limits.REMEMBERED_FILES :]
    covering = {
        digest(decision.id, rule._replace(line=None)): (decision, rule)
        for decision, rule in policy.rules
        if applies(rule, path)
    }
    given = set(told.rules)
    untold = [name for name in covering if name not in given]
    told.rules += untold
    return context.for_file(path, [covering[name] for name in untold])
