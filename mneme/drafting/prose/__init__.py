"""Rules from plain English. Only a few exact shapes of sentence are taken, and all else gets silence."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from mneme import limits
from mneme.decisions.syntax.document import plain
from mneme.drafting.draft import Draft, Origin
from mneme.drafting.prose.bans import bans_in
from mneme.drafting.prose.habits import habits_in
from mneme.drafting.prose.passages import Passage, passages_in
from mneme.drafting.prose.rules import Writer
from mneme.workspace.instructions import is_instruction_file
from mneme.workspace.text_file import TextFile
from mneme.workspace.tree import Tree

_INSISTS = re.compile(r"(?i)\b(never|not|no|don.t|always|before|only|forbidden|banned|avoid|instead|unless)\b")


def translate(file: TextFile, tree: Tree) -> Iterator[Draft]:
    def origin(passage: Passage, title: str, names: Sequence[str]) -> Origin:
        short_title = textwrap.shorten(title, limits.DRAFT_TITLE_CHARS, placeholder=" ...")
        why = plain(passage.in_context) if passage.lead_in else ""
        return Origin(file.path, passage.line, short_title, _quotation(passage, names), why)

    for passage in passages_in(file, governs_its_folder=is_instruction_file(file.path)):
        for habit in habits_in(passage):
            for kind, fields in habit.rules:
                yield Draft(origin(passage, habit.title, habit.names), kind, fields)
        for ban in bans_in(passage):
            writer = Writer(tree, passage, ban)
            for kind, fields in writer.rules():
                yield Draft(origin(passage, writer.title, ban.names), kind, fields)


def _quotation(passage: Passage, names: Sequence[str]) -> str:
    """The one sentence that says it, if one does, so that an edit to the others makes no decision stale."""
    whole = plain(passage.written)
    sentences = re.split(r"(?<=[.!?]) (?=[A-Z])", whole)
    naming = [sentence for sentence in sentences if all(name in sentence for name in names)]
    return naming[0] if len(naming) == 1 and _INSISTS.search(naming[0]) else whole
