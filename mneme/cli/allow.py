"""List what stands in an agent's way in this checkout, and approve it. CI takes no notice of an approval."""

import argparse
import sys
import time

from mneme import limits
from mneme.errors import MnemeError
from mneme.gate.approval.approvals import Approvals, Request
from mneme.gate.approval.standing import requests_in
from mneme.gate.project import Project
from mneme.gate.storage import journal
from mneme.render.phrases import escaped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="approve these, as a refusal or the list names them")
    parser.add_argument("--all", action="store_true", help="approve everything that is listed")


def run(args: argparse.Namespace) -> int:
    project = Project.around(".")
    approvals = Approvals(project)
    requests = _named(project, approvals, args.ids) if args.ids else requests_in(project, approvals)
    if not requests:
        print("There is nothing to allow: nothing stands in the way in this checkout.")
        return 0
    is_decided = args.all or bool(args.ids)
    for request in requests:
        print(_listed(request))
        if is_decided or (sys.stdin.isatty() and _agrees()):
            _approve(project, approvals, request)
            print(f"{'':<{len(request.id)}}  Allowed.")
    if not is_decided and not sys.stdin.isatty():
        print("Approve one with `mneme allow ID`, or all with `mneme allow --all`.")
    return 0


def _named(project: Project, approvals: Approvals, ids: list[str]) -> list[Request]:
    found = {name: approvals.request(name) for name in (word.strip().lower() for word in ids)}
    if not all(found.values()):
        listed = {request.id: request for request in requests_in(project, approvals)}
        found = {name: request or listed.get(name) for name, request in found.items()}
    for name, request in found.items():
        if request is None:
            remedy = "It may be approved already, or out of date. `mneme allow` lists what waits."
            raise MnemeError(f"nothing waits under {name!r}", remedy)
    return [request for request in found.values() if request]


def _listed(request: Request) -> str:
    indent = "\n" + " " * (len(request.id) + 2)
    return f"{escaped(request.id)}  {indent.join(map(escaped, request.lines))}"


def _agrees() -> bool:
    try:
        return input("Allow it? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def _approve(project: Project, approvals: Approvals, request: Request) -> None:
    approvals.give(request.seals, request.id)
    recorder = journal.Recorder()
    call = journal.digest(request.id, time.time())
    entries = [entry._replace(call=call, tool="mneme allow") for entry in request.entries]
    recorder.record(journal.journal_path(project), entries)
    recorder.flush(limits.CALL_LOCK_SECONDS)
