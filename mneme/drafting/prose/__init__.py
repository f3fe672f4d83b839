"""Rules from plain English. Only a flat ban on something that is named exactly is taken; all else gets silence."""

from collections.abc import Iterator

from mneme.decisions.document import plain
from mneme.drafting.draft import Draft, File, Origin
from mneme.drafting.prose.bans import bans_in
from mneme.drafting.prose.passages import passages_in
from mneme.drafting.prose.rules import Writer
from mneme.workspace.instructions import is_instruction_file
from mneme.workspace.tree import Tree


def translate(file: File, tree: Tree) -> Iterator[Draft]:
    for passage in passages_in(file, governs_its_folder=is_instruction_file(file.path)):
        for ban in bans_in(passage):
            writer = Writer(tree, passage, ban)
            origin = Origin(file.path, passage.line, writer.title, plain(passage.quotation))
            for kind, fields in writer.rules():
                yield Draft(origin, kind, fields)
