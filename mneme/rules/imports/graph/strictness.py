"""Whether one rule about parts plainly forbids all that another does."""

from mneme.model import Rule
from mneme.rules.imports import names
from mneme.rules.imports.graph.parts import Entry, Options, as_path
from mneme.workspace import globs


def _successor(old: Entry, entries: tuple[Entry, ...]) -> Entry | None:
    """The entry that still makes the parts that an old one did."""
    for entry in entries:
        if entry.is_by_file != old.is_by_file:
            continue
        if entry.is_by_file:
            if globs.contains(entry.name, old.name):
                return entry
        elif names.plain(entry.name) == names.plain(old.name):
            return entry if entry.is_split >= old.is_split else None
        elif entry.is_split and "*" not in old.name and globs.matches(as_path(entry.name), as_path(old.name)):
            return entry
    return None


def is_as_strict(new_rule: Rule, old_rule: Rule) -> bool:
    new: Options = new_rule.options
    old: Options = old_rule.options
    if new.indirect < old.indirect or not new.exemptions.are_within(old.exemptions):
        return False
    successors = {entry: successor for entry in old.entries if (successor := _successor(entry, new.entries))}
    if len(successors) < len(old.entries):
        return False
    for added in set(new.entries) - set(successors.values()):
        if any(names.covers_name(entry.name, added.name) for entry in old.entries):
            return False  # It takes files out of an old part.
    ranks = [(entry.rank, successor.rank) for entry, successor in successors.items()]
    return all(now >= other_now for was, now in ranks for other_was, other_now in ranks if was >= other_was)
