"""How many decisions are enforced, in a line."""

from collections.abc import Sequence

from mneme.check.linting.coverage import Coverage, coverage, enforced_count
from mneme.decisions.corpus import Corpus
from mneme.render.phrases import counted
from mneme.workspace.tree import Tree


def tally(corpus: Corpus, tree: Tree, entries: Sequence[Coverage] | None = None) -> str:
    entries = coverage(corpus, tree) if entries is None else entries
    enforced = enforced_count(entries)
    blind = len({entry.decision.id for entry in entries}) - enforced
    guidance = len([decision for decision in corpus.in_force if not decision.rules])
    text = f"{counted(len(corpus.in_force), 'decision')} in force: {enforced} enforced, {guidance} guidance only"
    return f"{text}, {blind} whose rules can read no file" if blind else text
