"""Write an accepted ADR from mneme-hq's flags. The memory file is not changed."""

import argparse

from mneme.cli import common
from mneme.decisions.writing import authoring
from mneme.errors import MnemeError
from mneme.model import Status, id_key
from mneme.rules.text import phrase


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_memory_option(parser)
    parser.add_argument("--id", required=True)
    parser.add_argument("--decision", required=True, metavar="TEXT")
    parser.add_argument("--rationale", default="", metavar="TEXT")
    for repeatable in ("--scope", "--constraint", "--anti-pattern"):
        parser.add_argument(repeatable, action="append", default=[], metavar="TEXT", help="repeatable")


def run(args: argparse.Namespace) -> int:
    corpus = common.open_project(args.memory).corpus
    bullets = []
    for text in args.constraint:
        bullets.append(text)
        if phrase.is_prohibition(text):
            bullets += _rule(phrase.prohibited_by(text), "warn")
    for text in args.anti_pattern:
        bullets += [f"Avoid: {text}", *_rule(text, "fail")]
    fields = {"id": args.id}
    if args.scope:
        fields["scope"] = args.scope
    text = authoring.compose(args.decision, Status.ACCEPTED, {"Context": args.rationale}, bullets, fields)
    existing = next((decision for decision in corpus.decisions if id_key(decision.id) == id_key(args.id)), None)
    if existing and not (authoring.has_text(existing, text) and list(existing.tags) == args.scope):
        raise MnemeError(f"the id {args.id} is already used by {existing.path}", "Choose another, or edit that file.")
    if existing is None:
        authoring.write_adr(corpus, args.decision, text)
    print(f"Added decision [{args.id}]")
    return 0


def _rule(text: str, severity: str) -> list[str]:
    """The FORBID_PATTERN that means what the phrase does in a memory file."""
    words = phrase.words_of(text)
    pattern = r"(?i)\b" + "[^a-z0-9]+".join(words) + r"\b"
    return [f"FORBID_PATTERN:\n  value: '{pattern}'\n  severity: {severity}"] if words else []
