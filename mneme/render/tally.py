"""How many decisions are enforced, in a line."""

from mneme.check.coverage import coverage, enforced_count
from mneme.decisions.corpus import Corpus
from mneme.render.phrases import counted
from mneme.workspace.tree import Tree


def tally(corpus: Corpus, tree: Tree) -> str:
    entries = coverage(corpus, tree)
    enforced = enforced_count(entries)
    blind = len({entry.decision.id for entry in entries}) - enforced
    guidance = len([decision for decision in corpus.in_force if not decision.rules])
    text = f"{counted(len(corpus.in_force), 'decision')} in force: {enforced} enforced, {guidance} guidance only"
    return f"{text}, {blind} whose rules can read no file" if blind else text
