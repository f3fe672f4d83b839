"""Fetch again what `mneme add` copied in, and show what changed."""

import argparse
from collections.abc import Iterator

from mneme.check.guarding import weakening
from mneme.cli import common
from mneme.decisions.corpus import Corpus
from mneme.decisions.sharing import shelf, sources
from mneme.errors import MnemeError
from mneme.model import Problem
from mneme.render.phrases import one_line, whole_rule

_SHORT_COMMIT = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    parser.add_argument("--force", action="store_true", help="replace a copy that has been edited here")
    common.add_user_option(parser)


def run(args: argparse.Namespace) -> int:
    shared = shelf.Shelf(common.chosen_root(args.user))
    names = [shared.find(name) for name in args.names] or shared.names()
    if not names:
        print("Nothing has been added here." + ("" if args.user else " `mneme update --user` updates your own."))
    status = 0
    for name in names:
        try:
            print(*map(one_line, _update(shared, name, args.force)), sep="\n", flush=True)
        except MnemeError as error:  # One source that is down does not hold up the others.
            common.print_problems([Problem.of(error)])
            status = 3
    return status


def _update(shared: shelf.Shelf, name: str, force: bool) -> list[str]:
    record, texts = shared.record(name), shared.texts(name)
    if shared.is_edited(name) and not force:
        remedy = "Move your changes into your own rules.md, then run this again with --force."
        raise MnemeError(f"{name} has been edited here, so it was not replaced", remedy)
    copy = sources.fetch(record.source)
    new = shelf.loaded(name, copy)
    if copy.texts == texts and copy.version == record.version:
        return [f"{name} is up to date."]
    shared.put(name, copy)
    changes = list(_changes(shelf.policy_of(name, texts), new)) or ["no decision has changed"]
    versions = f"from {record.version[:_SHORT_COMMIT]} to {copy.version[:_SHORT_COMMIT]}"
    return [f"Updated {name} {versions}:", *(f"  {change}" for change in changes)]


def _changes(old: Corpus, new: Corpus) -> Iterator[str]:
    losses = list(weakening.losses_between(old, new))
    yield from (f"- {loss.message}" for loss in losses)
    earlier = {decision.id: decision for decision in old.in_force}
    for decision in new.in_force:
        before = earlier.get(decision.id)
        had = {rule._replace(line=None) for rule in before.rules} if before else set()
        gained = [rule for rule in decision.rules if rule._replace(line=None) not in had]
        cited = f'{decision.id} "{decision.title}"'
        yield from (f"+ {cited}: {whole_rule(rule)}" for rule in gained)
        if before is None and not gained:
            yield f"+ {cited}, as guidance"
        elif before and before.body != decision.body and len(before.rules) == len(decision.rules) and not gained:
            yield f"~ {cited} is reworded"
